"""The index of users' work, and where its files lie.

workspaces/OWNER/   a browser's models, and an upload-ID/ for each upload
jobs/ID/            a job's checkpoint and weights
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection, Row
from typing import Any, Self

from ..storage.data_folder import data_folder
from ..storage.database import Tables

Json = dict[str, Any]

WORK = Tables(
    "work",
    """
    CREATE TABLE workspaces (
        owner TEXT PRIMARY KEY,
        touched REAL NOT NULL,
        models_made INT NOT NULL DEFAULT 0
    );
    CREATE TABLE jobs (
        id TEXT PRIMARY KEY,
        queue TEXT NOT NULL,
        shared_as TEXT,
        spec TEXT NOT NULL,
        cost REAL NOT NULL,
        seconds REAL NOT NULL,
        due REAL NOT NULL,
        not_before REAL NOT NULL DEFAULT 0,
        status TEXT NOT NULL DEFAULT 'waiting',
        frames INT NOT NULL DEFAULT 0,
        facts TEXT NOT NULL DEFAULT '{}',
        problem TEXT NOT NULL DEFAULT '{}',
        deaths INT NOT NULL DEFAULT 0
    );
    CREATE INDEX jobs_by_status ON jobs (status);
    CREATE INDEX jobs_by_sharing ON jobs (shared_as);
    CREATE TABLE job_frames (
        job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
        number INT NOT NULL,
        step INT NOT NULL,
        frame TEXT NOT NULL,
        PRIMARY KEY (job, number)
    );
    CREATE TABLE subscriptions (
        owner TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
        kind TEXT NOT NULL,
        job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
        titles TEXT NOT NULL,
        request TEXT NOT NULL,
        name TEXT NOT NULL DEFAULT '',
        paused INT NOT NULL DEFAULT 0,
        reached INT NOT NULL DEFAULT 1,
        since REAL NOT NULL,
        models TEXT NOT NULL DEFAULT '{}',
        PRIMARY KEY (owner, kind)
    );
    CREATE INDEX subscriptions_by_job ON subscriptions (job);
    CREATE TABLE saved_models (
        owner TEXT NOT NULL REFERENCES workspaces ON DELETE CASCADE,
        number INT NOT NULL,
        tag TEXT NOT NULL,
        titles TEXT NOT NULL,
        name TEXT NOT NULL DEFAULT '',
        experiment TEXT NOT NULL,
        file TEXT NOT NULL,
        step INT,
        earlier_pairs INT NOT NULL,
        PRIMARY KEY (owner, number)
    );
    """,
)

# Of a job in `jobs`: some browser that was seen after :present follows it, and has not paused it.
WANTED = """EXISTS (SELECT 1 FROM subscriptions JOIN workspaces USING (owner)
                    WHERE job = jobs.id AND NOT paused AND touched > :present)"""


def folders_in(part: str) -> list[Path]:
    """In "workspaces" or "jobs", only those that we named: `--data` may hold other things too."""
    folders = (data_folder() / part).glob("*/")
    return [folder for folder in folders if re.fullmatch("[0-9a-f]{32}", folder.name)]


def workspace_folder(owner: str) -> Path:
    return data_folder() / "workspaces" / owner


def job_folder(job: str) -> Path:
    return data_folder() / "jobs" / job


@dataclass(frozen=True)
class Job:
    """A row of `jobs`, as it was when it was read."""

    id: str
    queue: str  # "read" or "train"
    shared_as: str | None  # equal requests share the job that has their key here
    spec: Json  # what the worker is asked to do; its `files` are relative to the data folder
    cost: float  # roughly how many seconds it takes
    seconds: float  # what is left of its time limit
    due: float  # when it was asked for, plus its cost: its place in the queue
    not_before: float  # when to try again, after the disk refused it
    status: str  # "waiting" or "running"; finally "done", "failed" or "late"
    frames: int  # how many it has made
    facts: Json
    problem: dict[str, str]  # why it failed or cannot go on, by language
    deaths: int  # of its workers, since its last new frame

    @classmethod
    def of(cls, row: Row) -> Self:
        parsed = {name: json.loads(row[name]) for name in ("spec", "facts", "problem")}
        return cls(**{name: row[name] for name in cls.__annotations__} | parsed)

    @property
    def is_over(self) -> bool:
        return self.status in ("done", "failed", "late")

    @property
    def folder(self) -> Path:
        return job_folder(self.id)

    @property
    def files(self) -> list[Path]:
        return [data_folder() / file for file in self.spec.get("files", [])]


def frames_of(db: Connection, job: Job, start: int, end: int) -> list[Json]:
    query = """SELECT frame FROM job_frames WHERE job = ? AND number >= ? AND number < ?
               ORDER BY number"""
    return [json.loads(frame) for (frame,) in db.execute(query, (job.id, start, end))]
