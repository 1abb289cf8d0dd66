"""The `attention-lab` command."""

import argparse
import io
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from . import storage
from .errors import InputError
from .model.config import END
from .runner import check_beam
from .text.cleaning import clean
from .text.corpus import read_text


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe cannot take Chinese otherwise
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    options = _parser().parse_args(words)
    try:
        return options.run(options) or 0
    except InputError as error:
        _complain(error)
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # the reader has had enough, as `head` does
        return 0
    except OSError as error:
        _complain(InputError(f"{error.filename or ''}: {error.strerror or error}".lstrip(": ")))
    except KeyboardInterrupt:
        return 130
    return 1


def _complain(error: InputError, place: str = "attention-lab") -> None:
    locale = os.environ.get("LC_ALL") or os.environ.get("LANG") or ""
    print(f"{place}: {error.worded(locale[:2])}", file=sys.stderr)


def _serve(options: argparse.Namespace) -> None:
    from .ui.launch import serve

    serve(options.port, open_browser=not options.no_browser)


def _translate(options: argparse.Namespace) -> int:
    """A line that cannot be translated comes out empty, so that the rest stay in step."""
    check_beam(options.beam)
    model = storage.load(options.model)
    piped = options.file in (None, Path("-"))
    data = sys.stdin.buffer.read() if piped else options.file.read_bytes()
    lines = read_text(data, "standard input" if piped else options.file.name)
    sources, status = {}, 0
    for number, line in enumerate(lines, start=1):
        try:
            if clean(line):
                sources[number] = model.read(line)
        except InputError as error:
            _complain(error, f"line {number}")
            status = 1
    written = dict(zip(sources, model.decode([*sources.values()], options.beam), strict=True))
    for number in range(1, len(lines) + 1):
        print(model.spell(written.get(number, ())))
        if number in written and written[number][-1] != END:
            cut = InputError("Decoding hit the length limit.", "解码达到了长度上限。")
            _complain(cut, f"line {number}")
    return status


def _train(options: argparse.Namespace) -> None:
    from .training.command import train
    from .training.settings import Settings

    if not options.minutes > 0:
        raise InputError("--minutes must be above 0.", "--minutes 应大于 0。")
    settings = Settings(seed=options.seed).changed(options.set)
    train(options.corpus, options.out, settings, options.minutes, options.resume)


def _evaluate(options: argparse.Namespace) -> None:
    from .training import scores
    from .training.command import read_aloud

    model, corpus = storage.load(options.model), read_aloud(options.corpus)
    pairs = corpus.pairs
    if corpus.languages != model.card.languages == corpus.languages[::-1]:
        print("The file has the target first, so its columns were swapped.", file=sys.stderr)
        pairs = [(source, target) for target, source in pairs]
    result = scores.score(model, usable := scores.within_limit(model, pairs))
    if left_out := len(pairs) - len(usable):
        print(f"Left out {left_out:,} pairs with over 64 tokens, or none.", file=sys.stderr)
    print("BLEU {bleu}\nchrF {chrf}\nexact match {exact}%\npairs {pairs}".format(**result))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="attention-lab", description="See inside a Transformer.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    model_help = f"{', '.join(storage.shipped())}, or a model file (default: zh-en)"
    corpus_help = "a UTF-8 file with a line for each pair: source, tab, target"

    serve = commands.add_parser("serve", help="open the app (the default)")
    serve.add_argument("--port", type=int, help="default: the first free one from 8501")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    serve.set_defaults(run=_serve)

    translate = commands.add_parser("translate", help="lines in, as many lines out")
    translate.add_argument("file", nargs="?", type=Path, help="default: standard input")
    translate.add_argument("--model", default="zh-en", help=model_help)
    translate.add_argument("--beam", type=int, default=1, help="beam width (default: 1, greedy)")
    translate.set_defaults(run=_translate)

    train = commands.add_parser("train", help="train a model on sentence pairs")
    train.add_argument("corpus", type=Path, help=corpus_help)
    train.add_argument("--out", type=Path, required=True, help="the model file to write")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--minutes", type=float, default=math.inf, help="finish in this time")
    train.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="see docs/training.md"
    )
    train.add_argument("--resume", action="store_true", help="go on from OUT.checkpoint")
    train.set_defaults(run=_train)

    evaluate = commands.add_parser("evaluate", help="BLEU, chrF and exact match")
    evaluate.add_argument("corpus", type=Path, help=corpus_help)
    evaluate.add_argument("--model", default="zh-en", help=model_help)
    evaluate.set_defaults(run=_evaluate)
    return parser
