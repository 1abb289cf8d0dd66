"""The SQLite file in the data folder, which threads and servers share.

Each part of the app declares its own tables:

    NOTES = Tables("notes", "CREATE TABLE notes (owner TEXT, text TEXT, touched REAL);")

    with NOTES.writing() as db:
        db.execute("INSERT INTO notes VALUES (?, ?, ?)", (owner, text, time.time()))

A table with a `touched` column (seconds since 1970) loses its rows when their term is over.
Rows that depend on those follow them by `ON DELETE CASCADE`.

Writes go to SQLite's write-ahead log, and only `fold_log` moves them into the file itself.
"""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from .data_folder import DiskError, data_folder, writing_files

FILE_NAME = "work.sqlite"
_PATIENCE = 15  # seconds to wait for another writer
_CAUSES = {
    sqlite3.SQLITE_FULL: "data.full",
    sqlite3.SQLITE_IOERR: "data.unwritable",
    sqlite3.SQLITE_READONLY: "data.unwritable",
    sqlite3.SQLITE_CANTOPEN: "data.unwritable",
    sqlite3.SQLITE_PERM: "data.unwritable",
    sqlite3.SQLITE_BUSY: "data.busy",
    sqlite3.SQLITE_PROTOCOL: "data.busy",
    sqlite3.SQLITE_CORRUPT: "data.damaged",
    sqlite3.SQLITE_NOTADB: "data.damaged",
}


class DamagedIndex(DiskError):
    """SQLite cannot read the file."""


class _Connection(sqlite3.Connection):
    # With its inode, since the host may delete the folder under us. None if it is not to be reused.
    file: tuple[Path, int] | None
    ready: set[str]  # the parts whose tables it has seen to be up to date
    afterwards: list[Callable[[bool], None]]  # see `when_over`


_idle: list[_Connection] = []
_thread = threading.local()


class Tables:
    def __init__(self, part: str, *steps: str) -> None:
        """`steps` are SQL scripts, one for each version. Add to them; never edit a released one."""
        self.part, self.steps = part, steps

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view, which waits for nobody. Rows are `sqlite3.Row`."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing, and one writer at a time. Within another, it is part of that."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with _connection() as db:
            if self.part not in db.ready:
                self._migrate(db)
            with _within(db, begin):
                yield db

    def _migrate(self, db: _Connection) -> None:
        if self._version(db) < len(self.steps):
            with _within(db, "BEGIN IMMEDIATE"):
                for step in self.steps[self._version(db) :]:  # another server may have been first
                    for statement in _statements(step):
                        db.execute(statement)
                db.execute("REPLACE INTO versions VALUES (?, ?)", (self.part, len(self.steps)))
        if not db.in_transaction:  # or it may yet be rolled back
            db.ready.add(self.part)

    def _version(self, db: _Connection) -> int:
        row = db.execute("SELECT version FROM versions WHERE part = ?", (self.part,)).fetchone()
        if row and row[0] > len(self.steps):
            raise DiskError.of("data.newer")
        return row[0] if row else 0


ALL = Tables("all")


def when_over(action: Callable[[bool], None]) -> None:
    """Once this thread's transaction has ended, tell `action` whether it was committed."""
    _thread.db.afterwards.append(action)


def expire(before: float) -> None:
    """Delete the rows, of every part, that were last touched before this time."""
    with ALL.writing() as db:
        for table in _expiring_tables(db):
            db.execute(f'DELETE FROM "{table}" WHERE touched < ?', (before,))


def postpone_expiry(until: float) -> None:
    """Move every row's last use forward alike, so that the newest is no older than this time."""
    with ALL.writing() as db:
        tables = _expiring_tables(db)
        times = (db.execute(f'SELECT max(touched) FROM "{t}"').fetchone()[0] for t in tables)
        shift = max(0, until - max(filter(None, times), default=until))
        for table in tables:
            db.execute(f'UPDATE "{table}" SET touched = touched + ?', (shift,))


def _expiring_tables(db: sqlite3.Connection) -> list[str]:
    query = """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND c.name = 'touched'"""
    return [table for (table,) in db.execute(query)]


def fold_log() -> None:
    """Copy the log into the file, so that the file alone has everything. A server does it often.

    Before 3.51.3, SQLite can corrupt a file if one connection commits while another starts such a
    checkpoint (sqlite.org/wal.html#walresetbug). So its automatic checkpoints are off, and one
    connection holds the write lock while a second makes this one. Then nobody, in any process, can
    commit. The modes FULL and TRUNCATE would not do: after a timeout they go on without the lock.
    """
    with suppress(DiskError), ALL.writing(), closing(_open(data_folder() / FILE_NAME)) as second:
        second.execute("PRAGMA wal_checkpoint(PASSIVE)")


def close() -> None:
    """Leave all work in the one file. The last process to close it also removes the log."""
    fold_log()
    _take_idle(None)


def compact() -> None:
    """Give the space of deleted rows back to the disk."""
    with _connection() as db:
        db.execute("VACUUM")
    close()


def check_intact() -> None:
    """Read every page, and refuse a file that is damaged."""
    with _connection() as db:
        if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise DamagedIndex.of("data.damaged")


def copy_to(file: Path) -> None:
    """The index as it is at one moment, in one file. Writers need not wait for it."""
    with _connection() as db:
        db.execute("VACUUM INTO ?", (str(file),))


def _statements(script: str) -> Iterator[str]:
    """One at a time, since `executescript` would end the transaction."""
    statement = ""
    for piece in script.split(";"):
        if sqlite3.complete_statement(statement := f"{statement}{piece};"):
            yield statement
            statement = ""


@contextmanager
def _within(db: _Connection, begin: str) -> Iterator[None]:
    if db.in_transaction:
        yield
        return
    db.execute(begin)
    db.afterwards, is_committed = [], False
    try:
        with db:  # commits, or rolls back
            yield
        is_committed = True
    finally:
        for action in db.afterwards:
            action(is_committed)


@contextmanager
def _connection() -> Iterator[_Connection]:
    """The one that this thread is using, or an idle one, or a new one."""
    if current := getattr(_thread, "db", None):
        yield current
        return
    db = None
    try:
        with writing_files():
            db = _thread.db = _take(data_folder() / FILE_NAME)
        yield db
    except sqlite3.Error as error:
        if not (cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)):
            raise
        if db:
            db.file = None  # if it was opened on a read-only disk, it would stay read-only
        if cause == "data.unwritable" and _is_full():
            cause = "data.full"
        raise (DamagedIndex if cause == "data.damaged" else DiskError).of(cause) from error
    finally:
        _thread.db = None
        if db and db.file:
            _idle.append(db)
        elif db:
            db.close()
            _take_idle(None)


def _is_full() -> bool:
    return data_folder().is_dir() and shutil.disk_usage(data_folder()).free < 100_000


def _take(file: Path) -> _Connection:
    if db := _take_idle((file, file.stat().st_ino) if file.exists() else None):
        return db
    if file.exists() and not os.access(file.parent, os.W_OK):
        # SQLite cannot make its log here. With none left over, the file alone has everything.
        has_log = file.with_name(f"{file.name}-wal").exists()
        return _connect(f"{file.as_uri()}?{'mode=ro' if has_log else 'immutable=1'}")
    return _open(file)


def _take_idle(file: tuple[Path, int] | None) -> _Connection | None:
    """Those to any other file are closed on the way."""
    with suppress(IndexError):
        while (db := _idle.pop()).file != file:
            db.close()
        return db
    return None


def _connect(uri: str) -> _Connection:
    db = sqlite3.connect(
        uri, _PATIENCE, isolation_level=None, check_same_thread=False, factory=_Connection, uri=True
    )
    db.row_factory, db.file, db.ready = sqlite3.Row, None, set()
    return db


def _open(file: Path) -> _Connection:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(file.with_suffix(".lock"))
    if not file.exists():
        with lock:
            set_stray_log_aside(file)
    db = _connect(file.as_uri())
    try:
        has_versions = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'versions'").fetchall()
        db.execute("PRAGMA wal_autocheckpoint = 0")  # see `fold_log`
        if not has_versions or db.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            with lock:  # SQLite does not wait to change its mode
                db.execute("PRAGMA journal_mode = WAL")
                db.execute(
                    "CREATE TABLE IF NOT EXISTS versions (part TEXT PRIMARY KEY, version INT)"
                )
        db.execute("PRAGMA journal_size_limit = 0")  # so that deleted rows do not stay in the log
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = NORMAL")  # a killed process loses nothing
        db.execute("PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    db.file = (file, file.stat().st_ino)
    return db


def set_stray_log_aside(file: Path) -> None:
    """A log without its file may hold the newest part of one that was moved. SQLite deletes it."""
    if file.exists():  # another server has just made it
        return
    log = file.with_name(f"{file.name}-wal")
    if log.exists() and log.stat().st_size:
        log.rename(file.with_name(f"stray-{time.strftime('%Y%m%d-%H%M%S')}-{log.name}"))
    for name in (log.name, f"{file.name}-shm"):
        file.with_name(name).unlink(missing_ok=True)
