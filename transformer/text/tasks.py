"""Toy tasks, whose pairs are generated and whose answers anyone can check."""

import random
import zlib
from collections.abc import Iterator
from datetime import date
from itertools import islice

from .corpus import Pair

TASKS = ("reverse", "sort", "dates")
_TRAINING, _HELD_OUT = 5000, 200
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)


def training(task: str, longest: int = 12) -> list[Pair]:
    return list(islice(_pairs(task, False, 3, longest), _TRAINING))


def held_out(task: str, shortest: int = 3, longest: int = 12, count: int = _HELD_OUT) -> list[Pair]:
    """Inputs that no training set holds, whatever its size: a checksum decides who gets each."""
    return list(islice(_pairs(task, True, shortest, longest), count))


def _pairs(task: str, held: bool, shortest: int, longest: int) -> Iterator[Pair]:
    dice = random.Random(f"{task} {held}")
    while True:
        if task == "dates":
            source, target = _date(dice)
            identity = target  # so that no day is seen in one spelling and tested in another
        else:
            digits = dice.choices("0123456789", k=dice.randint(shortest, longest))
            source = identity = " ".join(digits)
            target = " ".join(sorted(digits) if task == "sort" else digits[::-1])
        if (zlib.crc32(identity.encode()) % 10 == 0) == held:
            yield source, target


def _date(dice: random.Random) -> Pair:
    first, last = dice.choice([(1900, 2099), (1000, 2999)])
    span = date(first, 1, 1).toordinal(), date(last, 12, 31).toordinal()
    when = date.fromordinal(dice.randint(*span))
    year, month, day = when.year, _MONTHS[when.month - 1], when.day
    ending = "th" if 4 <= day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    english = [f"{month} {day}, {year}", f"{month[:3]} {day}, {year}", f"{day} {month} {year}"]
    spellings = [*english, f"{month} {day}{ending}, {year}", f"{year}年{when.month}月{day}日"]
    return dice.choices(spellings, (3, 1, 1, 1, 4))[0], when.isoformat()
