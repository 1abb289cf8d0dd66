"""SmolLM2-135M on 32 tokens beside `transformers`; gradients beside a pass; its Heads page; memory.

python -m benchmarks.decoder [--no-browser]
"""

import argparse
import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from threading import Event, Thread
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import transformer
from transformer.page.chapter import chapter
from transformer.page.sections import PAGES

from .load import megabytes
from .serving import APP, Server, chromium, server
from .speed import open_page, typing
from .students import Student

NAME, BERT = "HuggingFaceTB/SmolLM2-135M", "google-bert/bert-base-uncased"
SENTENCES = [
    f"The {animal} that my sister found in the garden behind the school last summer still "
    "sleeps under the kitchen table every night, although we bought it a bed."
    for animal in ("cat", "dog", "rabbit", "bird", "fox", "mouse")
]
PROMPTS = [f"{sentence} It" for sentence in SENTENCES]
_WITH_OTHER_MODELS = ("family", "assistant", "chat", "pictures", "train", "experiments")
Work = Callable[[str], object]


def holds(what: str, ours: Work, theirs: Work, aim: float, texts: list[str]) -> bool:
    """The median ratio over alternating runs, on one core."""

    def milliseconds(work: Work, text: str) -> float:
        began = time.process_time()
        work(text)
        return 1000 * (time.process_time() - began)

    pairs = [[milliseconds(work, text) for work in (ours, theirs)] for text in texts][2:]
    one, other = map(median, zip(*pairs, strict=True))
    ratio = median(a / b for a, b in pairs)
    print(f"{what}: {one:.0f} ms against {other:.0f} ms, {ratio:.2f}× (aim {aim})", flush=True)
    return ratio <= aim


def library() -> bool:
    ours, tokenizer = transformer.load(NAME), AutoTokenizer.from_pretrained(NAME)
    theirs: Any = AutoModelForCausalLM.from_pretrained(
        NAME, attn_implementation="eager", dtype=torch.float32
    )
    assert {len(ours.read(text)) for text in PROMPTS} == {32}

    @torch.no_grad()
    def attentions(text: str) -> object:
        return theirs(**tokenizer(text, return_tensors="pt"), output_attentions=True)

    def generate(text: str) -> object:
        ids = tokenizer(text, return_tensors="pt")
        return theirs.generate(**ids, max_new_tokens=12, do_sample=False, pad_token_id=0)

    translator, pair = transformer.load("en-de"), "Die Katze schläft unter dem Tisch."
    results = [
        holds("a full trace", ours.run, attentions, 1, PROMPTS * 4),
        holds("12 greedy tokens", lambda text: ours.translate([text]), generate, 0.9, PROMPTS * 2),
        holds("gradients, against a trace", ours.gradients, ours.run, 3, PROMPTS * 2),
        holds(
            "the same in en-de",
            lambda text: translator.gradients(text, pair),
            lambda text: translator.run(text, pair),
            3,
            SENTENCES * 4,
        ),
    ]
    return all(results)


@contextmanager
def watching_memory(running: Server) -> Iterator[list[float]]:
    """Of the server with its workers, ten times a second."""
    readings, over = list[float](), Event()

    def watch() -> None:
        while not over.wait(0.1):
            readings.append(megabytes(running))

    (thread := Thread(target=watch)).start()
    try:
        yield readings
    finally:
        over.set()
        thread.join()


def page() -> bool:
    each, thumbnail = {}, '.lab[data-text="{}"] .thumbnail'
    with chromium() as browser:
        for name, heads, texts in ((BERT, 144, SENTENCES), (NAME, 270, PROMPTS)):
            with server(*APP) as running:
                url = f"{running.url}/heads?model={name}&max_new_tokens=12"
                painted = typing(open_page(browser, url, ".thumbnail"), texts, thumbnail, heads)
                others = [text.replace("kitchen", "dining") for text in texts]
                ended = f'[data-test-script-state="notRunning"] {thumbnail}'
                whole = typing(open_page(browser, url, ".thumbnail"), others, ended, heads)
            each[name] = painted / heads
            print(f"{name}: {heads} heads in {painted:.0f} ms; the header too in {whole:.0f} ms")
    print(f"for each head: {each[NAME] / each[BERT]:.2f}× (aim 1)", flush=True)
    return each[NAME] <= each[BERT]


async def every_view(running: Server) -> None:
    student = Student(running.url, "")
    await student.arrive("我喜欢猫。")
    for slug in (slug for slug in PAGES if slug not in _WITH_OTHER_MODELS):
        for view in chapter(slug).views or [""]:
            link = {"model": NAME, "text": PROMPTS[0], "view": view, "max_new_tokens": "12"}
            answer = await student.open(slug, link, time.monotonic())
            assert not answer.error, answer.error
    await student.leave()


def memory() -> bool:
    with server(*APP) as running, watching_memory(running) as readings:
        asyncio.run(every_view(running))
    print(f"through every view, with workers: at most {max(readings):.0f} MB (aim 2000)")
    return max(readings) < 2000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-browser", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    return int(not all([library(), options.no_browser or page(), memory()]))


if __name__ == "__main__":
    sys.exit(main())
