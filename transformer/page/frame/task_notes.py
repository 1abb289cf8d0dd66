"""What a learner should be told about an input to a `reverse` or `sort` model."""

import re

from ...messages import Message
from ...runs.card import Card
from ...training.settings import TOY
from ..pictures.view import Data

_FEWEST = 3


def about_digits(card: Card, text: str, lang: str) -> list[Data]:
    if card.task not in ("reverse", "sort"):
        return []
    notes: list[Data] = []
    digits, most = re.findall(r"\d", text), card.most_digits or _most_in_command(card.command)
    if not card.most_digits and re.search(r"\d\d", text):
        said, action = (Message(key).worded(lang) for key in ("tasks.spaces", "tasks.add_spaces"))
        notes.append({"text": said, "action": action, "changes": {"text": " ".join(digits)}})
    if not _FEWEST <= len(digits) <= most:
        length = Message("tasks.length", fewest=_FEWEST, most=most, count=len(digits))
        notes.append({"text": length.worded(lang)})
    return notes


def _most_in_command(command: str) -> int:
    """For a file that was saved before cards had `most_digits`."""
    given = re.search(r"--set longest=(\d\d?)\b", command)
    return int(given[1]) if given else TOY.longest
