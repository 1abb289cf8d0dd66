"""One browser's view of a job that others may share. Pausing it freezes only this view."""

import json
import time
from dataclasses import dataclass
from sqlite3 import Connection

from .tables import Job
from .weights import saved_steps

_PACE = 0.2  # seconds a frame, while a latecomer catches up


@dataclass(frozen=True)
class Subscription:
    """A row of `subscriptions`, as it was when it was read."""

    owner: str
    kind: str
    job: Job
    titles: list[dict[str, str]]  # by language, for each model that the job may save
    request: dict[str, str]  # what was asked for, so that the page can show it
    name: str  # that its owner gave it
    paused: bool
    shown: int  # how many frames it has reached. Joining a finished run replays that run.
    models: dict[str, list[int]]  # by the index of its title: a saved model's number, and its step

    @property
    def is_behind(self) -> bool:
        return self.shown < self.job.frames

    @property
    def status(self) -> str:
        if self.paused and (self.is_behind or not self.job.is_over):
            return "paused"
        return "running" if self.is_behind else self.job.status

    def steps_saved(self, db: Connection, index: int) -> list[int]:
        """The steps whose weights the job has, as far as this browser has watched it."""
        steps = saved_steps(self.job.folder, index)
        if self.kind == "experiment" or not self.job.shared_as or self._has_seen_the_end:
            return steps
        query = "SELECT step FROM job_frames WHERE job = ? AND number = ?"
        [reached] = db.execute(query, (self.job.id, self.shown - 1)).fetchone() or [-1]
        return [step for step in steps if step <= reached]

    @property
    def _has_seen_the_end(self) -> bool:
        return self.job.is_over and not self.is_behind


def subscriptions_of(db: Connection, owner: str) -> dict[str, Subscription]:
    """By kind, such as "train", "experiment" or "read"."""
    query = "SELECT * FROM subscriptions JOIN jobs ON job = id WHERE owner = ?"
    found = {}
    for row in db.execute(query, (owner,)).fetchall():
        job, shown = Job.of(row), row["reached"]
        if not job.shared_as:
            shown = job.frames
        elif not row["paused"]:
            pace = min(_PACE, 10 / max(1, job.frames))
            shown += int(max(0, time.time() - row["since"]) / pace)
        found[row["kind"]] = Subscription(
            owner,
            row["kind"],
            job,
            json.loads(row["titles"]),
            json.loads(row["request"]),
            row["name"],
            bool(row["paused"]),
            min(shown, job.frames),
            json.loads(row["models"]),
        )
    return found


def set_paused(db: Connection, subscription: Subscription, paused: bool, seen: int) -> None:
    """A shared training stops at the last frame `seen` whose weights are kept."""
    job, reached = subscription.job, min(subscription.shown, seen or subscription.shown)
    if paused and job.shared_as and subscription.kind != "experiment":
        saved = set(saved_steps(job.folder, 0))
        query = "SELECT number, step FROM job_frames WHERE job = ? AND number < ?"
        frames = db.execute(query, (job.id, reached))
        reached = max((number + 1 for number, step in frames if step in saved), default=reached)
    db.execute(
        "UPDATE subscriptions SET paused = ?, reached = ?, since = ? WHERE owner = ? AND kind = ?",
        (paused, max(1, reached), time.time(), subscription.owner, subscription.kind),
    )
