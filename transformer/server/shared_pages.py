"""A class that follows its teacher asks for one address at one moment, so it is drawn once."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from threading import Lock
from typing import Generic, TypeVar

from cachetools import TTLCache

Drawn = TypeVar("Drawn")
_PATIENCE = 2  # seconds; after that a student draws the page too, and so sees its progress bar


class SharedPages(Generic[Drawn]):
    def __init__(self, most: int, seconds: float) -> None:
        self._pages: TTLCache[Hashable, Future[Drawn | None]] = TTLCache(most, seconds)
        self._lock = Lock()

    def reuse_or_draw(self, key: Hashable, draw: Callable[[], Drawn | None]) -> Drawn | None:
        """What another has drawn under `key`, or else None, after calling `draw`.

        `draw` returns what others may reuse, if they may.
        """
        own: Future[Drawn | None] = Future()
        with self._lock:
            first = self._pages.setdefault(key, own)
        if first is not own:
            with suppress(TimeoutError):
                if drawn := first.result(_PATIENCE):
                    return drawn
        drawn = None
        try:
            drawn = draw()
        finally:
            own.set_result(drawn)
            if not drawn and first is own:
                with self._lock:
                    self._pages.pop(key, None)
        return None
