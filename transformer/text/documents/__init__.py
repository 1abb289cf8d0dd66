"""The writing in a file, without the file's own syntax or an e-book's licence."""

from ..corpus.table import Remark
from .ebooks import without_licence
from .fields import chosen_text
from .markup import from_markup, from_subtitles
from .structured import json_values, table_values


def writing_in(name: str, text: str) -> tuple[str, list[Remark]]:
    """With remarks on what was taken. Plain text comes back as it is, with none."""
    if found := from_markup(name, text) or from_subtitles(name, text):
        text, remarks = found
    elif structure := json_values(name, text) or table_values(name, text):
        text, remarks = chosen_text(name, structure)
    else:
        remarks = []
    book = without_licence(text)
    if left_out := len(text) - len(book):
        remarks.append(Remark.of("text.ebook", name=name, count=left_out))
    return book, remarks
