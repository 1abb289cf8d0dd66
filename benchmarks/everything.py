"""Every view, command and public function, on a short and a long input. The slowest comes first.

python -m benchmarks.everything [--only views commands functions] [--top 30]

The figures are CPU time in this process, so they leave out importing torch, and a view's is that
of its page's script with the model's runs, without a server or a browser. Two commands are timed
elsewhere: `serve` by benchmarks.load, and `download` not at all, since it waits for the hub.
"""

import argparse
import io
import os
import runpy
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from tqdm import tqdm

import transformer
from transformer import cli, practice
from transformer.page.address import Address
from transformer.page.chapter import chapter
from transformer.page.host import Host
from transformer.page.scripts import render
from transformer.page.sections import PAGES
from transformer.system.allocator import keep_freed_memory

from .students import sentences

Work = tuple[str, Callable[[], object]]
_CLAUSES = "".join(islice(sentences(), 6))
TEXTS = {
    "short": "我喜欢猫。",
    "long": _CLAUSES[:59] + "。",
}  # a character is a token, of at most 64
LINES = {"short": 10, "long": 1000}
STEPS = {"short": 5, "long": 100}
_EXPERIMENT = """
task = "sort"
rates = [0.003]
set = { steps = %d }
answer = 0
variant = [{ en = "Without" }, { en = "With", set = { dropout = 0.3 } }]
en = { title = "Dropout", question = "?", setup = ".", options = ["Yes", "No"], conclusion = "." }
"""


def views(_folder: Path) -> Iterator[Work]:
    for slug in PAGES:
        for view in chapter(slug).views or ("",):
            for size, text in TEXTS.items():
                # The views that compare two sentences need them to be equally long.
                query = {"view": view, "lang": "en", "text": text, "other": "他" + text[1:]}
                yield f"/{slug}?view={view}, {size}", partial(render, Address(slug, query), Host())


def _command(*words: object) -> Callable[[], None]:
    def run() -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(said := io.StringIO()):
            status = cli.main([*map(str, words)])
        assert not status, (words, said.getvalue())

    return run


def commands(folder: Path) -> Iterator[Work]:
    for size, count in LINES.items():
        lines, pairs = folder / f"{size}.txt", folder / f"{size}.tsv"
        texts = [*islice(sentences(), count)]
        lines.write_text("\n".join(texts), "utf-8")
        pairs.write_text("".join(f"{text}\tI met her there.\n" for text in texts), "utf-8")
        yield f"translate, {count} lines", _command("translate", lines)
        yield f"translate --beam 4, {count} lines", _command("translate", "--beam", 4, lines)
        yield f"evaluate, {count} pairs", _command("evaluate", pairs)
        yield f"corpus, {count} pairs", _command("corpus", pairs)
        yield f"export, {size}", _command("export", TEXTS[size], "--out", folder / "heads.html")
        training = ("--set", f"steps={STEPS[size]}", "--out", folder / f"{size}.safetensors")
        yield f"train reverse, {STEPS[size]} steps", _command("train", "reverse", *training)
        (plan := folder / f"{size}.toml").write_text(_EXPERIMENT % STEPS[size], "utf-8")
        yield f"experiment, twice {STEPS[size]} steps", _command("experiment", plan)
    yield "export --tour", _command("export", "--tour", "--out", folder / "tour.html")
    yield "data", _command("data", "--data", folder / "data")
    yield "practice", _command("practice", "attention", "--out", folder / "stub.py")
    yield "check", _command("check", _answer(folder))


def _answer(folder: Path) -> Path:
    (file := folder / "attention.py").write_text(practice.reference("attention"), "utf-8")
    return file


def functions(folder: Path) -> Iterator[Work]:
    for name in ("dates", "zh-en"):
        yield f"load({name!r})", partial(transformer.load, name)
    model, edits = transformer.load("zh-en"), {"encoder.positions": torch.zeros_like}
    for size, text in TEXTS.items():
        trace, texts = model.run(text), [*islice(sentences(), LINES[size])]
        yield f"run, {size}", partial(model.run, text)
        yield f"run(target), {size}", partial(model.run, text, trace.output)
        yield f"run(edits), {size}", partial(model.run, text, edits=edits)
        yield f"gradients, {size}", partial(model.gradients, text)
        for study in ("integrated_gradients", "hide_each", "layer_guesses", "find_heads"):
            yield f"{study}, {size}", partial(getattr(transformer, study), model, text)
        yield f"patch_heads, {size}", partial(transformer.patch_heads, model, text, "他" + text[1:])
        yield f"a trace in Jupyter, {size}", trace._repr_html_
        yield f"translate(), {len(texts)} texts", partial(model.translate, texts)
        yield f"translate(beam=64), {size}", partial(model.translate, [text], beam=64)
    for name in practice.names():
        yield f"practice.stub({name!r})", partial(practice.stub, name)
        yield f"practice.hint({name!r})", partial(practice.hint, name)
    reference = runpy.run_path(str(_answer(folder)))["attention"]
    yield "practice.check(attention)", partial(practice.check, reference)
    yield "practice.model_with(attention)", partial(practice.model_with, reference)


def seconds(work: Callable[[], object]) -> float:
    """With the processes that it starts and waits for."""

    def used() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    began = used()
    work()
    return used() - began


def main() -> None:
    kinds = {kind.__name__: kind for kind in (views, commands, functions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=kinds, default=[*kinds])
    parser.add_argument("--top", type=int, help="print only this many")
    options = parser.parse_args()
    keep_freed_memory()
    torch.set_num_threads(1)  # as in the model worker
    render(Address("heads"), Host())  # so that the first view does not pay for what all share
    with TemporaryDirectory() as folder:
        works = [work for name in options.only for work in kinds[name](Path(folder))]
        times = [(seconds(work), name) for name, work in tqdm(works, disable=None, leave=False)]
    for taken, name in sorted(times, reverse=True)[: options.top]:
        print(f"{1000 * taken:8.0f} ms  {name}")


if __name__ == "__main__":
    main()
