"""JSON Lines: an object or an array on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from .headings import is_header
from .table import Row, Table, column_limit

_OPENING = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:["{\[]|$))')
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell half a character
# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


def is_json(lines: list[tuple[int, str]]) -> bool:
    head = [line for _, line in lines[:20]]
    records = sum(bool(_OPENING.match(line) and _cells(line)) for line in head)
    document = head and _OPENING.match(head[0]) and lines[-1][1].rstrip().endswith(("]", "}"))
    return 2 * records >= len(head) > 0 or bool(document and "\t" not in head[0].strip())


def read_records(name: str, lines: list[tuple[int, str]]) -> Table:
    limit = column_limit(len(lines))
    fullest = max((_cells(line) for _, line in lines[:20]), key=len)  # the first may lack a key
    places = {path: index for index, path in enumerate([*fullest][: limit + 1])}
    rows: list[Row] = []
    for number, line in lines:
        found = _cells(line)
        for path in found:
            if len(places) <= limit:
                places.setdefault(path, len(places))
        cells = {places[path]: cell for path, cell in found.items() if path in places}
        rows.append((number, [cells.get(i, "") for i in range(max(cells, default=0) + 1)]))
    header = [path[-1] for path in places]
    broken = sum(len(cells) < 2 for _, cells in rows)
    alone = len(rows) == 1 and len(header) > 2 and not is_header(header)
    if alone or 2 * broken > len(rows) or lines[0][1].strip() in ("[", "{"):
        raise InputError(
            f"{name} has no sentence pairs in the form of JSON Lines, which is one record on "
            'each line, such as: {"zh": "你好。", "en": "Hello."}',
            f"{name} 中没有 JSON Lines 格式的句对。每行应为一条记录，"
            '例如：{"zh": "你好。", "en": "Hello."}',
        )
    remarks = [("The format is JSON Lines.", "格式为 JSON Lines。")]
    return Table(name, rows, remarks, header if any(header) else None, limit=limit)


def _cells(line: str) -> dict[tuple[str, ...], str]:
    """Each text of a record, by the keys that lead to it. A broken line has none."""
    try:
        record = _DECODER.decode(line)
        if isinstance(record, list):
            return {(str(i), ""): text for i, item in enumerate(record) if (text := _text(item))}
        return dict(_leaves(record, ())) if isinstance(record, dict) else {}
    except (ValueError, RecursionError):
        return {}


def _leaves(record: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, value in record.items():
        if not isinstance(value, dict):
            yield (*path, _text(key)), _text(value)
        elif len(path) < 5:
            yield from _leaves(value, (*path, key))


def _text(value: object) -> str:
    return value if isinstance(value, str) and not _SURROGATE.search(value) else ""
