"""What one browser keeps: its corpus, the jobs that it follows, and its models."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from filelock import FileLock, Timeout

from ...errors import InputError
from ...page.limits import Limits
from ..storage.data_folder import DiskError, data_folder, writing_files
from . import saved_models
from .saved_models import SavedModel, models_of
from .subscription import Subscription, subscriptions_of
from .tables import WORK, workspace_folder

BEFORE = "-before"  # after a kind: the upload that was read before, kept until the next one is
ARRIVING = "arriving"  # the folder of an upload that is not yet whole


@dataclass
class UserWorkspace:
    """As it was when it was read."""

    owner: str
    jobs: dict[str, Subscription]
    models: dict[str, SavedModel]
    trouble: DiskError | None = None  # why it could not be brought up to date

    @property
    def folder(self) -> Path:
        return workspace_folder(self.owner)

    def model(self, name: str) -> SavedModel | None:
        """By its whole name, or by `mine-N`."""
        return next((m for m in self.models.values() if name in (m.name, m.short_name)), None)

    def upload(self, kind: str) -> Subscription | None:
        """The last upload of this kind that could be read."""
        both = (self.jobs.get(kind), self.jobs.get(kind + BEFORE))
        return next((one for one in both if one and one.job.status == "done"), None)

    def check_model_limit(self, limits: Limits, for_experiment: bool = False) -> None:
        """Experiments' models are counted apart, and a training under way counts as one."""
        count = sum(bool(model.experiment) == for_experiment for model in self.models.values())
        training = self.jobs.get("train")
        if for_experiment and count >= limits.experiment_models:
            raise InputError.of("jobs.too_many_from_experiments", count=count)
        if not for_experiment and count + bool(training and _will_save(training)) >= limits.models:
            raise InputError.of("jobs.too_many_models", count=limits.models)

    @contextmanager
    def receiving(self) -> Iterator[None]:
        """One change to its uploads at a time. Afterwards, what it has replaced is deleted."""
        lock = FileLock(self.folder / "lock", blocking=False, thread_local=False)
        with writing_files():
            try:
                lock.acquire()
            except Timeout:
                raise InputError.of("uploads.busy") from None
        earlier = self.upload_folders()
        try:
            yield
        finally:
            try:
                shutil.rmtree(self.folder / ARRIVING, ignore_errors=True)
                with WORK.reading() as db:
                    for refused in self.upload_folders() - earlier - listed_uploads(db, self.owner):
                        shutil.rmtree(refused, ignore_errors=True)
                    drop_replaced_uploads(db, self.owner)
            finally:
                lock.release()

    def upload_folders(self) -> set[Path]:
        return set(self.folder.glob("upload-*/"))


def listed_uploads(db: Connection, owner: str) -> set[Path]:
    """The folder of each upload that some job names."""
    return {folder for folder, _ in _uses_of_uploads(db, owner)}


def drop_replaced_uploads(db: Connection, owner: str = "") -> None:
    """Delete the uploads that their owner has replaced or deleted, once no training reads them."""
    uses = _uses_of_uploads(db, owner)
    for folder, is_needed in uses:
        if not is_needed and (folder, True) not in uses:
            shutil.rmtree(folder, ignore_errors=True)


def _uses_of_uploads(db: Connection, owner: str) -> set[tuple[Path, bool]]:
    """For each job that names an upload: the upload's folder, and whether the job needs it."""
    query = """SELECT file.value, EXISTS (SELECT 1 FROM subscriptions WHERE job = jobs.id)
                      AND (queue = 'read' OR status IN ('waiting', 'running'))
               FROM jobs, json_each(spec, '$.files') AS file
               WHERE instr(spec, :prefix) AND instr(file.value, :prefix) = 1"""
    rows = db.execute(query, {"prefix": f"workspaces/{owner}"})
    return {((data_folder() / file).parent, bool(is_needed)) for file, is_needed in rows}


def _will_save(training: Subscription) -> bool:
    return not training.models and training.status in ("waiting", "running", "paused")


def read_workspace(db: Connection, owner: str) -> UserWorkspace:
    jobs = {kind: one for kind, one in subscriptions_of(db, owner).items() if not _is_gone(one)}
    return UserWorkspace(owner, jobs, models_of(db, owner))


def _is_gone(subscription: Subscription) -> bool:
    """An index that is out of date may list an upload that its owner has since replaced."""
    job = subscription.job
    return job.queue == "read" and not all(file.exists() for file in job.files)


def is_stale(db: Connection, workspace: UserWorkspace) -> bool:
    return bool(_to_collect(db, workspace) or _superseded(workspace))


def bring_up_to_date(owner: str) -> None:
    """Note that its browser is here, and keep what its jobs have made."""
    with WORK.writing() as db:
        db.execute("UPDATE workspaces SET touched = ? WHERE owner = ?", (time.time(), owner))
        workspace = read_workspace(db, owner)
        for subscription in _to_collect(db, workspace):
            saved_models.collect(db, subscription)
        for kind in (superseded := _superseded(workspace)):
            db.execute("DELETE FROM subscriptions WHERE owner = ? AND kind = ?", (owner, kind))
    if superseded:
        with suppress(InputError), workspace.receiving():  # an upload under way will do it
            pass


def _to_collect(db: Connection, workspace: UserWorkspace) -> list[Subscription]:
    return [
        one
        for one in workspace.jobs.values()
        if (one.kind == "experiment" or one.status not in ("waiting", "running"))
        and saved_models.uncollected(db, one)
    ]


def _superseded(workspace: UserWorkspace) -> list[str]:
    done = (kind for kind, one in workspace.jobs.items() if one.job.status == "done")
    return [kind + BEFORE for kind in done if kind + BEFORE in workspace.jobs]
