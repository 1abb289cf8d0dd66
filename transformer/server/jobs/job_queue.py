"""This server's worker processes, which take the jobs that wait in the index.

A ready-made pool returns one result a task. These jobs stream frames, pause on request, and outlive
the server. Whoever runs a job holds a lock on a file in its folder, which a killed server loses: so
any server that shares the data folder can tell that the job is free to be taken again.
"""

import time
from sqlite3 import Connection
from threading import Event, Lock, Thread

from filelock import FileLock, Timeout

from ...errors import InputError
from ...system.child_process import ChildProcess
from ..storage.data_folder import DiskError, writing_files
from .attempt import Attempt
from .tables import WANTED, WORK, Job

_IDLE = 120  # seconds after which an idle worker gives its memory back
_EXTRA = 2  # workers, for jobs that overtake
_SHORTER = 3  # a job overtakes those that take this many times as long


class JobQueue:
    def __init__(self, name: str, size: int, quick: float, away: float, *flags: str) -> None:
        """One worker is always kept for jobs that take at most `quick` seconds.

        A job runs only while some browser that wants it was seen in the last `away` seconds.
        """
        self.name, self.size, self.quick, self.away, self._flags = name, size, quick, away, flags
        self._lock, self._woken, self._closing = Lock(), Event(), Event()
        self._running: dict[str, Attempt] = {}
        self._idle: list[ChildProcess] = []
        self._needed = 0.0  # when a worker was last in use
        self._trouble: InputError | None = None
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Look at the index now. Another server's changes are seen within a second."""
        self._woken.set()

    def warm(self) -> None:
        """Start a worker ahead of its first job, since importing torch takes seconds."""
        with self._lock:
            self._needed = time.monotonic()
            if not self._idle and self._may_start(self.quick):
                self._idle.append(self._new_worker())

    def trouble(self, job: Job) -> InputError | None:
        """Why this job is not getting on, when the index itself cannot say."""
        attempt = self._running.get(job.id)
        return attempt.trouble if attempt else None if job.is_over else self._trouble

    def open_jobs(self, db: Connection) -> list[tuple[Job, bool]]:
        """Those that run or are wanted, in their order; and whether each is wanted."""
        query = f"""SELECT *, {WANTED} AS wanted FROM jobs
                    WHERE status IN ('running', 'waiting') AND queue = :name
                    AND (wanted OR status = 'running') ORDER BY status, due"""
        rows = db.execute(query, {"name": self.name, "present": time.time() - self.away})
        return [(Job.of(row), bool(row["wanted"])) for row in rows]

    def close(self) -> None:
        """Its jobs go on from their checkpoints when a server next runs."""
        self._closing.set()
        self.wake()
        self._thread.join()
        with self._lock:
            for worker in (*self._idle, *(attempt.worker for attempt in self._running.values())):
                worker.process.kill()

    def _serve(self) -> None:
        while not self._closing.is_set():
            self._woken.clear()
            try:
                with self._lock, writing_files():
                    self._look()
                self._trouble = None
            except DiskError as error:
                self._trouble = error
            self._woken.wait(1)

    def _look(self) -> None:
        with WORK.reading() as db:
            jobs = self.open_jobs(db)
        for unwanted in self._running.keys() - {job.id for job, wanted in jobs if wanted}:
            self._running[unwanted].stop()
        for job, _ in jobs:
            if job.id in self._running:
                continue
            if job.status == "running":
                self._rescue(job)
            elif job.not_before <= time.time() and self._may_start(job.cost):
                self._start(job)
        if self._idle and time.monotonic() - self._needed > _IDLE:
            self._idle.pop().close()

    def _may_start(self, cost: float) -> bool:
        """With all workers busy, a job may take an extra one if it is much shorter than theirs."""
        now, beyond = time.monotonic(), len(self._running) - self.size
        if beyond < 0:
            return True
        shortest = min(max(one.job.cost, now - one.began) for one in self._running.values())
        is_free = beyond < (_EXTRA if cost <= self.quick else _EXTRA - 1)
        return is_free and cost * _SHORTER <= shortest

    def _rescue(self, job: Job) -> None:
        if lock := _locked(job):
            try:
                with WORK.writing() as db:
                    db.execute(
                        """UPDATE jobs SET status = 'waiting',
                           facts = json_set(facts, '$.interrupted', json('true'))
                           WHERE id = ? AND status = 'running'""",
                        (job.id,),
                    )
            finally:
                lock.release()
            self.wake()

    def _start(self, job: Job) -> None:
        if not (lock := _locked(job)):
            return
        try:
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().close()
            self._idle = self._idle or [self._new_worker()]
            with WORK.writing() as db:
                take = "UPDATE jobs SET status = 'running' WHERE id = ? AND status = 'waiting'"
                is_ours = db.execute(take, (job.id,)).rowcount
                row = db.execute("SELECT * FROM jobs WHERE id = ?", (job.id,)).fetchone()
            if is_ours:
                self._running[job.id] = Attempt(Job.of(row), self._idle.pop(), self._closing)
                Thread(target=self._follow, args=[self._running[job.id], lock], daemon=True).start()
        finally:
            if job.id not in self._running:
                lock.release()

    def _follow(self, attempt: Attempt, lock: FileLock) -> None:
        is_alive = False
        try:
            is_alive = attempt.follow()
        finally:
            with self._lock:
                attempt.cancel_timers()
                del self._running[attempt.job.id]
                self._needed = time.monotonic()
                if is_alive and len(self._idle) < self.size + 1:
                    self._idle.append(attempt.worker)
                else:
                    attempt.worker.close()
                lock.release()
            self.wake()

    def _new_worker(self) -> ChildProcess:
        try:
            return ChildProcess("-m", f"{__package__}.worker", *self._flags)
        except OSError as error:
            raise DiskError.of("jobs.no_worker", cause=error.strerror) from None


def _locked(job: Job) -> FileLock | None:
    lock = FileLock(job.folder / "lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        return None
    return lock
