"""List the coding exercises, or write one's stub."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import practice
from ..errors import InputError
from ..messages import Message, languages, terminal_language
from ..practice.exercise import exercises, find
from ..system.output_files import Kind, write_whole
from .terminal import say


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="such as attention")
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: NAME.py")
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--hint", type=int, nargs="?", const=1, metavar="N", help="print hint N")
    shown.add_argument("--reference", action="store_true", help="print our answer")


def run(options: Namespace) -> None:
    lang = terminal_language()
    if options.name is None:
        if options.out or options.reference or options.hint is not None:
            raise InputError.of("practice.which")
        for name, exercise in exercises().items():
            print(f"{name:16}{exercise.words(lang)['title']}")
        return say(Message("practice.how"))
    exercise = find(options.name)
    if options.hint is not None:
        return print(practice.hint(exercise.name, options.hint))
    if options.reference:
        return print(exercise.reference, end="")
    out = options.out or Path(exercise.file)
    stubs = [b"", *(exercise.stub(code).encode() for code in languages())]
    untouched = Kind(Message("output.stub"), lambda file: file.read(1_000_000) in stubs)
    if out.is_file() and not untouched.includes(out):
        raise InputError.of("practice.exists", out=out)
    write_whole(out, untouched, exercise.stub(lang))
    say(Message("practice.written", out=out, name=exercise.name))
