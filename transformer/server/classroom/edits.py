"""Which steps, questions and options of an edited lesson are the ones that it had before.

A lesson's file gives them no names, so they are recognised by their words.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from operator import eq
from typing import NamedTuple, TypeVar

from ...text.pinyin import pinyin

Item = TypeVar("Item")
_ALIKE = 0.6  # of a question and its rewording, as difflib measures it


class Heading(NamedTuple):
    """What a sitting remembers of a step."""

    digest: str
    title: str
    question: str
    poll: str


def same_steps(old: Sequence[Heading], new: Sequence[Heading]) -> dict[int, int]:
    """From old places to new ones, from 0. A step that was deleted has none."""
    found = _paired(
        old,
        new,
        lambda a, b: a.digest == b.digest,
        lambda a, b: (a.title, a.question) == (b.title, b.question),
        lambda a, b: bool(a.question) and a.question == b.question,
        lambda a, b: a.title == b.title,
    )
    left = [at for at in range(len(old)) if at not in found]
    free = sorted({*range(len(new))} - {*found.values()})
    return found | dict(zip(left, free, strict=True)) if len(left) == len(free) else found


def is_same_question(old: str, new: str) -> bool:
    """Reworded, perhaps, but not replaced by another."""
    alike = SequenceMatcher(None, old.casefold(), new.casefold(), autojunk=len(old) > 500)
    return alike.ratio() >= _ALIKE or _differs_by_typos(old, new)


def same_options(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Only the spelling may differ, since "the encoder" and "the decoder" are much alike."""
    return _paired(old, new, eq, _differs_by_typos)


def _paired(
    old: Sequence[Item], new: Sequence[Item], *tests: Callable[[Item, Item], bool]
) -> dict[int, int]:
    """Each test pairs what the stricter ones before it have left."""
    found: dict[int, int] = {}
    free = dict(enumerate(new))
    for is_same in tests:
        for at, item in enumerate(old):
            places = (to for to, other in free.items() if is_same(item, other))
            if at not in found and (place := next(places, None)) is not None:
                found[at] = place
                del free[place]
    return found


def _differs_by_typos(old: str, new: str) -> bool:
    before, after = _words(old), _words(new)
    if "".join(before) == "".join(after):
        return True
    return all(a == b or _is_one_slip(a, b) for a, b in zip_longest(before, after, fillvalue=""))


def _words(text: str) -> list[str]:
    """Chinese becomes its sounds, since its typos are other characters that sound the same."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    spoken = "".join(f" <{s}> " if s else c for c, s in zip(plain, pinyin((*plain,)), strict=True))
    return re.findall(r"<\w+>|\d+(?:[.,]\d+)*|[^\W\d]+|[^\s.,;:!?'’\"“”。、]", spoken)


def _is_one_slip(a: str, b: str) -> bool:
    """One letter added, dropped or changed, or two swapped, in a word that is not very short."""
    if not (a.isalpha() and b.isalpha() and max(len(a), len(b)) >= 3):
        return False
    at = next(at for at, (x, y) in enumerate(zip_longest(a, b)) if x != y)
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b
