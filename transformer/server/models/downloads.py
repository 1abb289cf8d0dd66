"""Fetching a published model for the app: after a click, and once for all browsers."""

from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Lock, Thread

from ...errors import InputError
from ...families import hub
from ...families.hub.fetch import Progress
from ...messages import Message
from ...page.pictures.view import Data
from . import model_list
from .open_models import on_disk


@dataclass
class _Download:
    fetched: int = 0
    total: int = 0
    model: str = ""  # its name in the menu, once it is here
    problem: InputError | Message | None = None  # a refusal, or a warning while it goes on
    is_cancelled: bool = False
    over: Event = field(default_factory=Event)

    def watch(self, progress: Progress) -> None:
        if self.is_cancelled:
            self.problem = None
            raise CancelledError
        self.fetched, self.total, self.problem = progress


_downloads: dict[str, _Download] = {}
_starting = Lock()


def start(name: str) -> None:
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
            "total": download.total / 1e6,
            "model": download.model,
            "problem": download.problem and download.problem.worded(lang),
        }
        for name, download in list(_downloads.items())
    }


def _fetch(name: str, download: _Download) -> None:
    try:
        with suppress(CancelledError):
            hub.download(name, download.watch)
            model_list.put_back(model := hub.usual_name(name))
            download.model, download.problem = model, None
    except InputError as error:
        download.problem = error
    finally:
        on_disk.cache_clear()
        download.over.set()
