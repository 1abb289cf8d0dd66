"""The `attention-lab` command. A file a command, each with `declare` and `run`.

Torch takes seconds to import, so a command imports what it needs only when it runs.
"""

import argparse
import io
import sys
from collections.abc import Sequence

from ..errors import InputError
from ..messages import Message
from ..version import VERSION
from . import (
    check,
    corpus,
    data,
    download,
    evaluate,
    experiment,
    export,
    practice,
    serve,
    train,
    translate,
)
from .terminal import say

_COMMANDS = [serve, translate, train, evaluate, corpus, experiment, download, export, data]
_COMMANDS += [practice, check]


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe cannot take Chinese otherwise
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    options = _parser().parse_args(words)
    try:
        return options.run(options) or 0
    except InputError as error:
        say(Message("cli.refused", cause=error))
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # the reader has stopped reading, as `head` does
        return 0
    except OSError as error:
        cause = f"{error.filename or ''}: {error.strerror or error}".lstrip(": ")
        say(Message("cli.refused", cause=cause))
    except KeyboardInterrupt:
        return 130
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="attention-lab", description="See inside a Transformer.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        own = commands.add_parser(command.__name__.rpartition(".")[2], help=command.__doc__)
        own.set_defaults(run=command.run)
        command.declare(own)
    return parser
