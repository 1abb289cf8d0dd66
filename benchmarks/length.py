"""BERT-base on long texts: from a paste to all heads painted, beside `transformers`' forward pass.

python -m benchmarks.length [TOKENS ...]
"""

import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from statistics import median

import torch
from transformers import AutoModel, AutoTokenizer

from transformer.families.names import ASSETS

from .decoder import watching_memory
from .serving import APP, chromium, server
from .speed import open_page, typing

NAME = "google-bert/bert-base-uncased"
LENGTHS, ROUNDS = (50, 128, 256, 512), 8
_TEXT = (ASSETS / "texts/shakespeare.txt").read_text(encoding="utf-8")
_WORDS = [word for word in _TEXT.split() if word.isalpha()]
_starts = count(0, 600)


def passages(tokenizer: AutoTokenizer, length: int) -> Iterator[str]:
    """Each has just so many tokens, and none comes twice, so that no cache can answer."""
    for first in _starts:
        ids = tokenizer(" ".join(_WORDS[first : first + length]), verbose=False).input_ids
        if len(tokenizer(text := tokenizer.decode(ids[1 : length - 1])).input_ids) == length:
            yield text


def main() -> int:
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    theirs = AutoModel.from_pretrained(NAME, attn_implementation="eager").eval()

    @torch.inference_mode()
    def forward(text: str) -> float:
        began = time.perf_counter()
        theirs(**tokenizer(text, return_tensors="pt"), output_attentions=True)
        return 1000 * (time.perf_counter() - began)

    with chromium() as browser, server(*APP) as running:
        for length in map(int, sys.argv[1:] or LENGTHS):
            texts = list(islice(passages(tokenizer, length), ROUNDS))
            plain = median([*map(forward, texts)][1:])
            page = open_page(browser, f"{running.url}/heads?model={NAME}&view=grid", ".thumbnail")
            with watching_memory(running) as readings:
                painted = typing(page, texts, '.lab[data-text="{}"] .thumbnail', count=144)
            memory = max(readings)
            print(
                f"{length} tokens: painted in {painted:.0f} ms, theirs {plain:.0f} ms,",
                f"{painted / plain:.2f}×; the server and its workers {memory:.0f} MB at most",
            )
    return int(painted > 1.5 * plain or memory >= 2000)


if __name__ == "__main__":
    sys.exit(main())
