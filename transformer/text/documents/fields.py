"""Which fields of a file's records hold its writing, and which only ids, names and labels."""

import re
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ...errors import InputError
from ..corpus.table import Remark, mostly, spread
from ..plain_vocabulary import tidy

# A number or a date; an id or a link; or a credit, as Tatoeba gives for each sentence.
_NO_WRITING = re.compile(r"[\W\d_]*|(?=.*[\d/@_])[!-~]+|CC[- ]BY.*")
_SHARE = 4  # a field is taken if the main one is at most this many times as full,
_SENTENCE = 30  # or if its strings have this many characters on average
_LISTED = 8  # fields that a remark names


class Value(NamedTuple):
    record: int
    field: str
    text: str


class Structure(NamedTuple):
    format: str
    values: list[Value]
    remarks: list[Remark]


def chosen_text(name: str, structure: Structure) -> tuple[str, list[Remark]]:
    """A string a line, in the file's order. Records of several lines are set apart."""
    fields: dict[str, list[str]] = defaultdict(list)
    for value in structure.values:
        fields[value.field].append(value.text)
    if not (taken := _written(fields)):
        raise InputError.of("text.no_writing", name=name, format=structure.format)
    wanted = (value for value in structure.values if value.field in taken)
    records = [
        "\n".join(value.text.strip() for value in values)
        for _, values in groupby(wanted, lambda value: value.record)
    ]
    between = "\n\n" if any("\n" in record for record in records) else "\n"
    facts = {"name": name, "format": structure.format}
    names = _listed([field for field in fields if field in taken])
    remarks = [Remark.of("text.fields" if names else "text.strings", fields=names, **facts)]
    if left_out := _listed([field for field in fields if field not in taken]):
        remarks.append(Remark.of("text.other_fields", fields=left_out))
    return tidy(between.join(records)) + "\n", remarks + structure.remarks


def _written(fields: dict[str, list[str]]) -> set[str]:
    """The main field has the most text once repeats, such as a label or a licence, are dropped."""
    distinct = {
        field: {*texts}
        for field, texts in fields.items()
        if not mostly([bool(_NO_WRITING.fullmatch(text[:200])) for text in spread(texts)])
    }
    if len(fields) > _LISTED and mostly([len(texts) == 1 for texts in fields.values()], 0.9):
        return {*distinct}  # each text has a key of its own, such as its title
    if not distinct:
        return set()
    main = max(distinct, key=lambda field: sum(map(len, distinct[field])))
    sizes = {field: sum(map(len, fields[field])) for field in distinct}

    def is_also_writing(field: str) -> bool:
        count, size = len(fields[field]), sizes[field]
        is_varied = 2 * len(distinct[field]) > count
        return is_varied and (size * _SHARE >= sizes[main] or size >= _SENTENCE * count)

    return {main, *filter(is_also_writing, distinct)}


def _listed(fields: list[str]) -> list[str]:
    named = [tidy(field[:40]) for field in fields if field]
    return named[:_LISTED] + ["…"] * (len(named) > _LISTED)
