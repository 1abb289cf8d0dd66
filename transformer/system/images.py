"""Image files as phones and programs save them. Pillow is imported only when one is read."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, BinaryIO

from ..errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_MEGAPIXELS, LONGEST_SIDE = 64, 65_535
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF")
_UPRIGHT = {  # what each value of EXIF's Orientation asks for
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}
_ONE_AT_A_TIME = Lock()  # since a large image fills hundreds of megabytes while it is open


@cache
def _add_heif() -> None:
    from pillow_heif import register_heif_opener

    register_heif_opener()


@contextmanager
def decoding() -> Iterator[None]:
    """Pillow reads pixels when they are first needed, so any use of an image may find damage."""
    from PIL import Image

    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError.of("images.pixels", megapixels=MOST_MEGAPIXELS) from None
    except InputError:
        raise
    except Exception:  # each format's decoder has errors of its own
        raise InputError.of("images.broken") from None


@contextmanager
def opened(file: BinaryIO) -> Iterator["Image"]:
    """One with too many pixels is refused by its header, before any of them is read."""
    from PIL import Image

    _add_heif()
    with decoding(), Image.open(file, formats=_FORMATS) as image:
        if image.width * image.height > MOST_MEGAPIXELS * 10**6:
            raise Image.DecompressionBombError
        if max(image.size) > LONGEST_SIDE:  # resizing takes memory by the side, too
            raise InputError.of("images.side", pixels=LONGEST_SIDE)
        with _ONE_AT_A_TIME:
            yield image


def as_seen(image: "Image") -> "Image":
    """As a viewer shows it: upright, in RGB of 8 bits, and on white where it is transparent."""
    from PIL import ExifTags, Image

    image.load()
    # Pillow's `exif_transpose` also rewrites the other tags, and fails on those that are odd.
    if turn := _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1)):
        image = image.transpose(Image.Transpose[turn])
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda grey: grey / 257 + 0.5)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def encoded(image: "Image", kind: str, **options: int) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content).decode()}"
