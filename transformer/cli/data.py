"""Show the space that users' work takes; or back it up, restore it or clear it."""

import os
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..messages import Message, terminal_language


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the folder that `serve` was given")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--backup", type=Path, metavar="FILE", help="write all of it to a zip file")
    action.add_argument("--restore", type=Path, metavar="FILE", help="fill a new folder from one")
    action.add_argument("--clear", action="store_true", help="delete users' work")
    parser.add_argument(
        "--older-than", type=float, metavar="DAYS", help="with --clear: only if unused for so long"
    )
    parser.add_argument("--yes", action="store_true", help="do not ask first")


def run(options: Namespace) -> None:
    from ..server.jobs import recovery
    from ..server.jobs.space import clear_out, holds_work, usage
    from ..server.storage import backup, database
    from ..server.storage.data_folder import FOLDER_VARIABLE, data_folder

    if options.data:
        os.environ[FOLDER_VARIABLE] = options.data
    days, folder = options.older_than, data_folder()
    if days is not None and not (options.clear and 0 <= days <= 3650):
        raise InputError.of("data.older_than")
    if options.restore:
        backup.restore(options.restore)
        print(_worded("restored", file=options.restore))
    if not holds_work():
        if options.backup:
            raise InputError.of("data.nothing", folder=folder)
        print(_worded("nothing", folder=folder))
        return
    try:
        recovery.refuse_if_damaged()
        recovery.repair()
        if options.backup:
            backup.write(options.backup)
            print(_worded("backed_up", file=options.backup))
        if options.clear:
            question = _worded("clear_older" if days else "clear_all", folder=folder, days=days)
            if not options.yes and not _agrees(question):
                raise InputError.of("data.not_cleared")
            clear_out(time.time() - (days or 0) * 86_400)
            database.compact()
        print(_worded("usage", folder=folder, **usage()))
    finally:
        database.close()


def _agrees(question: str) -> bool:
    return sys.stdin.isatty() and input(question).strip().lower() in ("y", "yes")


def _worded(name: str, **values: object) -> str:
    return Message(f"data.{name}", **values).worded(terminal_language())
