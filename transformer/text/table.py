"""What every form of corpus file is read into, and the limits and refusals that they share."""

from dataclasses import dataclass

from ..errors import InputError

MAX_BYTES = 100_000_000
MAX_PAIRS = 1_000_000
MAX_ROWS = MAX_PAIRS + 1000  # room for titles and skipped rows, which are known only later
MAX_COLUMNS = 200

Remark = tuple[str, str]  # English, Chinese
Row = tuple[int, list[str]]  # the number of the line where it starts, and its cells


@dataclass
class Table:
    name: str
    rows: list[Row]  # of any lengths; none is empty
    remarks: list[Remark]
    header: list[str] | None = None  # where the format itself names the columns
    separator: str = ""  # only one that sentences can hold too, such as a comma
    limit: int = MAX_COLUMNS  # a cell after these only shows that its row went on


def column_limit(rows: int) -> int:
    """Short rows are padded, so a long file gets fewer columns."""
    return min(MAX_COLUMNS, 20_000_000 // max(1, rows))


def too_big(name: str) -> InputError:
    return InputError(
        f"{name} holds more than {MAX_BYTES // 10**6} MB once unpacked. Use a part of it.",
        f"{name} 的内容（按解压后计）超过了 {MAX_BYTES // 10**6} MB，请只取其中一部分。",
    )


def too_long(name: str) -> InputError:
    return InputError(
        f"{name} has too many lines: the limit is {MAX_PAIRS:,} pairs. Use a part of it.",
        f"{name} 的行数太多，最多只能读取 {MAX_PAIRS:,} 个句对，请只取其中一部分。",
    )


def no_pairs(name: str) -> InputError:
    return InputError(
        f"{name} has no sentence pairs. Each line needs a sentence, a tab and its "
        "translation, such as: 你好。<TAB>Hello.",
        f"{name} 中没有句对。每行应为原文、制表符、译文，例如：你好。<TAB>Hello.",
    )
