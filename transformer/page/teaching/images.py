"""A slide's image, from a file as people have it to the `data:` address that a lesson keeps."""

import base64
import binascii
import hashlib
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ...system.images import as_seen, data_url, encoded, opened

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_MEGABYTES = 16  # of what is accepted
LONGEST_SIDE, KEPT_BYTES = 1600, 300_000  # of what is kept
_PHOTOGRAPHS = ("JPEG", "MPO", "HEIF")
_NOT_METADATA = {"jfif", "jfif_version", "jfif_unit", "jfif_density"}


def shrunk(content: bytes) -> str:
    """Upright, within the limits and with no metadata. One that is so already stays as it is."""
    if len(content) > MOST_MEGABYTES * 10**6:
        raise InputError.of("lesson.image_large", megabytes=MOST_MEGABYTES)
    if (
        re.search(rb"<svg[\s>]", content[:2000])
        and content.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<"
    ):
        raise InputError.of("lesson.image_svg")
    with opened(io.BytesIO(content)) as image:
        versions = _versions(image, content)
        return data_url(*next(one for one in versions if len(one[1]) <= KEPT_BYTES))


def _versions(image: "Image", content: bytes) -> Iterator[tuple[str, bytes]]:
    """The image as files of each format and size, the best first."""
    from PIL import Image

    kind, is_small = image.format or "", max(image.size) <= LONGEST_SIDE
    image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG can be read at a part of its size
    image.load()
    segments = {name for name, _ in getattr(image, "applist", ())} - {"APP0"}
    if is_small and kind in ("JPEG", "PNG") and not (segments or image.info.keys() - _NOT_METADATA):
        yield kind, content
    image, side = as_seen(image), LONGEST_SIDE
    image.info.clear()  # which may tell where and by whom it was taken
    while True:
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
        if kind not in _PHOTOGRAPHS and side == LONGEST_SIDE:
            yield "PNG", encoded(image, "PNG")
        for quality in (88, 70):
            yield "JPEG", encoded(image, "JPEG", quality=quality)
        side = side * 4 // 5


def given_in_lesson(given: str, folder: Path | None) -> str:
    """From a step's `image`: a `data:` address, or a file in the `folder` of the lesson's file."""
    if given.startswith("data:"):
        return shrunk(unpacked(given)[1])
    if re.match(r"\w+://|//", given):
        raise InputError.of("lesson.image_elsewhere")
    if folder is None:
        raise InputError.of("lesson.image_apart", name=given[:100])
    try:
        if (path := (folder / given).resolve()).is_relative_to(folder.resolve()) and path.is_file():
            with path.open("rb") as file:
                content = file.read(MOST_MEGABYTES * 10**6 + 1)
        else:
            raise FileNotFoundError
    except (OSError, ValueError):
        raise InputError.of("lesson.image_missing", name=given[:100]) from None
    return shrunk(content)


def unpacked(image: str) -> tuple[str, bytes]:
    """The media type and the content of a `data:` address."""
    head, _, content = image.partition(";base64,")
    try:
        return head.removeprefix("data:"), base64.b64decode(content)
    except (binascii.Error, ValueError):
        raise InputError.of("images.broken") from None


@lru_cache(maxsize=128)
def name_of(image: str) -> str:
    """By which a browser asks the server for it, once, and the editor says that it stays."""
    return f"image-{hashlib.sha256(image.encode()).hexdigest()[:16]}"
