"""Text whose cells stand between tabs, commas, semicolons or bars."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import TypeVar

from ..errors import InputError
from .headings import is_header
from .table import Row, Table, column_limit, no_pairs

_SEPARATORS = {  # the less likely within a sentence, the earlier
    "\t": ("tabs", "制表符"),
    "|||": ("|||", "“|||”"),
    "|": ("bars", "竖线"),
    ";": ("semicolons", "分号"),
    ",": ("commas", "逗号"),
}
_QUOTED = '"[^"]*(?:""[^"]*)*"'
_QUOTED_CELL = re.compile(rf"(?:(?<![^\t|;,\n])|(?<=[|;,] )){_QUOTED}(?![^\t|;,\n])")
_QUOTED_BETWEEN_TABS = re.compile(rf"(?<![^\t\n]){_QUOTED}(?![^\t\n])")
_T = TypeVar("_T")


def read_delimited(name: str, lines: list[tuple[int, str]], separator: str = "") -> Table:
    text = "\n".join(line for _, line in lines)
    separator = separator or find_separator(text)
    if not separator or not lines:
        raise no_pairs(name)
    english, chinese = _SEPARATORS[separator]
    remarks = [(f"Columns are separated by {english}.", f"各列以{chinese}分隔。")]
    if separator == "|||":
        lines = [(n, line.replace("\t", " ").replace("|||", "\t")) for n, line in lines]
        separator, quoted = "\t", False
    elif separator == "\t":
        quoted = _saved_by_a_spreadsheet(text)
        if quoted:
            remarks.append(
                (
                    "The quotation marks that a spreadsheet puts around cells were removed.",
                    "已去掉电子表格加在单元格两端的引号。",
                )
            )
        elif text.startswith('"') or '\t"' in text or '\n"' in text:
            remarks.append(("Quotation marks are part of the sentences.", "引号视为句子的一部分。"))
    else:
        quoted = True
    # pandas pads every row to the widest, so one wide row must not set the width.
    counts = sorted(line.count(separator) + 1 for _, line in spread(lines))
    width = max(counts[len(counts) * 9 // 10], min(counts[-1] + 2, 12))
    width = min(width, column_limit(len(lines)))
    rows = list(_parse(name, lines, separator, quoted, width))
    return Table(name, rows, remarks, separator=separator.strip(), limit=width)


def find_separator(text: str) -> str:
    """Nothing for plain sentences, whatever marks they hold. A quoted cell counts as one \\0."""
    lines = [line[:5000] for line in spread(_QUOTED_CELL.sub("\0", text).split("\n"))]
    lines = [line for line in lines if line.strip("\t|;, ")]
    held = {mark: sum(mark in line.strip() for line in lines) for mark in _SEPARATORS}
    for mark in ("\t", "|||"):
        if held[mark] and 2 * held[mark] >= max(held.values()) and 5 * held[mark] >= len(lines):
            return mark
    for mark in _SEPARATORS:
        headed = any(is_header(line.split(mark)) for line in text[:5000].split("\n")[:10])
        if headed and held[mark] == max(held.values()):
            return mark
    splits = {
        mark: sum(mark in line and not is_prose(line, mark) for line in lines) for mark in "|;,"
    }
    # In a sentence, a space follows the mark.
    tight = {
        mark: sum(line.count(mark) > line.count(f"{mark} ") for line in lines) for mark in "|;,"
    }
    mark = max(splits, key=lambda mark: splits[mark] + tight[mark])
    if 2 * splits[mark] > len(lines):
        return mark
    return "\t" if 2 * text.count("\t") > text.count("\n") else ""  # quotations hid the tabs


def is_prose(line: str, mark: str) -> bool:
    """Is this one sentence with `mark` in it, such as "Hello, Tom."?"""
    if f"{mark} " in line and line.count("\0") == 1:  # He said, "Hello."
        line = line.replace("\0", "x")
    left, _, right = line.partition(mark)
    script = _script(left)
    if mark == "|" or not script or ends_sentence(left) or script != _script(right):
        return False
    thousands = left[-1].isdigit() and re.match(r"\d{3}\b", right)
    unfinished = mark not in right and ends_sentence(right)
    return bool(right.startswith(" ") or script == {"CJK"} or thousands or unfinished)


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’“»」 ").endswith((*".?!。？！…",))


def spread(items: list[_T]) -> list[_T]:
    """The first few, and a few hundred from all over."""
    return items[:20] + items[20 :: 1 + len(items) // 400]


def _script(text: str) -> set[str]:
    scripts = {unicodedata.name(c, "?").split()[0] for c in set(text) if c.isalpha()}
    if "CJK" in scripts and not re.search("[A-Za-z][ .?!]|[,;] ?[A-Za-z]+ *$|^ ?[ -~]+[,;]", text):
        scripts.discard("LATIN")  # a name in a Chinese sentence
    return scripts


def _saved_by_a_spreadsheet(text: str) -> bool:
    """A spreadsheet leaves no quotation mark outside a quoted cell, and quotes for a reason."""
    if '"' not in text or '"' in (bare := _QUOTED_BETWEEN_TABS.sub("\0", text)):
        return False
    cells = _QUOTED_BETWEEN_TABS.findall(text)
    return (
        any('"' in cell[1:-1] for cell in cells)
        or _ragged(bare) < _ragged(text)  # cells hold tabs or line breaks
        or (len(cells) > 2 and not any(map(str.isalpha, bare)))  # it quotes all text
        or (len(cells) > 2 and "," not in bare and all("," in cell for cell in cells))  # Excel
    )


def _ragged(text: str) -> int:
    widths = Counter(line.count("\t") for line in text.split("\n"))
    return widths.total() - max((count for tabs, count in widths.items() if tabs), default=0)


def _parse(
    name: str, lines: list[tuple[int, str]], separator: str, quoted: bool, width: int
) -> Iterator[Row]:
    """pandas numbers no rows and drops broken ones, so each line carries its index as a cell."""
    import pandas

    data = io.BytesIO()
    data.write(f"-1{separator}\n".encode())  # a wide first row would be taken to hold an index
    data.writelines(f"{i}{separator}{line}\n".encode() for i, (_, line) in enumerate(lines))
    data.write(f"{len(lines)}{separator}\n".encode())
    data.seek(0)
    frame = pandas.read_csv(
        data,
        sep=separator,
        header=None,
        names=range(width + 2),
        dtype=object,
        na_filter=False,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=quoted and any(f'{separator} "' in line for _, line in lines),
        engine="python",  # the only one that can shorten a wide row
        on_bad_lines=lambda cells: [*cells[: width + 1], "".join(cells[width + 1 :])],
    )
    line_break = re.compile(rf"\n\d+{re.escape(separator)}")
    expected = -1
    for row in frame.to_numpy():
        index, cells = int(row[0]), [cell for cell in row[1:].tolist() if isinstance(cell, str)]
        if index > expected:
            if quoted:
                raise _unsplit(name, *lines[expected])
            yield from ((number, ["…"]) for number, _ in lines[expected:index])  # overlong cells
        joined = "".join(cells)
        expected = index + 1 + joined.count("\n")
        if "\n" in joined:
            cells = [line_break.sub("\n", cell) for cell in cells]
        if joined.strip():
            yield lines[index][0], cells
    if expected < len(lines):
        raise _unsplit(name, *lines[expected])


def _unsplit(name: str, line: int, text: str) -> InputError:
    if len(text) > (longest := csv.field_size_limit()):
        return InputError(
            f"Line {line} of {name} has more than {longest:,} characters. Remove it.",
            f"{name} 的第 {line} 行超过了 {longest:,} 个字符，请删去这一行。",
        )
    return InputError(
        f"Line {line} of {name} opens a cell with a quotation mark that is not closed at the "
        'cell\'s end. Put the whole cell in quotes and write each " inside it as "", or use tabs.',
        f"{name} 的第 {line} 行有一个单元格以引号开头，但引号没有在单元格末尾闭合。"
        '请给整个单元格加上引号，并把其中的 " 写成 ""；或者改用制表符分隔。',
    )
