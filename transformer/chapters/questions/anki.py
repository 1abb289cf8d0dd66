"""The question bank as a deck for Anki."""

import html
import re
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from io import BytesIO
from itertools import count
from typing import Any

import genanki

from ...page.pictures.view import Data

_FIELDS = ("Question", "Answer", "Code", "Follow-up", "Reply", "Source")
_BACK = """{{FrontSide}}<hr id="answer">{{Answer}}{{#Code}}<pre>{{Code}}</pre>{{/Code}}
<p><b>{{Follow-up}}</b><br>{{Reply}}</p><p><small>{{Source}}</small></p>"""
_MODEL = genanki.Model(
    1_706_037_620,
    "Attention Lab",
    fields=[{"name": name} for name in _FIELDS],
    templates=[{"name": "Question", "qfmt": "<b>{{Question}}</b>", "afmt": _BACK}],
    css=".card { font: 20px/1.45 system-ui, sans-serif } pre { font-size: 13px; overflow: auto }",
)


def deck(questions: Iterable[Mapping[str, Any]], lang: str, words: Data) -> bytes:
    """A subdeck a topic. Importing it again updates the cards, and keeps their history."""
    decks: dict[str, genanki.Deck] = {}
    for one in questions:
        name = f"Attention Lab ({lang})::{one['topic']}"
        topic = decks.setdefault(name, genanki.Deck(zlib.crc32(name.encode()), name))
        fields = [
            _prose(one["question"]),
            _prose(one["because"]),
            html.escape(one["code"]),
            _prose(f"{words['follow_up']} {one['follow_up']}"),
            _prose(one["reply"]),
            html.escape(words["source"].format(source=one["source"])),
        ]
        topic.add_note(genanki.Note(_MODEL, fields, guid=genanki.guid_for(lang, one["id"])))
    # genanki's own write_to_file leaves a temporary file behind each time.
    file, now = BytesIO(), time.time()
    with closing(sqlite3.connect(":memory:")) as db, zipfile.ZipFile(file, "w") as archive:
        genanki.Package([*decks.values()]).write_to_db(db.cursor(), now, count(int(now * 1000)))
        db.commit()
        archive.writestr("collection.anki2", db.serialize(), zipfile.ZIP_DEFLATED)
        archive.writestr("media", "{}")
    return file.getvalue()


def _prose(text: str) -> str:
    """d_k and W^Q get their scripts."""
    lowered = re.sub(r"(?<=\w)_([A-Za-z0-9]+)", r"<sub>\1</sub>", html.escape(text))
    return re.sub(r"\^([A-Z])\b", r"<sup>\1</sup>", lowered)
