"""Each time that a lesson was led, with its polls as they were worded and their votes.

A vote is the place, from 1, of an option in its poll's `options` followed by its `withdrawn` ones.
"""

import json
import secrets
import time
from collections import Counter
from sqlite3 import Row
from typing import TypedDict

from ...page.teaching.plan import LessonPlan, Step
from .edits import Heading, is_same_question, same_options, same_steps
from .tables import TABLES


class Tally(TypedDict):
    poll: str
    question: str  # empty if it is not known any more
    options: list[str]
    counts: list[int]


def of_lesson(lesson: str) -> list[Row]:
    """The one that was led last comes first."""
    with TABLES.reading() as db:
        query = """SELECT id, step, begun, digest FROM sittings WHERE lesson = ?
                   ORDER BY touched DESC, id DESC"""
        return db.execute(query, (lesson,)).fetchall()


def last_of_each() -> dict[str, dict[str, int]]:
    """By lesson, the `id` and `step` of its last sitting."""
    with TABLES.reading() as db:
        query = "SELECT lesson, id, step, max(touched) FROM sittings GROUP BY lesson"
        rows = db.execute(query)
        return {row["lesson"]: {"id": row["id"], "step": max(row["step"], 1)} for row in rows}


def begin(lesson: str, plan: LessonPlan) -> int:
    """Earlier sittings stay, if anyone voted in them."""
    with TABLES.writing() as db:
        catch_up_last(lesson, plan)
        unused = """DELETE FROM sittings WHERE lesson = ? AND NOT EXISTS (
                    SELECT 1 FROM polls p JOIN votes ON poll = p.id WHERE sitting = sittings.id)"""
        db.execute(unused, (lesson,))
        making = """INSERT INTO sittings (lesson, step, begun, touched, digest, outline)
                    VALUES (?, 1, ?, ?, ?, ?) RETURNING id"""
        row = (lesson, time.time(), time.time(), plan.digest, json.dumps(_outline(plan)))
        return db.execute(making, row).fetchall()[0]["id"]


def forget(lesson: str) -> None:
    with TABLES.writing() as db:
        db.execute("DELETE FROM sittings WHERE lesson = ?", (lesson,))


def open_poll(sitting: int, plan: LessonPlan, number: int) -> None:
    """A step's poll takes votes from when the class first reaches it."""
    if (name := plan.polls.get(number)) and not poll_named(sitting, name):
        step = plan.steps[number - 1]
        with TABLES.writing() as db:
            opening = "INSERT INTO polls (sitting, name, question, options) VALUES (?, ?, ?, ?)"
            db.execute(opening, (sitting, name, step.question, json.dumps(step.options)))


def poll_named(sitting: int, name: str) -> Row | None:
    with TABLES.reading() as db:
        query = "SELECT * FROM polls WHERE sitting = ? AND name = ?"
        return db.execute(query, (sitting, name)).fetchone()


def closed_polls(sitting: int) -> frozenset[str]:
    """Those whose answers have been shown."""
    with TABLES.reading() as db:
        rows = db.execute("SELECT name FROM polls WHERE sitting = ? AND closed", (sitting,))
        return frozenset(name for [name] in rows)


def votes(sitting: int, poll: str) -> dict[str, int]:
    """Each browser's option. A vote for an option that was withdrawn is left out."""
    with TABLES.reading() as db:
        query = """SELECT owner, choice FROM polls p JOIN votes ON poll = p.id
                   WHERE sitting = ? AND name = ? AND choice <= json_array_length(options)"""
        return dict(db.execute(query, (sitting, poll)).fetchall())


def counts(sitting: int, poll: str, options: int) -> list[int]:
    found = Counter(votes(sitting, poll).values())
    return [found[choice] for choice in range(1, options + 1)]


def tallies(sitting: int) -> list[Tally]:
    """Of every poll with a vote, also where its question or an option has left the lesson."""
    found = []
    with TABLES.reading() as db:
        for poll in db.execute("SELECT * FROM polls WHERE sitting = ? ORDER BY id", (sitting,)):
            counting = "SELECT choice, count(*) FROM votes WHERE poll = ? GROUP BY choice"
            if given := dict(db.execute(counting, (poll["id"],)).fetchall()):
                words = _every_option(poll) or [str(n) for n in range(1, max(given) + 1)]
                tally = [given.get(choice, 0) for choice in range(1, len(words) + 1)]
                found.append(
                    Tally(poll=poll["name"], question=poll["question"], options=words, counts=tally)
                )
    return found


def catch_up_last(lesson: str, plan: LessonPlan) -> None:
    for last in of_lesson(lesson)[:1]:
        catch_up(last["id"], plan)


def catch_up(sitting: int, plan: LessonPlan) -> None:
    """After an edit, the class stays at its step, and each vote with its question and option."""
    with TABLES.writing() as db:
        row = db.execute("SELECT * FROM sittings WHERE id = ?", (sitting,)).fetchone()
        if not row or row["digest"] == plan.digest:
            return
        new = _outline(plan)
        old = [Heading(*one) for one in json.loads(row["outline"])] or new
        places = same_steps(old, new)
        matched = {
            old[at].poll: to
            for at, to in places.items()
            if old[at].poll
            and new[to].poll
            and is_same_question(old[at].question, new[to].question)
        }
        polls = db.execute("SELECT * FROM polls WHERE sitting = ?", (sitting,)).fetchall()
        taken = {new[matched[poll["name"]]].poll for poll in polls if poll["name"] in matched}
        for poll in polls:
            if (to := matched.get(poll["name"])) is not None:
                _reword(poll, new[to].poll, plan.steps[to])
            elif poll["name"] in taken:  # one of two equal questions was deleted
                db.execute("UPDATE polls SET name = ? WHERE id = ?", (poll["id"], poll["id"]))
        step = max(1, min(places.get(row["step"] - 1, row["step"] - 1) + 1, len(new)))
        noting = """UPDATE sittings SET step = ?, edits = edits + 1, digest = ?, outline = ?
                    WHERE id = ?"""
        db.execute(noting, (step, plan.digest, json.dumps(new), sitting))
        open_poll(sitting, plan, step)
        db.execute(
            "UPDATE room SET revision = ? WHERE sitting = ?", (secrets.token_hex(6), sitting)
        )


def _outline(plan: LessonPlan) -> list[Heading]:
    return [
        Heading(step.digest, step.title, step.question, plan.polls.get(number, ""))
        for number, step in enumerate(plan.steps, 1)
    ]


def _every_option(poll: Row) -> list[str]:
    return json.loads(poll["options"]) + json.loads(poll["withdrawn"])


def _reword(poll: Row, name: str, step: Step) -> None:
    old = _every_option(poll) or step.options
    places, withdrawn = same_options(old, step.options), list[str]()
    with TABLES.writing() as db:
        given = db.execute("SELECT * FROM votes WHERE poll = ?", (poll["id"],)).fetchall()
        for at in sorted({vote["choice"] - 1 for vote in given} - places.keys()):
            places[at] = len(step.options) + len(withdrawn)
            withdrawn.append(old[at])
        moved = [(poll["id"], vote["owner"], places[vote["choice"] - 1] + 1) for vote in given]
        db.executemany("REPLACE INTO votes VALUES (?, ?, ?)", moved)
        words = (name, step.question, json.dumps(step.options), json.dumps(withdrawn))
        wording = "UPDATE polls SET name = ?, question = ?, options = ?, withdrawn = ? WHERE id = ?"
        db.execute(wording, (*words, poll["id"]))
