"""All of the data folder as one zip file, and back."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from ...errors import InputError
from ...messages import Message
from ...system.output_files import Kind, check_output, writing_whole
from ..classroom.teacher import KEY_FILE
from ..jobs.recovery import forgive_time_away
from ..jobs.space import holds_work, usage
from ..jobs.tables import folders_in
from ..jobs.workspace import ARRIVING
from . import database
from .data_folder import data_folder

_MARK = b"Attention Lab backup, version 1"  # as the zip file's comment


def _is_backup(file: BinaryIO) -> bool:
    with suppress(BadZipFile), ZipFile(file) as archive:
        return archive.comment == _MARK
    return False


BACKUP = Kind(Message("output.backup"), _is_backup)


def write(path: Path) -> None:
    """Servers may go on meanwhile.

    The index is copied first. What is saved after that is found from its file on restoring.
    """
    check_output(path, BACKUP)
    with TemporaryDirectory() as scratch:
        database.copy_to(index := Path(scratch, database.FILE_NAME))
        with (
            writing_whole(path, BACKUP, int(usage()["megabytes"] * 1e6)) as file,
            ZipFile(file, "w", strict_timestamps=False) as archive,
        ):
            Path(file.name).chmod(0o600)
            archive.comment = _MARK
            archive.write(index, database.FILE_NAME)
            for stored in _files():
                with suppress(FileNotFoundError):  # replaced or deleted meanwhile
                    archive.write(stored, stored.relative_to(data_folder()))


def _files() -> Iterator[Path]:
    """A folder is listed until it has nothing new, so that newer weights replace any that went."""
    yield data_folder() / KEY_FILE
    for folder in (*folders_in("workspaces"), *folders_in("jobs")):
        seen: set[Path] = set()
        while new := _files_in(folder) - seen:
            seen |= new
            yield from sorted(new)


def _files_in(folder: Path) -> set[Path]:
    """Less the lock, and whatever is still being written."""
    found = set()
    for parent, _, names in os.walk(folder):
        if Path(parent).name != ARRIVING:
            found |= {Path(parent, name) for name in names}
    return found - {folder / "lock", *folder.glob(".*.partial")}


def restore(path: Path) -> None:
    """Only into a folder that holds no work, and only once all of it has been read and checked."""
    folder = data_folder()
    path.stat()  # names a file that is missing
    if not BACKUP.includes(path):
        raise InputError.of("data.not_a_backup", file=path)
    if holds_work():
        raise InputError.of("data.holds_work", folder=folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix="restoring-") as scratch:
            with ZipFile(path) as archive:
                for member in archive.infolist():
                    Path(archive.extract(member, scratch)).chmod(0o600)
            _move_in(Path(scratch), folder)
    except (BadZipFile, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise InputError.of("data.damaged_backup", file=path, cause=str(error)) from None
    except OSError as error:
        raise InputError.of("data.not_restored", folder=folder, cause=error.strerror) from None
    forgive_time_away()


def _move_in(scratch: Path, folder: Path) -> None:
    """The index goes last. What is left of an earlier one would be taken for a part of it."""
    for name in ("workspaces", "jobs", KEY_FILE):
        if (scratch / name).exists():
            (scratch / name).replace(folder / name)
    database.set_stray_log_aside(folder / database.FILE_NAME)
    (scratch / database.FILE_NAME).replace(folder / database.FILE_NAME)
