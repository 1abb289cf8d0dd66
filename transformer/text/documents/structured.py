"""Every string of a JSON file or a table, with the field that holds it."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from statistics import fmean
from typing import Any

from ...errors import InputError
from ..corpus.headings import is_header
from ..corpus.records import DECODER, is_json, nested, parsed
from ..corpus.table import MAX_ROWS, Remark, filled, mostly
from .fields import Structure, Value

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".ipynb")
_SURELY_JSON = re.compile(r'[\s\[]*\{\s*"[^"\n]*"\s*:')
_HEADING = re.compile(r"(?:[^\W\d][\w .()/-]{0,30})?(?<![.])")
_LOOKED_AT = 200  # rows that decide what kind of table it is


def json_values(name: str, text: str) -> Structure | None:
    is_sure = name.lower().endswith(_JSON_SUFFIXES) or _SURELY_JSON.match(text)
    if not (is_sure or is_json(text)):
        return None
    if sum(map(text.count, "[{")) > MAX_ROWS:  # each takes many times its size in memory
        raise InputError.of("text.too_many_records", name=name)
    try:
        return Structure("JSON", [*_strings(DECODER.decode(text))], [])
    except (json.JSONDecodeError, RecursionError) as error:
        stopped_at = getattr(error, "lineno", 1)
    lines = {n: parsed(f"[{line}]") for n, line in enumerate(text.split("\n"), 1) if line.strip()}
    if not mostly([record is not None for record in lines.values()]):
        if is_sure:
            raise InputError.of("corpus.broken_json", name=name, line=stopped_at)
        return None
    remarks = []
    if broken := [number for number, record in lines.items() if record is None]:
        remarks.append(Remark.of("text.broken_lines", count=len(broken), line=broken[0]))
    return Structure("JSON Lines", [*_strings([*lines.values()])], remarks)


def table_values(name: str, text: str) -> Structure | None:
    """Prose has commas too, so unless its name says so, a table needs even rows and a header."""
    is_named = name.lower().endswith((".csv", ".tsv"))
    text = re.sub(r"\Asep=.\n", "", text)
    for separator in "\t,;|":
        try:
            head = _rows(name, text, separator, _LOOKED_AT)
        except InputError:
            if is_named and separator in text.partition("\n")[0]:
                raise
            continue
        if (width := max(map(len, head[:5]), default=0)) < 2:
            continue
        wide = [index for index, row in enumerate(head[:5]) if len(row) == width]
        titles = max(wide, key=lambda i: _has_header(head[i:]) * len(filled(head[i])))
        head = head[titles:]
        is_even = mostly([len(row) == width for row in head], 0.5 if is_named else 0.95)
        is_tabbed = separator == "\t" and mostly([bool(row[0]) for row in head])
        if is_even and (is_named or (len(head) > 2 and (is_tabbed or _has_header(head)))):
            return _table(name, text, separator, titles)
    return _table(name, text, "\t", 0) if is_named else None


def _table(name: str, text: str, separator: str, titles: int) -> Structure:
    rows = _rows(name, text, separator, MAX_ROWS + 1)[titles:]
    if len(rows) > MAX_ROWS:
        raise InputError.of("text.too_many_records", name=name)
    names = dict(enumerate(rows.pop(0) if _has_header(rows[:_LOOKED_AT]) else []))
    records = (
        {names.get(i) or str(i + 1): nested(cell) or cell for i, cell in enumerate(row)}
        for row in rows
    )
    values = [value for n, record in enumerate(records) for value in _strings(record, "", n)]
    return Structure("TSV" if separator == "\t" else "CSV", values, [])


def _rows(name: str, text: str, separator: str, most: int) -> list[list[str]]:
    """Between tabs, a quotation mark that does not close its cell is part of a sentence."""
    for quote in ('"', None) if separator == "\t" else ('"',):
        reader = csv.reader(
            io.StringIO(text),
            delimiter=separator,
            quotechar=quote,
            skipinitialspace=True,
            strict=True,
        )
        with suppress(csv.Error):
            return [*islice(([*map(str.strip, row)] for row in reader if filled(row)), most)]
    limit = csv.field_size_limit()
    raise InputError.of("text.broken_table", name=name, line=reader.line_num, most=limit)


def _has_header(rows: list[list[str]]) -> bool:
    """Short names, of which one is much shorter than what stands below it."""
    if len(rows) < 2 or not all(map(_HEADING.fullmatch, rows[0])):
        return False
    below = (fmean(len("".join(row[i : i + 1])) for row in rows[1:]) for i in range(len(rows[0])))
    return is_header(rows[0]) or any(
        0 < 2 * len(heading) < length for heading, length in zip(rows[0], below, strict=True)
    )


def _strings(value: Any, field: str = "", record: int = -1, depth: int = 0) -> Iterator[Value]:
    """A string's field is the nearest key, and its record is its place in the outermost list."""
    if isinstance(value, str):
        if value.strip():
            yield Value(record, field, value)
    elif isinstance(value, dict) and depth < 50:
        for key, inner in value.items():
            yield from _strings(inner, key, record, depth + 1)
    elif isinstance(value, list) and depth < 50:
        for index, inner in enumerate(value):
            yield from _strings(inner, field, index if record < 0 else record, depth + 1)
