"""`attention-lab train`: a run in a terminal, from a corpus file to a model file."""

import math
import shlex
import signal
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from threading import Event

from tqdm import tqdm

from .. import storage
from ..errors import InputError
from ..text.corpus import Corpus, Pair, read_corpus
from . import scores
from .alignment import learn_glosses
from .settings import Settings
from .trainer import Trainer

_SAVE_EVERY = 45  # seconds


def train(path: Path, out: Path, settings: Settings, minutes: float, resume: bool) -> None:
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    if not out.parent.is_dir() or out.is_dir():
        raise InputError(
            f"Cannot write {out}: name a file in a folder that exists.",
            f"无法写入 {out}：请指定一个已有文件夹中的文件。",
        )
    if out.resolve() in (path.resolve(), Path(settings.dev).resolve()):
        raise InputError(
            f"--out would overwrite the pairs in {out}.", f"--out 会覆盖 {out} 中的句对。"
        )
    if resume and not checkpoint.exists():
        raise InputError(
            f"There is no {checkpoint} to resume from.", f"找不到可以继续的检查点 {checkpoint}。"
        )
    corpus, held_out = _split(read_aloud(path), settings)
    trainer = Trainer(corpus, held_out, settings, minutes, checkpoint if resume else None)
    if left_out := len(corpus.pairs) - len(trainer.pairs):
        print(f"Left out {left_out:,} pairs with over 64 tokens, or none.", file=sys.stderr)
    card = trainer.model.card
    card.credit, command = settings.credit, _command(path, out, settings, minutes)
    if trainer.changed:
        print(f"Going on with another {', '.join(trainer.changed)}.", file=sys.stderr)
        card.command += f"\n# stopped at step {trainer.step}, then:\n{command} --resume"
    card.command = card.command or command
    card.scored_on = Path(settings.dev).name or "pairs held out of the corpus"
    try:
        _run(trainer, checkpoint)
    except InputError:
        storage.save(trainer.model, out)
        raise
    if not trainer.done:
        print("Stopped. Add --resume to the same command to go on.", file=sys.stderr)
        raise KeyboardInterrupt
    _finish(trainer, out)


def read_aloud(path: Path) -> Corpus:
    """Read a corpus, and say which lines were skipped."""
    corpus = read_corpus(path)
    if skipped := corpus.skipped:
        lines = ", ".join(map(str, skipped[:10])) + ", …" * (len(skipped) > 10)
        print(f"Skipped {len(skipped):,} lines that hold no pair: {lines}", file=sys.stderr)
    return corpus


def _split(corpus: Corpus, settings: Settings) -> tuple[Corpus, list[Pair]]:
    """Without a `dev` file, hold out a twentieth of the sources, or about 300 if that is fewer."""
    if settings.dev:
        return corpus, read_aloud(Path(settings.dev)).pairs
    if len(corpus.pairs) < 200:
        print(
            f"With only {len(corpus.pairs)} pairs, the model will just memorise them.",
            file=sys.stderr,
        )
        return corpus, []
    one_in = max(20, len(corpus.pairs) // 300)
    kept: list[Pair] = []
    held_out: list[Pair] = []
    for pair in corpus.pairs:
        (kept if zlib.crc32(pair[0].encode()) % one_in else held_out).append(pair)
    return replace(corpus, pairs=kept), held_out


def _run(trainer: Trainer, checkpoint: Path) -> None:
    history, saved = trainer.model.card.history, time.monotonic()
    bar = tqdm(total=trainer.settings.steps, initial=trainer.step, unit="step", mininterval=1)
    with bar, _polite_interrupt() as interrupted:
        while not trainer.done and not interrupted.is_set():
            trainer.advance()
            if history and history[-1]["step"] == trainer.step:
                row = "  ".join(f"{key} {value:.5g}" for key, value in history[-1].items())
                bar.write(row, file=sys.stderr)
            bar.update()
            if time.monotonic() - saved > _SAVE_EVERY:
                trainer.save(checkpoint)
                saved = time.monotonic()
        trainer.save(checkpoint)


def _finish(trainer: Trainer, out: Path) -> None:
    model = trainer.model
    model.network.half().float()  # score the weights as the file will hold them
    if trainer.held_out:
        model.card.scores = scores.score(model, trainer.held_out)
    model.card.glosses = learn_glosses(trainer.pairs)
    storage.save(model, out)
    print(f"Saved {out} after {trainer.step:,} steps.", file=sys.stderr)


@contextmanager
def _polite_interrupt() -> Iterator[Event]:
    """Ctrl-C waits for the step to end, so that the checkpoint is of a whole step."""
    interrupted = Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)


def _command(path: Path, out: Path, settings: Settings, minutes: float) -> str:
    """The command for this run, naming files without their folders, since models get shared."""
    words = ["attention-lab", "train", path.name, "--out", out.name]
    if math.isfinite(minutes):
        words += ["--minutes", f"{minutes:g}"]
    shared = replace(settings, dev=Path(settings.dev).name)
    for setting in fields(shared):
        if (value := getattr(shared, setting.name)) != setting.default:
            words += ["--set", f"{setting.name}={value}"]
    return shlex.join(words)
