"""Where users' work is kept, for how long, and what to say when the disk refuses it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from ...errors import InputError
from ...system.output_files import is_full

# `serve --data` and `--keep-days` set these, and worker processes inherit them.
FOLDER_VARIABLE, DAYS_VARIABLE = "ATTENTION_LAB_DATA", "ATTENTION_LAB_KEEP_DAYS"
TERM_DAYS = 180


def data_folder() -> Path:
    """It may not exist yet."""
    chosen = os.environ.get(FOLDER_VARIABLE)
    if chosen:
        return Path(chosen).expanduser().absolute()
    return user_data_path("attention-lab", appauthor=False)


def keep_days() -> float:
    """How long work is kept after its last use."""
    given = os.environ.get(DAYS_VARIABLE) or TERM_DAYS
    try:
        days = float(given)
    except ValueError:
        days = 0
    if not 0 < days <= 3650:
        raise InputError.of("data.days", given=given)
    return days


class DiskError(InputError):
    """The data folder cannot be used just now. Its words name no path, since students read them."""


@contextmanager
def writing_files() -> Iterator[None]:
    """Put this round whatever writes in the data folder."""
    try:
        yield
    except OSError as error:
        raise DiskError.of("data.full" if is_full(error) else "data.unwritable") from error
