"""What every form of corpus file is read into, and the limits and refusals that they share."""

from dataclasses import dataclass
from typing import Any, TypeVar

from ...errors import InputError
from ...messages import ENGLISH, Message

MAX_BYTES = 100_000_000
MAX_PAIRS = 1_000_000
MAX_ROWS = MAX_PAIRS + 1000  # it allows for titles and skipped rows, which are known only later
MAX_COLUMNS = 200
MAX_CELLS = 20_000_000

Row = tuple[int, list[str]]  # the number of its line or record, and its cells
_T = TypeVar("_T")


class Remark(tuple[str, str]):
    """How a file was read. Programs index it as (English, Chinese); `worded` has any language."""

    message: Message

    @classmethod
    def of(cls, key: str, /, **values: Any) -> "Remark":
        message = Message(key, **values)
        remark = cls((message.worded(ENGLISH), message.worded("zh")))
        remark.message = message
        return remark

    def worded(self, language: str) -> str:
        return self.message.worded(language)


@dataclass
class Table:
    name: str
    rows: list[Row]  # of any lengths; none is empty
    remarks: list[Remark]
    header: list[str] | None = None  # where the format itself names the columns
    separator: str = ""  # only one that sentences can hold too, such as a comma
    limit: int = MAX_COLUMNS  # a cell after these only shows that its row went on


def cell(cells: list[str], index: int) -> str:
    """Joined files hold U+FEFF at each joint, and DOS ends a file with Ctrl-Z."""
    return cells[index].strip("\ufeff\x1a").strip() if index < len(cells) else ""


def filled(cells: list[str]) -> list[str]:
    return [text for text in map(str.strip, cells) if text]


def spread(items: list[_T]) -> list[_T]:
    """The first few, and a few hundred from all over."""
    return items[:20] + items[20 :: 1 + len(items) // 400]


def mostly(votes: list[bool], share: float = 0.5) -> bool:
    return sum(votes) > share * len(votes)


def too_big(name: str) -> InputError:
    return InputError.of("corpus.too_big", name=name, megabytes=MAX_BYTES // 10**6)


def too_long(name: str) -> InputError:
    return InputError.of("corpus.too_long", name=name, limit=MAX_PAIRS)


def no_pairs(name: str) -> InputError:
    return InputError.of("corpus.no_pairs", name=name)


def damaged(name: str) -> InputError:
    return InputError.of("corpus.damaged", name=name)
