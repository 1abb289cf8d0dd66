"""Sentence pairs, from a file in whichever form its owner has it. docs/corpus.md lists them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError
from ..languages import identify_language
from .charsets import decode, split_lines
from .columns import choose, column_title
from .delimited import check_quoting
from .formats import read_table
from .header import take_header
from .headings import language_of
from .table import MAX_PAIRS, Remark, cell, no_pairs, too_long

Pair = tuple[str, str]
_FEW = 200
_BREAK = re.compile("[\t-\r\x1c-\x1e\x85\u2028\u2029]")


@dataclass(frozen=True)
class Corpus:
    pairs: list[Pair]
    languages: list[str]  # of source and target: codes such as "zh" or "fr", or "" if unknown
    skipped: list[int] = field(default_factory=list)  # the lines that held text but no pair
    remarks: list[Remark] = field(default_factory=list)  # how it was read
    columns: list[str] = field(default_factory=list)  # the header of each, or ""
    preview: list[list[str]] = field(default_factory=list)  # the first rows, with every column
    chosen: tuple[int, int] = (0, 1)  # the columns of source and target


def read_text(data: bytes, name: str) -> list[str]:
    """The lines of a text file, whatever its encoding."""
    return split_lines(decode(data, name)[0])


def read_corpus(*paths: Path | str, columns: tuple[int, int] | None = None) -> Corpus:
    """Read one file, or two aligned files. `columns`, from 0, are those of source and target."""
    table = read_table(tuple(map(Path, paths)))
    header = take_header(table)
    width = max(len(header), max((len(cells) for _, cells in table.rows), default=0))
    if not table.rows:
        raise no_pairs(table.name)
    if width < 2:
        raise _one_column(table.name, header)
    if width > table.limit:
        width = table.limit
        table.remarks.append(Remark.of("corpus.first_columns", count=width))
    check_quoting(table, header)
    names = [_one_line(cell(header, index)) for index in range(width)]
    source, target = chosen = (
        _checked(columns, table.name, width) if columns else choose(table, names)
    )

    pairs, skipped = [], []
    repeated_header = (names[source], names[target]) if table.header is None else None
    for number, cells in table.rows:
        pair = _one_line(cell(cells, source)), _one_line(cell(cells, target))
        if all(pair) and pair != repeated_header:
            pairs.append(pair)
        else:
            skipped.append(number)
    if not pairs:
        empty = [i for i in chosen if not any(cell(cells, i) for _, cells in table.rows)]
        if empty:
            title = column_title(names, empty[0])
            raise InputError.of("corpus.empty_column", name=table.name, column=title)
        raise InputError.of(
            "corpus.no_full_row", name=table.name, columns=[column_title(names, i) for i in chosen]
        )
    if len(pairs) > MAX_PAIRS:
        raise too_long(table.name)
    languages = _languages([names[source], names[target]], pairs)
    remarks = table.remarks + _summary(len(pairs), skipped, names, chosen)
    preview = [[_one_line(cell(cells, i)) for i in range(width)] for _, cells in table.rows[:5]]
    return Corpus(pairs, languages, skipped, remarks, names, preview, chosen)


def _checked(columns: tuple[int, int], name: str, width: int) -> tuple[int, int]:
    if len(columns) == len(set(columns)) == 2 and all(0 <= index < width for index in columns):
        return columns[0], columns[1]
    asked = [index + 1 for index in columns]
    raise InputError.of("corpus.no_such_columns", name=name, count=width, asked=asked)


def _one_column(name: str, header: list[str]) -> InputError:
    if not any(header):
        return no_pairs(name)
    return InputError.of("corpus.one_field", name=name, column=column_title(header, 0))


def _one_line(text: str) -> str:
    if text.isprintable():
        return text
    return " ".join(filter(None, map(str.strip, _BREAK.split(text))))


def _languages(headings: list[str], pairs: list[Pair]) -> list[str]:
    """A heading is believed, unless the text shows that the two headings are swapped."""
    named = [*map(language_of, headings)]
    found = [identify_language([pair[side] for pair in pairs]) for side in (0, 1)]
    if found == named[::-1] and all(found):
        return found
    return [heading or text for heading, text in zip(named, found, strict=True)]


def _summary(
    count: int, skipped: list[int], names: list[str], chosen: tuple[int, int]
) -> list[Remark]:
    source, target = (column_title(names, index) for index in chosen)
    remarks = [Remark.of("corpus.columns", count=len(names), source=source, target=target)]
    if skipped:
        lines = [*skipped[:10], *["…"] * (len(skipped) > 10)]
        remarks.append(Remark.of("corpus.skipped", count=len(skipped), lines=lines))
    if count < _FEW:
        remarks.append(Remark.of("corpus.few" if count > 1 else "corpus.one_pair", count=count))
    return remarks
