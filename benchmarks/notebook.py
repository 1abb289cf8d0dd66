"""From the call to the paint in Chromium: `transformer.show` beside BertViz, on BERT-base.

pip install bertviz==1.4.1
python -m benchmarks.notebook [TOKENS ...]
"""

import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import torch
from playwright.sync_api import Browser
from transformers import AutoModel, AutoTokenizer

import transformer
from transformer.families.names import ASSETS

from .bertviz_page import BERTVIZ_HEAD, bertviz_html, empty_page, paint
from .serving import chromium

NAME = "google-bert/bert-base-uncased"
MOST_FOR_BERTVIZ = 128  # at 512 its HTML would be longer than any string that Chromium can hold


def our_html(attentions: Any, tokens: list[str]) -> str:
    return transformer.show(attentions, tokens)._repr_html_()


_WAYS = {"ours": (our_html, ".thumbnail"), "BertViz": (bertviz_html, BERTVIZ_HEAD)}


def timed(browser: Browser, make: Callable[..., str], head: str, *given: Any) -> tuple[float, int]:
    """The seconds until every head is painted, and the bytes of HTML."""
    (page := empty_page(browser)).wait_for_timeout(500)  # a new window is busy for a moment
    began = time.perf_counter()
    paint(page, html := make(*given), head)
    seconds = time.perf_counter() - began
    page.close()
    return seconds, len(html.encode())


@torch.no_grad()
def main() -> int:
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    bert = AutoModel.from_pretrained(NAME, attn_implementation="eager")
    text = (ASSETS / "texts" / "shakespeare.txt").read_text(encoding="utf-8")[:5000]
    ratios = []
    with chromium() as browser:
        for length in map(int, sys.argv[1:] or (20, 128, 512)):
            ids = tokenizer(text, truncation=True, max_length=length, return_tensors="pt").input_ids
            attentions = bert(ids, output_attentions=True).attentions
            tokens = tokenizer.convert_ids_to_tokens(ids[0])
            ways = [*_WAYS] if length <= MOST_FOR_BERTVIZ else ["ours"]
            # They take turns, so that other work on the machine slows both alike.
            rounds = [
                {way: timed(browser, *_WAYS[way], attentions, tokens) for way in ways}
                for _ in range(5 if length <= 32 else 1)
            ]
            for way, (_, size) in rounds[0].items():
                seconds = median(one[way][0] for one in rounds)
                print(f"{length} tokens, {way}: {seconds:.2f} s, {size / 1e6:.2f} MB")
            if "BertViz" in ways:
                ratios.append(median(one["BertViz"][0] / one["ours"][0] for one in rounds))
                print(f"{length} tokens, {ratios[-1]:.1f} times sooner")
    return int(min(ratios, default=5) < 5)


if __name__ == "__main__":
    sys.exit(main())
