"""The sitting that is under way, and voting in it. It is all in the database, for every server."""

import json
import secrets
import time
from dataclasses import dataclass

from ...errors import InputError
from ...page.teaching.plan import LessonPlan
from . import sittings
from .tables import TABLES

IDLE_HOURS = 4  # after which a lesson that nobody ended is over
MOST_VOTES = 5000  # in one poll


@dataclass(frozen=True)
class Room:
    sitting: int
    lesson: str
    step: int
    digest: str  # of the lesson, as the sitting knows it
    edits: int  # how often the lesson has changed since the sitting began
    revealed: bool  # the projector shows this step's answer
    leader: str  # which of the teacher's tabs moves the class
    revision: str
    closed: frozenset[str]  # the polls whose answers have been shown


def now() -> Room | None:
    with TABLES.reading() as db:
        query = """SELECT sitting, lesson, step, digest, edits, revealed, leader, revision
                   FROM room JOIN sittings ON id = sitting WHERE touched > ?"""
        if not (row := db.execute(query, (time.time() - IDLE_HOURS * 3600,)).fetchone()):
            return None
        return Room(**row, closed=sittings.closed_polls(row["sitting"]))


def lead(sitting: int, plan: LessonPlan, step: int, revealed: bool, leader: str) -> None:
    """Put the class at this step. To reveal its answer closes its poll."""
    poll = plan.polls.get(step, "")
    with TABLES.writing() as db:
        db.execute("DELETE FROM room")
        row = (sitting, bool(poll and revealed), leader, secrets.token_hex(6))
        db.execute("INSERT INTO room VALUES (?, ?, ?, ?)", row)
        moving = "UPDATE sittings SET step = ?, touched = ? WHERE id = ?"
        db.execute(moving, (step, time.time(), sitting))
        sittings.open_poll(sitting, plan, step)
        closing = "UPDATE polls SET closed = closed OR ? WHERE sitting = ? AND name = ?"
        db.execute(closing, (revealed, sitting, poll))


def end() -> None:
    """The sitting stays, and can be resumed."""
    with TABLES.writing() as db:
        db.execute("DELETE FROM room")


def ask_again(poll: str) -> None:
    with TABLES.writing() as db:
        if (room := now()) and (found := sittings.poll_named(room.sitting, poll)):
            db.execute("DELETE FROM votes WHERE poll = ?", (found["id"],))
            db.execute("UPDATE polls SET closed = 0, withdrawn = '[]' WHERE id = ?", (found["id"],))
            db.execute("UPDATE room SET revealed = 0, revision = ?", (secrets.token_hex(6),))


def vote(sitting: int, poll: str, owner: str, choice: int) -> None:
    """A second vote replaces the first. A poll's name changes with its words, so a vote that was
    cast before an edit cannot count for another option."""
    with TABLES.writing() as db:
        if not (room := now()) or room.sitting != sitting:
            raise InputError.of("lesson.poll_closed")
        if not (found := sittings.poll_named(sitting, poll)):
            raise InputError.of("lesson.poll_changed")
        given = sittings.votes(sitting, poll)
        if given.get(owner) == choice:  # it was sent again because our answer was lost
            return
        if found["closed"] or len(given) >= MOST_VOTES:
            raise InputError.of("lesson.poll_closed")
        if not 1 <= choice <= len(json.loads(found["options"])):
            raise InputError.of("requests.not_offered", name="choice")
        db.execute("REPLACE INTO votes VALUES (?, ?, ?)", (found["id"], owner, choice))
