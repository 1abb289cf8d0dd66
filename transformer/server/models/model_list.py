"""The folders that were opened from the model menu, and the hub's models that were taken off it.

A folder is known to pages by a name such as `checkpoint-500.3fa9c1`, which is only ever looked up.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from ...families.names import FOLDER_MARK
from ..storage.data_folder import DiskError
from ..storage.database import Tables

LIST = Tables(
    "model list",
    """
    CREATE TABLE model_folders (name TEXT PRIMARY KEY, folder BLOB NOT NULL);
    CREATE TABLE unlisted_models (name TEXT PRIMARY KEY);
    """,
)


def read() -> tuple[dict[str, str], set[str]]:
    """The folders by name, oldest first, and the names that are off the menu."""
    with suppress(DiskError), LIST.reading() as db:  # the chapters need no disk
        rows = db.execute("SELECT name, folder FROM model_folders ORDER BY rowid")
        folders = {name: os.fsdecode(folder) for name, folder in rows}
        return folders, {name for (name,) in db.execute("SELECT name FROM unlisted_models")}
    return {}, set()


def add_folder(folder: Path) -> str:
    """Its name differs from that of any other folder, so that a link never opens the wrong one."""
    digits = hashlib.sha256(os.fsencode(folder)).hexdigest()[:FOLDER_MARK]
    name = re.sub(r"[^\w.-]+", "-", folder.name)[:60] + f".{digits}"
    with LIST.writing() as db:
        db.execute("INSERT OR IGNORE INTO model_folders VALUES (?, ?)", (name, os.fsencode(folder)))
    return name


def put_back(name: str) -> None:
    if name in read()[1]:
        with LIST.writing() as db:
            db.execute("DELETE FROM unlisted_models WHERE name = ?", (name,))


def take_off(name: str) -> None:
    """No file is deleted: the folder is its owner's, and other programs share the hub's cache."""
    with LIST.writing() as db:
        if not db.execute("DELETE FROM model_folders WHERE name = ?", (name,)).rowcount:
            db.execute("INSERT OR IGNORE INTO unlisted_models VALUES (?)", (name,))
