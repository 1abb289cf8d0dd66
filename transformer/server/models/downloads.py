"""Fetching a published model for the app: after a click, and once for all browsers."""

from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Lock, Thread

from ...errors import InputError
from ...families import hub
from ...families.hub.fetch import Progress
from ...families.names import OFFERS
from ...messages import Message
from ...page.pictures.view import Data
from ..hosting import is_classroom
from .open_models import on_disk


@dataclass
class _Download:
    fetched: int = 0
    problem: InputError | Message | None = None  # a refusal, or a warning while it goes on
    is_cancelled: bool = False
    over: Event = field(default_factory=Event)

    def watch(self, progress: Progress) -> None:
        if self.is_cancelled:
            self.problem = None
            raise CancelledError
        self.fetched, self.problem = progress.fetched, progress.warning


_downloads: dict[str, _Download] = {}
_starting = Lock()


def start(name: str) -> None:
    if is_classroom():
        raise InputError.of("published.teacher_only")
    if name not in OFFERS:
        raise InputError.of("published.not_offered")
    with _starting:
        if name not in _downloads or _downloads[name].over.is_set():
            _downloads[name] = _Download()
            Thread(target=_fetch, args=[name, _downloads[name]], daemon=True).start()


def cancel(name: str) -> None:
    """Returns once it has stopped, so that the next click can start it again."""
    if download := _downloads.get(name):
        download.is_cancelled = True
        download.over.wait(5)


def progress(lang: str) -> Data:
    return {
        name: {
            "over": download.over.is_set(),  # read first: once it is set, the rest is final
            "megabytes": download.fetched / 1e6,
            "problem": download.problem and download.problem.worded(lang),
        }
        for name, download in list(_downloads.items())
    }


def _fetch(name: str, download: _Download) -> None:
    try:
        with suppress(CancelledError):
            hub.download(name, download.watch)
    except InputError as error:
        download.problem = error
    finally:
        on_disk.cache_clear()
        download.over.set()
