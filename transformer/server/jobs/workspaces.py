"""Every browser's workspace, and the jobs that they wait for. All of it is in the data folder."""

import json
import time
import uuid
from contextlib import suppress
from sqlite3 import Connection

from ...errors import InputError
from ...page.limits import Limits
from ..storage.data_folder import DiskError, data_folder, keep_days, writing_files
from . import saved_models
from .job_queue import JobQueue
from .orders import Order
from .space import bytes_in, clear_out
from .subscription import set_paused, subscriptions_of
from .tables import WORK, Job, job_folder
from .workspace import BEFORE, UserWorkspace, bring_up_to_date, is_stale, read_workspace

_READING_SECONDS = 120
_RECOUNT = 60  # seconds for which a count of the disk's bytes is trusted


class Workspaces:
    def __init__(self, limits: Limits) -> None:
        self.limits, away = limits, limits.away_seconds
        self.trainers = JobQueue("train", limits.workers, 12, away, "--warm")
        self.readers = JobQueue("read", 1, 0.3, away)
        self._used, self._counted = 0, 0.0

    def find(self, owner: str) -> UserWorkspace | None:
        """A browser's workspace, brought up to date, if it has one. Usually this only reads."""
        with WORK.reading() as db:
            row = db.execute("SELECT touched FROM workspaces WHERE owner = ?", (owner,)).fetchone()
            if not row:
                return None
            workspace = read_workspace(db, owner)
            is_recent = time.time() - row["touched"] < self.limits.away_seconds / 10
            if is_recent and not is_stale(db, workspace):
                return workspace
        try:
            bring_up_to_date(owner)
        except DiskError as error:
            workspace.trouble = error
            return workspace
        with WORK.reading() as db:
            return read_workspace(db, owner)

    def of(self, owner: str) -> UserWorkspace:
        if workspace := self.find(owner):
            return workspace
        with WORK.writing() as db:
            [count] = db.execute("SELECT count(*) FROM workspaces").fetchone()
            if count >= self.limits.workspaces:
                raise InputError.of("jobs.server_full")
            db.execute("INSERT OR IGNORE INTO workspaces VALUES (?, ?, 0)", (owner, time.time()))
            return read_workspace(db, owner)

    def check_disk(self, more: int = 0) -> None:
        most = self.limits.disk_megabytes * 1e6
        if time.time() - self._counted > _RECOUNT or self._used + more > most:
            ours = (data_folder() / part for part in ("workspaces", "jobs"))
            self._used, self._counted = sum(map(bytes_in, ours)), time.time()
        if self._used + more > most:
            raise InputError.of("jobs.disk_full", megabytes=self.limits.disk_megabytes)
        self._used += more

    def start(self, owner: str, order: Order) -> None:
        """It replaces the browser's job of that kind, whose weights are kept."""
        self.check_disk()
        with WORK.writing() as db:
            workspace, name = read_workspace(db, owner), ""
            last = workspace.jobs.get(order.kind)
            if order.titles:
                workspace.check_model_limit(self.limits, order.kind == "experiment")
            elif last and last.job.spec["files"] == order.spec["files"]:  # other columns
                name = last.name
            job = self._job_for(db, order)
            if last and not order.titles and last.job.status == "done":
                self._change_kind(db, owner, order.kind, order.kind + BEFORE)
            self._unsubscribe(db, owner, order.kind)
            wording = (json.dumps(order.titles), json.dumps(order.request), name)
            db.execute(
                """INSERT INTO subscriptions (owner, kind, job, titles, request, name, since)
                   VALUES (?, ?, ?, ?, ?, ?, ?)""",
                (owner, order.kind, job, *wording, time.time()),
            )
        self._queue(order.queue).wake()

    def pause(self, owner: str, kind: str, paused: bool, seen: int = 0) -> None:
        """The job itself stops only when nobody is watching it."""
        with WORK.writing() as db:
            if not (subscription := subscriptions_of(db, owner).get(kind)):
                return
            if not paused and subscription.job.status == "waiting":
                self._check_queue(db, subscription.job.queue)
            set_paused(db, subscription, paused, seen)
        self.queue_of(subscription.job).wake()

    def leave(self, owner: str, kind: str) -> None:
        """Leaving an upload that could not be read goes back to the one before it."""
        with WORK.writing() as db:
            self._unsubscribe(db, owner, kind)
            self._change_kind(db, owner, kind + BEFORE, kind)
        self.trainers.wake()
        self.readers.wake()

    def watchers(self, db: Connection, job: Job) -> int:
        query = """SELECT count(*) FROM subscriptions JOIN workspaces USING (owner)
                   WHERE job = ? AND touched > ?"""
        present = time.time() - self.limits.away_seconds
        return max(1, int(db.execute(query, (job.id, present)).fetchone()[0]))

    def ahead_of(self, db: Connection, job: Job) -> int:
        if job.status != "waiting":
            return 0
        queued = [other.id for other, _ in self.queue_of(job).open_jobs(db)]
        return queued.index(job.id) if job.id in queued else 0

    def queue_of(self, job: Job) -> JobQueue:
        return self._queue(job.queue)

    def tidy(self) -> None:
        """Delete what has outlived its term, and workspaces that were left empty."""
        with suppress(DiskError):
            clear_out(time.time() - keep_days() * 86_400)
            with WORK.writing() as db:
                db.execute(
                    """DELETE FROM workspaces WHERE touched < ? AND owner NOT IN
                       (SELECT owner FROM subscriptions UNION SELECT owner FROM saved_models)""",
                    (time.time() - 86_400,),
                )

    def close(self) -> None:
        self.trainers.close()
        self.readers.close()

    def _queue(self, name: str) -> JobQueue:
        return self.readers if name == "read" else self.trainers

    def _check_queue(self, db: Connection, name: str) -> None:
        waiting = sum(job.status == "waiting" for job, _ in self._queue(name).open_jobs(db))
        if waiting >= self.limits.queue:
            raise InputError.of("jobs.queue_full", count=self.limits.queue)

    def _job_for(self, db: Connection, order: Order) -> str:
        same = "SELECT id FROM jobs WHERE shared_as = ? AND status NOT IN ('failed', 'late')"
        if row := db.execute(same, (order.key,)).fetchone():
            return str(row["id"])
        self._check_queue(db, order.queue)
        with writing_files():
            job_folder(job := uuid.uuid4().hex).mkdir(parents=True)
        seconds = _READING_SECONDS if order.queue == "read" else 60 * self.limits.minutes
        cost = min(order.cost, seconds)
        db.execute(
            """INSERT INTO jobs (id, queue, shared_as, spec, cost, seconds, due)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            (
                job,
                order.queue,
                order.key,
                json.dumps(order.spec),
                cost,
                seconds,
                time.time() + cost,
            ),
        )
        return job

    def _unsubscribe(self, db: Connection, owner: str, kind: str) -> None:
        if not (subscription := subscriptions_of(db, owner).get(kind)):
            return
        if any(saved_models.uncollected(db, subscription).values()):  # step 0 has learned nothing
            saved_models.collect(db, subscription)
        db.execute("DELETE FROM subscriptions WHERE owner = ? AND kind = ?", (owner, kind))

    def _change_kind(self, db: Connection, owner: str, old: str, new: str) -> None:
        update = "UPDATE OR REPLACE subscriptions SET kind = ? WHERE owner = ? AND kind = ?"
        db.execute(update, (new, owner, old))
