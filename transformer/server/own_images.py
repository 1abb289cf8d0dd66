"""Learners' own images, for the Pictures page. They are kept in memory, and never written down."""

import asyncio
import io
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Lock

from cachetools import TTLCache
from starlette.requests import Request as HttpRequest

from ..errors import InputError
from ..page.host import OwnImage
from ..page.limits import IMAGE_MEGABYTES, IMAGE_MINUTES
from ..runs.picture_studies import Viewing
from ..runs.preprocessor import Preprocessor
from ..runs.request import Request
from ..system import images
from .models.workers import WORKERS

KEPT_BYTES = 100_000_000  # in all: some 650 images at ViT's usual size
ARRIVING_BYTES = 300_000_000  # in all the files that are on their way, or wait to be read


class OwnImages:
    """One for each browser, at the size that a model reads. The file itself is not kept."""

    def __init__(self) -> None:
        self._kept: TTLCache[str, OwnImage] = TTLCache(
            KEPT_BYTES, 60 * IMAGE_MINUTES, getsizeof=lambda one: len(one.rgb)
        )
        self._lock = Lock()
        self._arriving, self._reading = 0, asyncio.Lock()

    def of(self, owner: str) -> OwnImage | None:
        """Its time starts again."""
        with self._lock:
            if image := self._kept.get(owner):
                self._kept[owner] = image
            return image

    @asynccontextmanager
    async def arrival(self, request: HttpRequest) -> AsyncIterator[io.BytesIO]:
        """The request's content, once it is its turn to be read. Those that wait hold no thread."""
        file, most = io.BytesIO(), IMAGE_MEGABYTES * 10**6
        counted = 0
        try:
            async for chunk in request.stream():
                counted += file.write(chunk)
                self._arriving += len(chunk)
                if max(counted, int(request.headers.get("content-length", 0))) > most:
                    raise InputError.of("images.large", megabytes=IMAGE_MEGABYTES)
                if self._arriving > ARRIVING_BYTES:
                    raise InputError.of("images.busy")
            async with self._reading:
                yield file
        finally:
            self._arriving -= counted

    def keep(self, owner: str, file: io.BytesIO, preprocessor: Preprocessor) -> None:
        """If the file is refused, the earlier image stays."""
        with images.opened(file) as image:
            rgb = preprocessor.resized(image)
        with self._lock:
            self._kept[owner] = OwnImage(rgb, preprocessor.config.image, uuid.uuid4().hex)
        self.tidy()

    def remove(self, owner: str) -> None:
        with self._lock:
            self._kept.pop(owner, None)
        self.tidy()

    def tidy(self) -> None:
        """Drop those whose time is up, and the remembered results of all that are gone."""
        with self._lock:
            self._kept.expire()
            names = {"", *(image.name for image in self._kept.values())}

        def is_gone(request: Request) -> bool:
            study = request.study
            return isinstance(study, Viewing) and study.own not in names

        WORKERS.forget(is_gone)


OWN_IMAGES = OwnImages()
