"""BERT-base on 32 tokens: our trace beside `transformers`, and our Heads page beside BertViz.

pip install bertviz==1.4.1 ipython
python -m benchmarks.published
"""

import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import torch
from playwright.sync_api import Browser
from transformers import AutoTokenizer, BertForMaskedLM

import transformer

from .bertviz_page import BERTVIZ_HEAD, bertviz_html, empty_page, paint
from .decoder import SENTENCES
from .serving import APP, chromium, server
from .speed import open_page, typing

NAME = "google-bert/bert-base-uncased"


def milliseconds(work: Callable[[str], object], text: str) -> float:
    began = time.perf_counter()
    work(text)
    return 1000 * (time.perf_counter() - began)


def with_bertviz(browser: Browser, attentions: Callable[[str], Any], tokenizer: Any) -> float:
    times = []
    for text in SENTENCES:
        page = empty_page(browser)
        began = time.perf_counter()
        tokens = tokenizer.convert_ids_to_tokens(tokenizer(text).input_ids)
        paint(page, bertviz_html(attentions(text), tokens), BERTVIZ_HEAD)
        times.append(1000 * (time.perf_counter() - began))
        page.close()
    return median(times[1:])


def main() -> int:
    ours, tokenizer = transformer.load(NAME), AutoTokenizer.from_pretrained(NAME)
    theirs = BertForMaskedLM.from_pretrained(NAME, attn_implementation="eager").eval()
    assert {len(ours.read(text)) for text in SENTENCES} == {32}

    @torch.no_grad()
    def attentions(text: str) -> Any:
        return theirs(**tokenizer(text, return_tensors="pt"), output_attentions=True).attentions

    ratios = []
    for threads in (1, torch.get_num_threads()):
        torch.set_num_threads(threads)
        pairs = [[milliseconds(f, text) for f in (ours.run, attentions)] for text in SENTENCES * 8]
        traced, plain = map(median, zip(*pairs[3:], strict=True))
        ratios.append(median(one / other for one, other in pairs[3:]))
        print(f"{threads} threads: trace {traced:.0f} ms, theirs {plain:.0f} ms, {ratios[-1]:.2f}×")

    with chromium() as browser:
        viewer = with_bertviz(browser, attentions, tokenizer)
        with server(*APP) as running:
            page = open_page(browser, f"{running.url}/heads?model={NAME}", ".thumbnail")
            painted = typing(page, SENTENCES, '.lab[data-text="{}"] .thumbnail', count=144)
    print(f"144 heads painted: {painted:.0f} ms, BertViz {viewer:.0f} ms, {painted / viewer:.2f}×")
    return int(max(ratios) > 1.15 or painted >= viewer)


if __name__ == "__main__":
    sys.exit(main())
