"""One stretch of a job on one worker, with all that the worker reports written to the index."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from sqlite3 import Connection
from threading import Event, Timer

from ...messages import Message
from ...system.child_process import ChildProcess
from ..storage.data_folder import DiskError
from .tables import WORK, Job, Json

_GRACE = 15  # seconds that a worker has to stop by itself
_RETRY = 5  # seconds until a job that the disk refused is tried again
_MOST_DEATHS = 3  # in a row with no progress, after which the job itself is taken for the cause


class Attempt:
    def __init__(self, job: Job, worker: ChildProcess, closing: Event) -> None:
        self.job, self.worker, self._closing = job, worker, closing
        self.began = self._charged = time.monotonic()
        self.trouble: DiskError | None = None  # why the index cannot be written just now
        self._seconds, self._facts, self._deaths = job.seconds, dict(job.facts), job.deaths
        self._timers: list[Timer] = []
        self._stopped = False
        paths = {"folder": str(job.folder), "files": [*map(str, job.files)]}
        worker.tell(json.dumps(job.spec | paths | {"shared": bool(job.shared_as)}))
        self._stop_after(job.seconds)

    def stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            self._stop_after(0)

    def follow(self) -> bool:
        """Returns when the job has stopped, and says whether the worker is still alive."""
        ending = None
        for line in self.worker.lines():
            event = json.loads(line, parse_constant=lambda _: None)
            if "status" in event:
                ending = event
                break
            self._record(self._advance, event)
        self._stopped = True
        self.cancel_timers()
        self._charge()
        if ending and ending["status"] == "paused":
            self._facts.pop("interrupted", None)
        self._record(self._end, ending or self._death())
        return bool(ending)

    def cancel_timers(self) -> None:
        for timer in self._timers:
            timer.cancel()

    def _stop_after(self, seconds: float) -> None:
        """Ask it to stop, and kill it if it does not."""
        for timer in (
            Timer(seconds, self.worker.tell, ["stop"]),
            Timer(seconds + _GRACE, self.worker.process.kill),
        ):
            timer.daemon = True
            self._timers.append(timer)
            timer.start()

    def _charge(self) -> None:
        self._seconds -= (now := time.monotonic()) - self._charged
        self._charged = now

    def _record(self, write: Callable[[Connection, Json], None], event: Json) -> None:
        """If the disk refuses, wait until it no longer does. That time is not the job's."""
        self._charge()
        self._facts |= event.get("facts", {})
        while not self._closing.is_set():
            try:
                with WORK.writing() as db:
                    progress = (self._seconds, json.dumps(self._facts), self.job.id)
                    update = "UPDATE jobs SET seconds = ?, facts = ? WHERE id = ?"
                    if db.execute(update, progress).rowcount:  # or the host has cleared it
                        write(db, event)
                break
            except DiskError as error:
                self.trouble = error
                self._closing.wait(1)
                self._charged = time.monotonic()
        self.trouble = None

    def _advance(self, db: Connection, event: Json) -> None:
        if not (frame := event.get("frame")):
            return
        newest = "SELECT number, step FROM job_frames WHERE job = ? ORDER BY number DESC"
        number, last = db.execute(f"{newest} LIMIT 1", (self.job.id,)).fetchone() or (-1, -1)
        if (step := frame.get("step", 0)) > last:  # a resumed job repeats some
            row = (self.job.id, number + 1, step, json.dumps(frame, ensure_ascii=False))
            db.execute("INSERT INTO job_frames VALUES (?, ?, ?, ?)", row)
            update = "UPDATE jobs SET frames = ?, problem = '{}', deaths = 0 WHERE id = ?"
            db.execute(update, (number + 2, self.job.id))
            self._deaths = 0

    def _death(self) -> Json:
        if len(self._timers) > 2 or self._seconds <= 0:  # we killed it
            return {"status": "paused"}
        self._deaths += 1
        if self._deaths < _MOST_DEATHS:
            return {"status": "paused", "facts": {"interrupted": True}}
        # The system ends a process by a signal when memory runs out. A status is the process's own.
        self.worker.close()
        code = self.worker.process.returncode
        problem = Message("jobs.exited", code=code) if code > 0 else Message("jobs.died")
        return {"status": "failed", "problem": problem.in_each_language()}

    def _end(self, db: Connection, ending: Json) -> None:
        """A worker's "paused" and "blocked" both leave the job waiting for a browser to want it."""
        status = ending["status"]
        not_before = time.time() + _RETRY if status == "blocked" else 0
        if status in ("paused", "blocked"):
            status = "late" if self._seconds <= 0 else "waiting"
        db.execute(
            "UPDATE jobs SET status = ?, problem = ?, not_before = ?, deaths = ? WHERE id = ?",
            (status, json.dumps(ending.get("problem", {})), not_before, self._deaths, self.job.id),
        )
        if status != "waiting":
            with suppress(OSError):
                for file in self.job.folder.glob("checkpoint*"):
                    file.unlink()
