"""Who the teacher is: in a classroom, any browser that has opened the link with the key."""

import hashlib
import html
import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from filelock import FileLock
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from ...errors import InputError
from ...messages import Message, language_for
from ..hosting import is_classroom
from ..http.guard import owner_in
from ..http.routing import owner, table
from ..storage.data_folder import DiskError, data_folder, writing_files
from ..storage.database import Tables

KEY_FILE = "teacher.key"  # deleting it signs every teacher out; the next start prints a new link
TABLES = Tables("teacher", "CREATE TABLE teachers (owner TEXT PRIMARY KEY, key_hash TEXT);")


def key() -> str:
    """Made on first use, and then the same for every server on this data folder."""
    if found := _saved_key():
        return found
    file = data_folder() / KEY_FILE
    with writing_files():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock")):
            if not _saved_key():
                (new := file.with_suffix(".new")).touch(mode=0o600)
                new.write_text(secrets.token_hex(16), encoding="ascii")
                new.replace(file)
    return _saved_key()


def link(base: str) -> str:
    """`base` is the app's address, with no final slash."""
    return f"{base}/lab/teacher?{urlencode({'key': key()})}"


def is_teacher(visitor: HTTPConnection | Mapping[str, str]) -> bool:
    """For a request, or its cookies. Without a classroom, the one local user is the teacher."""
    if not is_classroom():
        return True
    name = owner_in(visitor.cookies if isinstance(visitor, HTTPConnection) else visitor)
    try:
        with TABLES.reading() as db:
            row = db.execute("SELECT key_hash FROM teachers WHERE owner = ?", (name,)).fetchone()
    except DiskError:
        return False
    return bool(row and row["key_hash"] == _hashed(_saved_key()))


def browsers() -> list[str]:
    """The owners' names of all that are signed in."""
    with TABLES.reading() as db:
        query = "SELECT owner FROM teachers WHERE key_hash = ?"
        return [name for [name] in db.execute(query, (_hashed(_saved_key()),))]


def require_teacher(request: HTTPConnection) -> None:
    if not is_teacher(request):
        raise InputError.of("teacher.only")


def routes() -> list[Route]:
    return table({"teacher": _sign_in}, {"teacher-leaves": _sign_out})


def _saved_key() -> str:
    try:
        return (data_folder() / KEY_FILE).read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _sign_in(request: Request, key: str = "", again: bool = False) -> Response:
    """The browser is sent on at once, so the key is in no page's address."""
    given, saved = key.strip(), _saved_key()
    try:
        if not saved or not secrets.compare_digest(_hashed(given), _hashed(saved)):
            raise InputError.of("teacher.wrong_key")
        if not owner_in(request.cookies) and not again:
            return _send_to(f"teacher?{request.url.query}&again=1")
        with TABLES.writing() as db:
            db.execute("REPLACE INTO teachers VALUES (?, ?)", (owner(request), _hashed(saved)))
    except InputError as error:
        lang = language_for(request.headers.get("accept-language", "").partition(",")[0])
        said, back = html.escape(error.worded(lang)), Message("teacher.go_on").worded(lang)
        return HTMLResponse(f'<p lang="{lang}">{said} <a href="../">{back}</a></p>', 403)
    opening = {k: v for k, v in request.query_params.items() if k not in ("key", "again")}
    return _send_to(f"../?{urlencode(opening)}".removesuffix("?"))


def _send_to(address: str) -> Response:
    """As HTML, with which a new browser gets its cookie. Relative, since there may be a prefix."""
    return HTMLResponse("", 303, {"location": address, "referrer-policy": "no-referrer"})


def _sign_out(request: Request) -> None:
    with TABLES.writing() as db:
        db.execute("DELETE FROM teachers WHERE owner = ?", (owner(request),))
