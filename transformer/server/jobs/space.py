"""How much the data folder holds, and the deleting of what has outlived its term.

Nothing is deleted because the index does not mention it, for the index may be lost or out of date.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..storage.data_folder import data_folder
from ..storage.database import FILE_NAME, expire
from .tables import WORK, folders_in, job_folder, workspace_folder
from .workspace import drop_replaced_uploads


def bytes_in(folder: Path) -> int:
    return sum(stat.st_size for stat in _stats(folder))


def _stats(folder: Path) -> Iterator[os.stat_result]:
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # replaced meanwhile
                yield Path(parent, name).stat()


def holds_work() -> bool:
    index = data_folder() / FILE_NAME
    return index.exists() or bool(folders_in("workspaces") or folders_in("jobs"))


def usage() -> dict[str, float]:
    """Counts and megabytes, for the host."""
    folder = data_folder()
    with WORK.reading() as db:
        tables = {
            "browsers": "workspaces",
            "models": "saved_models",
            "jobs": "jobs WHERE queue != 'read'",
        }
        counts = {
            k: db.execute(f"SELECT count(*) FROM {v}").fetchone()[0] for k, v in tables.items()
        }
    uploads = sum(map(bytes_in, folder.glob("workspaces/*/upload-*")))
    sizes = {
        "upload_megabytes": uploads,
        "model_megabytes": bytes_in(folder / "workspaces") - uploads,
        "job_megabytes": bytes_in(folder / "jobs"),
        "index_megabytes": sum(file.stat().st_size for file in folder.glob(f"{FILE_NAME}*")),
    }
    sizes |= {"megabytes": sum(sizes.values()), "free_megabytes": shutil.disk_usage(folder).free}
    return counts | {name: size / 1e6 for name, size in sizes.items()}


def clear_out(before: float) -> None:
    """Delete all work that was last used before this time, and the jobs that nobody follows.

    Files go first, so that a full disk has space to record it.
    """
    needed = """status = 'running' OR EXISTS (
        SELECT 1 FROM subscriptions JOIN workspaces USING (owner)
        WHERE job = jobs.id AND touched >= ?)"""
    with WORK.writing() as db:
        for (owner,) in db.execute("SELECT owner FROM workspaces WHERE touched < ?", (before,)):
            shutil.rmtree(workspace_folder(owner), ignore_errors=True)
        drop_replaced_uploads(db)
        for (job,) in db.execute(f"SELECT id FROM jobs WHERE NOT ({needed})", (before,)):
            shutil.rmtree(job_folder(job), ignore_errors=True)
        db.execute(f"DELETE FROM jobs WHERE NOT ({needed})", (before,))
        expire(before)
        for part, column in (("workspaces", "owner"), ("jobs", "id")):
            listed = {name for (name,) in db.execute(f"SELECT {column} FROM {part}")}
            for folder in folders_in(part):
                if folder.name not in listed and _last_written(folder) < before:
                    shutil.rmtree(folder, ignore_errors=True)


def _last_written(folder: Path) -> float:
    """When the term of an unlisted folder began. An empty file, such as a lock, is no work."""
    return max((stat.st_mtime for stat in _stats(folder) if stat.st_size), default=0)
