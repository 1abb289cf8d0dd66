"""A learner's own answers on the Questions page. chapters/questions/record.js is the other side."""

import json
import time
from typing import Any

from starlette.requests import Request

from ...errors import InputError
from ...page.pictures.view import Data
from ..http.routing import owner
from ..storage.database import Tables
from .schedule import due

TABLES = Tables(
    "answers",
    """CREATE TABLE answers (
        owner TEXT, key TEXT, at REAL, value TEXT, due REAL, touched REAL, PRIMARY KEY (owner, key)
    );""",
)
MOST_BYTES = 2_000_000  # of all one learner's answers
_MOST_ITEMS = 5000
_LONGEST_LOG = 100
_LATEST = 1e13  # milliseconds since 1970
_NEWER_WINS = """INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET (at, value, due, touched) = (excluded.at, excluded.value, excluded.due, excluded.touched)
    WHERE excluded.at > at"""


def merge(request: Request, given: Data) -> Data:
    """Keep the browser's items where they are newer, and return all that are kept."""
    who, items = owner(request), given.get("items")
    if not isinstance(items, dict) or len(items) > _MOST_ITEMS:
        raise InputError.of("answers.unreadable")
    rows = [(who, key[:100], *_checked(item), time.time()) for key, item in items.items()]
    with TABLES.writing() if rows else TABLES.reading() as db:
        if rows:
            db.executemany(_NEWER_WINS, rows)
        kept = db.execute("SELECT * FROM answers WHERE owner = ?", (who,)).fetchall()
        if len(kept) > _MOST_ITEMS or sum(len(row["value"]) for row in kept) > MOST_BYTES:
            raise InputError.of("answers.too_many")
    return {
        "items": {
            row["key"]: {"at": row["at"], "value": json.loads(row["value"]), "due": row["due"]}
            for row in kept
        }
    }


def _checked(item: Any) -> tuple[float, str, float | None]:
    """An item's time, its value as JSON, and when it is due."""
    try:
        value = item["value"]
        log = [(_time(at), bool(right)) for at, right in (value or {}).get("log", ())]
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
        return _time(item["at"]), text, due(log[-_LONGEST_LOG:])
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError.of("answers.unreadable") from None


def _time(given: float) -> float:
    if not 0 <= given <= _LATEST:
        raise ValueError(given)
    return given
