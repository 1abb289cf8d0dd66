"""100 greedy tokens of SmolLM2-135M beside `generate`, for prompts of several lengths.

python -m benchmarks.writing [--lengths 12 50 128 256 512] [--rounds 3] [--no-memory]

The times are CPU time on one thread, from runs that take turns in one process. Each peak of
memory is that of a new process, which opens the model and writes once.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from multiprocessing import get_context
from statistics import median
from typing import Any

import torch

import transformer
from transformer.runs.batching.batcher import Batcher
from transformer.runs.request import Decoding, Request
from transformer.server.models.open_models import open_model

NAME, NEW_TOKENS, AIM = "HuggingFaceTB/SmolLM2-135M", 100, 0.7
_STORY = (
    "On day {} of the voyage the wind turned north, and the crew mended the sails while the "
    "captain wrote in her log what they had seen of the coast. "
)
Writer = Callable[[str], str]
_loaded = cache(transformer.load)


def by_run() -> Writer:
    """With the whole trace of the prompt."""
    return lambda text: _loaded(NAME).run(text, max_new_tokens=NEW_TOKENS).output


def by_translate() -> Writer:
    return lambda text: _loaded(NAME).translate(text, max_new_tokens=NEW_TOKENS)[0]


def by_worker() -> Writer:
    """What the app's worker does for Chat, with the weights left in their file."""

    def write(text: str) -> str:
        model, how = open_model(NAME), Decoding(most=NEW_TOKENS)
        request = Request(NAME, tuple(model.read(text)), decoding=how, words_only=True)
        return model.vocabulary.text(Batcher(open_model).results([request])[0].trace.written)

    return write


def by_generate(dtype: object) -> Writer:
    from transformers import AutoModelForCausalLM, AutoTokenizer  # not in the memory of the others

    model: Any = AutoModelForCausalLM.from_pretrained(NAME, dtype=dtype)
    tokenizer: Any = AutoTokenizer.from_pretrained(NAME)

    def write(text: str) -> str:
        given = tokenizer(text, return_tensors="pt")
        ids = model.generate(**given, max_new_tokens=NEW_TOKENS, do_sample=False, pad_token_id=0)
        assert ids.size(1) == given.input_ids.size(1) + NEW_TOKENS
        return str(tokenizer.decode(ids[0, -NEW_TOKENS:]))

    return write


OURS: dict[str, Callable[[], Writer]] = {
    "run": by_run,
    "translate": by_translate,
    "worker": by_worker,
}
THEIRS: dict[str, Callable[[], Writer]] = {
    "generate in float32": partial(by_generate, torch.float32),
    "generate by default": partial(by_generate, "auto"),  # in bfloat16, so its words may differ
}
WAYS = OURS | THEIRS


def prompt(length: int) -> str:
    model = open_model(NAME)
    tokens = [token for day in range(1, 20) for token in model.read(_STORY.format(day).strip())]
    text = model.vocabulary.text(tokens[:length])
    assert len(model.read(text)) == length
    return text


def peak_megabytes(way: str, text: str) -> float:
    torch.set_num_threads(1)
    WAYS[way]()(text)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def print_memory(prompts: dict[int, str]) -> None:
    """A child starts from its parent's peak, so this comes before the parent runs any model."""
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for length, text in prompts.items():
            peaks = (f"{way} {pool.apply(peak_megabytes, (way, text)):.0f}" for way in WAYS)
            print(f"{length} tokens, peak in MB: {', '.join(peaks)}", flush=True)


def ratios(writers: dict[str, Writer], text: str, rounds: int) -> list[float]:
    """Of each of our ways to each of theirs."""
    seconds, outputs = {way: list[float]() for way in writers}, {}
    for way, write in [*writers.items()] * rounds:
        began = time.process_time()
        outputs[way] = write(text)
        seconds[way].append(time.process_time() - began)
    found = []
    for way in writers:
        line = f"  {way}: {median(seconds[way]):.2f} s"
        for other in THEIRS if way in OURS else ():
            found.append(median(a / b for a, b in zip(seconds[way], seconds[other], strict=True)))
            line += f", {found[-1]:.2f}× {other}"
        print(line, flush=True)
    assert {outputs[way] for way in OURS} == {outputs["generate in float32"]}, outputs
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lengths", type=int, nargs="+", default=[12, 50, 128, 256, 512])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-memory", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    prompts = {length: prompt(length) for length in sorted(options.lengths)}
    if not options.no_memory:
        print_memory(prompts)
    writers = {way: make() for way, make in WAYS.items()}
    for write in writers.values():  # the first steps pack the weights, and read them from disk
        write(prompt(12))
    worst = []
    for length, text in prompts.items():
        print(f"{length} tokens, and {NEW_TOKENS} more:")
        worst.append(max(ratios(writers, text, options.rounds)))
    print(f"after the shortest prompt: at most {worst[0]:.2f}× (aim {AIM})")
    return int(worst[0] > AIM)


if __name__ == "__main__":
    sys.exit(main())
