"""Which row of a table is its header, and which two columns are the sentences."""

import re
from collections import Counter
from enum import IntEnum

from ..errors import InputError
from .cleaning import has_chinese
from .delimited import ends_sentence, is_prose, spread
from .headings import LANGUAGES, is_header, meanings
from .table import Row, Table, no_pairs

_CREDIT = re.compile(r"CC[- ]BY|https?://\S+$")
_CODE = re.compile(r"[A-Za-z_#-]*\d[\w:./-]*", re.ASCII)  # s12, 2024-01-31, 0.95
_IDENTIFIER = re.compile(r"[A-Za-z]+(?:_\w+|\d)", re.ASCII)
_SAME_IN_CHINESE = re.compile(r"[^a-z]*|none|null|nan|true|false|None|NaN|Null|True|False")


class _Kind(IntEnum):
    """What a column holds, from the least like sentences to the most."""

    EMPTY = 0
    ASIDE = 1  # row numbers, language codes, credits
    CODES = 2
    SPARSE = 3  # mostly empty, or a few values over and over
    TEXT = 4
    HEADED = 5  # as source or target
    LANGUAGE = 6


def cell(cells: list[str], index: int) -> str:
    return cells[index].strip() if index < len(cells) else ""


def take_header(table: Table) -> list[str]:
    """Remove the header, and any title above it, from the rows. [] if there is none."""
    if table.header is not None:
        return table.header
    if table.separator and len(table.rows) > 1:  # a title with a comma is not two cells
        (_, top), (_, below) = table.rows[:2]
        line = table.separator.join(top)
        spaced = top[-1].startswith(" ") and not below[-1].startswith(" ")
        if (
            spaced
            and is_prose(line, table.separator)
            and not (is_header(top) or ends_sentence(line))
        ):
            top[:] = [line]
    head = table.rows[:20]
    at = next((i for i, (_, cells) in enumerate(head) if _names_columns(cells, head)), None)
    if at is None:
        at = next((i for i, (_, cells) in enumerate(head) if len(_filled(cells)) > 1), None)
        if at is None or not _stands_out(table, at):
            return []
    title = [row for row in head[:at] if not _is_pair(row[1], table.separator)]
    table.rows[: at + 1] = [row for row in head[:at] if row not in title]
    if lines := ", ".join(str(number) for number, _ in title):
        table.remarks.append(
            (
                f"Left out the title above the header: line {lines}.",
                f"已略去表头上方的标题：第 {lines} 行。",
            )
        )
    number, cells = head[at]
    table.remarks.append((f"Line {number} is the header.", f"第 {number} 行是表头。"))
    return [name.strip() for name in cells]


def choose(table: Table, names: list[str]) -> tuple[int, int]:
    """The two columns most like sentences, in the file's order."""
    rows = [cells for _, cells in spread(table.rows) if len(_filled(cells)) > 1]
    columns = [[cell(cells, index) for cells in rows] for index in range(len(names))]
    kinds = [_kind(*column) for column in zip(names, columns, strict=True)]
    sentences = [_mostly([ends_sentence(text) for text in column if text]) for column in columns]
    ranked = sorted(
        range(len(names)), key=lambda i: (-kinds[i], not (sentences[i] and sum(sentences) > 1))
    )
    best, second = ranked[:2]
    numbered = len(rows) > 2 and all(re.fullmatch(r"0|[1-9]\d*", text) for text in columns[second])
    aside = kinds[second] == _Kind.ASIDE or (kinds[second] == _Kind.CODES and numbered)
    if aside and (sentences[best] or kinds[best] == _Kind.LANGUAGE):
        raise no_pairs(table.name)  # sentences in one language, and their numbers
    return min(best, second), max(best, second)


def check_quoting(table: Table, header: list[str]) -> None:
    """A comma in a sentence that is not in quotes shifts the cells, and would give a false pair."""
    rows = [row for row in table.rows if len(row[1]) > 1] if table.separator else []
    if not rows:
        return
    widths = Counter(len(cells) for _, cells in rows if cells[-1].strip() or len(cells) > 2)
    width = len(header) or min(widths, default=2)
    wide = (number for number, cells in rows if len(cells) > width and _filled(cells[width:]))
    line = next(wide, 0)
    if not header and not line:  # every sentence has one, and only its space gives it away
        spaced = {all(c[i].startswith(" ") for _, c in rows if i < len(c)) for i in range(1, width)}
        line = rows[0][0] if len(spaced) > 1 else 0
    if line:
        mark = table.separator
        raise InputError(
            f"Line {line} of {table.name} has a “{mark}” too many, so it is unclear where its "
            f"sentences end. Put sentences that hold a “{mark}” in quotes, or use tabs.",
            f"{table.name} 的第 {line} 行多了“{mark}”，无法确定句子在哪里结束。"
            f"请给含有“{mark}”的句子加上英文双引号，或者改用制表符分隔。",
        )


def _kind(name: str, column: list[str]) -> _Kind:
    texts, said = [text for text in column if text], meanings(name)
    if not texts:
        return _Kind.EMPTY
    values = set(texts)
    counting = texts[0] in ("0", "1") and texts[:20] == [
        str(int(texts[0]) + i) for i in range(len(texts[:20]))
    ]
    tags = len(values) == 1 and len(texts[0]) < 9 and meanings(texts[0]) & LANGUAGES
    if "aside" in said or tags or _mostly([bool(_CREDIT.match(text)) for text in texts]):
        return _Kind.ASIDE
    if said & LANGUAGES:
        return _Kind.LANGUAGE
    if said & {"source", "target"}:
        return _Kind.HEADED
    if counting and len(texts) > 1:
        return _Kind.ASIDE
    if _mostly([bool(_CODE.fullmatch(text)) for text in texts]):
        return _Kind.CODES
    repeats = len(values) <= len(texts) / 3 and not _mostly([*map(ends_sentence, texts)])
    return _Kind.SPARSE if repeats or 2 * len(texts) < len(column) else _Kind.TEXT


def _names_columns(cells: list[str], head: list[Row]) -> bool:
    """Two headings may also be tags beside a pair: `zh | 你好。 | en | Hello.`"""
    if not is_header(cells):
        return False
    known = [index for index, text in enumerate(cells) if meanings(text)]
    others = [text for text in _filled(cells) if not meanings(text)]
    again = any(
        row != cells and all(cell(row, i) == cell(cells, i) for i in known) for _, row in head
    )
    return len(others) < 2 or not (again or any(map(ends_sentence, others)))


def _stands_out(table: Table, at: int) -> bool:
    """Is this row, whose words are no known headings, too unlike the rows below to be a pair?"""
    (number, cells), body = table.rows[at], [row for _, row in table.rows[at + 1 : at + 200]]
    names = _filled(cells)
    if not body or len(set(names)) < 2 or any(ends_sentence(n) or len(n) > 40 for n in names):
        return False
    columns = [
        (name.strip(), [text for row in body if (text := cell(row, index))])
        for index, name in enumerate(cells)
    ]
    digits = [(n, bool(c) and not any(map(str.isalpha, "".join(c)))) for n, c in columns]
    if names == [*map(str, range(len(names)))]:  # pandas' own names
        return not any(numeric for name, numeric in digits if name)
    if names == ["A", "B"]:
        return all(len(text) > 1 for _, column in columns for text in column)
    indexed = not columns[0][0] and columns[0][1][:2] in (["0"], ["0", "1"], ["1", "2"])
    worded = [name for name, numeric in digits if numeric and any(map(str.isalpha, name))]
    if indexed or (worded and len(names) > 2) or all(map(_IDENTIFIER.fullmatch, names)):
        return True
    foreign = [
        name
        for name, column in columns
        if any(map(str.isalpha, name))
        and not _SAME_IN_CHINESE.fullmatch(name if name.isascii() else "a")
        and column
        and (
            name in worded
            or not _mostly([has_chinese(t) == has_chinese(name) for t in column], 0.1)
        )
    ]
    if foreign and any(meanings(name) or _IDENTIFIER.fullmatch(name) for name in names):
        return True
    if foreign and len(body) > 2:
        raise InputError(
            f"Line {number} of {table.name} could be a header or a pair: {' | '.join(names)}. "
            "Name the columns source and target: in that line if it is a header, or else above it.",
            f"无法确定 {table.name} 的第 {number} 行是表头还是句对：{' | '.join(names)}。"
            "如果是表头，请把列名改为 source 和 target；如果是句对，请在它上方加一行这样的表头。",
        )
    if sum(_mostly([*map(ends_sentence, column)], 0.9) for _, column in columns) > 1:
        table.remarks.append(
            (
                f"Line {number} was read as a pair. If it is a header, delete it.",
                f"第 {number} 行已按句对读取；如果它是表头，请删去。",
            )
        )
    return False


def _is_pair(cells: list[str], separator: str) -> bool:
    """Not a title, such as "Pairs, second edition", nor a note, such as "Author: | Li"."""
    texts = [text for text in _filled(cells) if any(map(str.isalpha, text))]
    prose = separator and is_prose(separator.join(cells), separator)
    return len(texts) > 1 and not texts[0].endswith((":", "：")) and not prose


def _filled(cells: list[str]) -> list[str]:
    return [text for text in map(str.strip, cells) if text]


def _mostly(votes: list[bool], share: float = 0.5) -> bool:
    return sum(votes) > share * len(votes)
