"""Translate: lines in, as many lines out."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from tqdm import tqdm

from ..errors import InputError
from ..messages import Message
from .arguments import add_model, add_off, switches, text_model
from .terminal import say

if TYPE_CHECKING:
    from ..runs.model import Model
    from ..runs.trace import Edits, Trace


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="default: standard input")
    parser.add_argument("--beam", type=int, default=1, help="beam width (default: 1, greedy)")
    most = "the most tokens to write for a line (default: 12 for a language model, else by length)"
    parser.add_argument("--max-new-tokens", type=int, metavar="N", help=most)
    add_off(parser)
    add_model(parser)


def run(options: Namespace) -> int:
    from ..runs.model import check_beam, check_max_new_tokens
    from ..runs.switches import edits_for
    from ..text.corpus import read_text

    check_beam(options.beam)
    check_max_new_tokens(options.max_new_tokens)
    model, total = text_model(options.model), None
    edits = edits_for(switches(options.off, model), model.config)
    if edits and options.beam > 1:
        raise InputError.of("cli.off_is_greedy")
    if options.file in (None, Path("-")):
        arrivals: Iterable[list[str]] = _as_they_arrive(cast(io.BufferedReader, sys.stdin.buffer))
    else:
        lines = read_text(options.file.read_bytes(), options.file.name)
        arrivals, total = [lines], len(lines)
    # Lines of like length share a batch, so translation is quicker in large groups. A decoder
    # alone is slow enough that its first lines should not wait for so many others.
    size, done, refused = 512 if model.has("cross-attention") else 4, 0, 0
    size = min(size, 2048 // options.beam)
    has_bar = sys.stderr.isatty() and (total is not None or not sys.stdin.isatty())
    with tqdm(total=total, unit="line", leave=False, disable=not has_bar) as bar:
        for lines in arrivals:
            for start in range(0, len(lines), size):
                group = dict(enumerate(lines[start : start + size], start=done + 1))
                refused += _translate(model, group, options.beam, options.max_new_tokens, edits)
                done += len(group)
                bar.update(len(group))
    return int(refused > 0)


def _as_they_arrive(stream: io.BufferedReader) -> Iterator[list[str]]:
    """UTF-8 can be read a line at a time. To tell any other encoding takes all of the text."""
    from ..text.corpus import read_text

    waiting = b""
    while arrived := stream.read1():
        waiting += arrived
        whole = waiting[: waiting.rfind(b"\n") + 1]
        if b"\0" in waiting or whole.decode(errors="ignore").encode() != whole:
            break
        yield [line.decode("utf-8-sig") for line in whole.splitlines()]
        waiting = waiting[len(whole) :]
    if rest := waiting + (stream.read() if arrived else b""):
        yield read_text(rest, "stdin")


def _translate(
    model: "Model", lines: dict[int, str], beam: int, max_new_tokens: int | None, edits: "Edits"
) -> int:
    """Returns how many lines were refused. They come out empty, so that the rest stay in step."""
    from ..text.cleaning import clean

    only_reads = model.has("labels") or model.has("pooled")
    sources, said, refused = {}, {}, 0
    for number, line in lines.items():
        try:
            if clean(line) and (only_reads or edits):
                # A tab sets the second sentence of a pair apart.
                text, _, second = line.strip().partition("\t") if only_reads else (line, "", "")
                runs = (
                    model.run(text, second or None, one, max_new_tokens)
                    for one in [{}, edits][: 1 + bool(edits)]
                )
                said[number] = "\t".join(_columns(model, trace) for trace in runs)
            elif clean(line):
                sources[number] = model.read(line)
        except InputError as error:
            say(Message("cli.line", number=number, cause=error))
            refused += 1
    decoded = model.decode([*sources.values()], beam, max_new_tokens)
    written = dict(zip(sources, decoded, strict=True))
    said |= {number: model.spell(ids) for number, ids in written.items()}
    texts = (" ".join(said.get(number, "").splitlines()) for number in lines)
    with tqdm.external_write_mode():
        print(*texts, sep="\n", flush=True)
    for number, ids in written.items():
        if model.was_cut_short(ids, max_new_tokens):
            say(Message("cli.line", number=number, cause=Message("cli.hit_limit")))
    return refused


def _columns(model: "Model", trace: "Trace") -> str:
    """A text, a label and its probability, or the numbers of a score or a vector."""
    if model.has("token labels") or not (model.has("labels") or model.has("pooled")):
        return trace.output
    if model.has("pooled") or trace.scoring == "none" or len(model.labels) == 1:
        numbers = trace["pooled" if model.has("pooled") else "logits"].tolist()
        return "\t".join(f"{number:.6g}" for number in numbers)
    chances = trace["probabilities"].tolist()
    holds = 0.5 if trace.scoring == "sigmoid" else 1  # several such labels may hold at once
    best = [at for at, p in enumerate(chances) if p >= holds] or [trace.predicted_tokens[0].id]
    return "\t".join(f"{model.labels[at]}\t{chances[at]:.4f}" for at in best)
