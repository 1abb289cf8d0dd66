"""The arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import TYPE_CHECKING

from .. import load
from ..errors import InputError
from ..messages import Message, terminal_language
from ..text.tasks import TASKS

if TYPE_CHECKING:
    from ..runs.model import Model
    from ..runs.switches import Switch


def add_model(parser: ArgumentParser, default: str | None = "zh-en") -> None:
    kinds = (
        "a shipped model such as zh-en, a model file, or a published model by hub name or folder"
    )
    shown = default or "the translator that fits the text"
    parser.add_argument("--model", default=default, help=f"{kinds} (default: {shown})")


def text_model(name: str) -> "Model":
    """What `--model` names, for a command that gives it text."""
    if (model := load(name)).has("pictures"):
        raise InputError.of("images.not_for_text", name=name)
    return model


def add_sources(parser: ArgumentParser) -> None:
    kinds = f"{', '.join(TASKS)}, a file of sentence pairs, or two aligned files"
    parser.add_argument("sources", nargs="+", metavar="TASK_OR_CORPUS", help=kinds)
    add_columns(parser)


def add_columns(parser: ArgumentParser) -> None:
    parser.add_argument("--columns", type=_columns, metavar="A,B", help="source and target")


def _columns(text: str) -> tuple[int, int]:
    source, _, target = text.partition(",")
    if not (source.isdecimal() and target.isdecimal()):
        raise ArgumentTypeError(Message("cli.columns").worded(terminal_language()))
    return int(source) - 1, int(target) - 1


def add_off(parser: ArgumentParser) -> None:
    about = "parts to switch off, such as head.encoder.5.1; it shows before and after"
    parser.add_argument("--off", default="", metavar="SWITCHES", help=about)


def switches(codes: str, model: "Model") -> list["Switch"]:
    from ..runs.switches import Switch

    found = []
    for code in filter(None, codes.split(",")):
        try:
            found.append(Switch.parse(code, model.config))
        except ValueError:
            raise InputError.of("cli.no_switch", code=repr(code)) from None
    return found
