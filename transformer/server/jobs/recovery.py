"""When the index is lost, or older than the files beside it: list what it lacks, and tell the host.

To notice that, the index and a small file beside it both record the last hour that they were used.
"""

import json
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from safetensors import SafetensorError

from ...errors import InputError
from ...messages import Message, terminal_language
from ...system.output_files import MODEL
from ..storage import database
from ..storage.data_folder import DiskError, data_folder, writing_files
from .saved_models import list_model, models_of
from .tables import WORK, folders_in
from .workspace import UserWorkspace, listed_uploads

_HOUR_FILE = "work.hour"
_FOUND = "found-"  # before its job's id, as a kind: nothing says whether it was pairs or a text


def refuse_if_damaged() -> None:
    """With any other trouble, such as a full disk, the chapters still work."""
    try:
        database.check_intact()
    except database.DamagedIndex:
        raise InputError.of("data.index_damaged", index=_index()) from None
    except DiskError:
        pass


def repair() -> None:
    """Give each browser back the models and uploads in its folder that the index does not list."""
    with suppress(DiskError):
        if _was_replaced():
            _tell(Message("data.index_replaced", index=_index()))
            forgive_time_away()
        models = uploads = 0
        for folder in folders_in("workspaces"):
            workspace = UserWorkspace(folder.name, {}, {})
            models += _list_models(workspace)
            uploads += _list_uploads(workspace)
        if models or uploads:
            _tell(Message("data.found", models=models, uploads=uploads))
        _record_hour()


def is_up_to_date() -> bool:
    """Whether the index may say what has expired. The host can move it while a server runs."""
    with suppress(DiskError):
        if not _was_replaced():
            with suppress(DiskError):  # a full disk is just when tidying helps
                _record_hour()
            return True
    return False


def forgive_time_away() -> None:
    """An index knows nothing of the use since it was copied, so that time ends nobody's term.

    It counts as last used yesterday, since "now" would bring its class back to life.
    """
    database.postpone_expiry(time.time() - 86_400)


def _index() -> Path:
    return data_folder() / database.FILE_NAME


def _tell(message: Message) -> None:
    print(message.worded(terminal_language()), file=sys.stderr, flush=True)


def _hour_in_file() -> int:
    try:
        return int((data_folder() / _HOUR_FILE).read_bytes())
    except (OSError, ValueError):
        return 0


def _hour_in_index() -> int:
    with WORK.reading() as db:
        return int(db.execute("PRAGMA user_version").fetchone()[0])


def _was_replaced() -> bool:
    if _hour_in_file() > _hour_in_index():
        return True
    with WORK.reading() as db:  # a folder that has recorded no hour yet
        is_empty = not db.execute("SELECT 1 FROM workspaces").fetchone()
    return is_empty and not _hour_in_index() and any(map(_has_work, folders_in("workspaces")))


def _has_work(folder: Path) -> bool:
    return any(folder.glob("*.safetensors")) or any(folder.glob("upload-*/"))


def _record_hour() -> None:
    """In the index first, so that a crash between the two raises no false alarm."""
    hour = max(int(time.time() // 3600), _hour_in_file())
    if hour > min(_hour_in_file(), _hour_in_index()):
        with WORK.writing() as db:
            db.execute(f"PRAGMA user_version = {hour}")
        database.fold_log()
        with writing_files():
            (data_folder() / _HOUR_FILE).write_text(str(hour), encoding="ascii")


def _list_models(workspace: UserWorkspace) -> int:
    """In the order in which they were saved. A file that is no whole model is left as it is."""
    count, owner = 0, workspace.owner
    with WORK.writing() as db, writing_files():
        listed = {model.file for model in models_of(db, owner).values()}
        unlisted = set(workspace.folder.glob("*.safetensors")) - listed
        for saved, file in sorted((file.stat().st_mtime, file) for file in unlisted):
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(saved))
            title = Message("data.found_model", when=when).in_each_language()
            if MODEL.includes(file):
                with suppress(SafetensorError):
                    _renew(db, owner)
                    list_model(db, owner, title, file)
                    count += 1
    return count


def _list_uploads(workspace: UserWorkspace) -> int:
    """Each becomes a finished reading of its own kind, which its owner can download or delete."""
    if not _unlisted_uploads(workspace):
        return 0
    with suppress(InputError), workspace.receiving(), WORK.writing() as db:  # not while one arrives
        unlisted = _unlisted_uploads(workspace)
        for folder in unlisted:
            files = [file.relative_to(data_folder()).as_posix() for file in folder.iterdir()]
            spec, job = {"kind": "read", "files": sorted(files), "columns": None}, uuid.uuid4().hex
            _renew(db, workspace.owner)
            db.execute(
                """INSERT INTO jobs (id, queue, spec, cost, seconds, due, status)
                   VALUES (?, 'read', ?, 0, 0, 0, 'done')""",
                (job, json.dumps(spec)),
            )
            db.execute(
                """INSERT INTO subscriptions (owner, kind, job, titles, request, since)
                   VALUES (?, ?, ?, '[]', '{}', 0)""",
                (workspace.owner, _FOUND + job, job),
            )
        return len(unlisted)
    return 0


def _unlisted_uploads(workspace: UserWorkspace) -> list[Path]:
    if not (folders := workspace.upload_folders()):
        return []
    with WORK.reading() as db:
        return [one for one in folders - listed_uploads(db, workspace.owner) if any(one.iterdir())]


def _renew(db: Connection, owner: str) -> None:
    """Nothing says when its browser was last here, so its term starts afresh."""
    renewal = """INSERT INTO workspaces VALUES (?, ?, 0)
                 ON CONFLICT DO UPDATE SET touched = excluded.touched"""
    db.execute(renewal, (owner, time.time()))
