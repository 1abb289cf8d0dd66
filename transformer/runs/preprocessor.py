"""Image → tokens: what a model of pictures has in place of a vocabulary."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, cast

import torch
from torch import Tensor

from ..errors import InputError
from ..model.parts.patches import PictureConfig
from ..system import images
from ..text.vocabulary import Token
from .model import Model

if TYPE_CHECKING:
    from PIL.Image import Image


class FirstToken(Token):
    """[CLS]. An image's tokens only label its patches, so this one carries the image itself."""

    pixels: Tensor  # [colour, height, width], as the network is fed them

    def __eq__(self, other: object) -> bool:
        """The tokens of two images must not pass for equal."""
        return self is other

    __ne__, __hash__ = object.__ne__, object.__hash__


@dataclass(frozen=True)
class Preprocessor:
    """Resizes an image, and turns each level of a colour into (level × scale − mean) / std."""

    reads_chinese: ClassVar[bool] = False
    padding: ClassVar[Token] = Token(0, "<pad>", is_control=True)  # all images are of one length
    config: PictureConfig
    resample: int  # as Pillow numbers its filters
    scale: float
    mean: tuple[float, ...]  # of red, green and blue
    std: tuple[float, ...]

    def source(self, image: object) -> list[Token]:
        """From a path or a PIL image."""
        from PIL.Image import Image

        if isinstance(image, Image):
            with images.decoding():
                return self.patched(self.resized(image))
        if not isinstance(image, str | os.PathLike):
            raise InputError.of("images.not_an_image", kind=type(image).__name__)
        if not os.path.isfile(image):  # noqa: PTH113  (unlike Path's, it takes any text)
            raise InputError.of("images.no_file", name=os.fspath(image)[:200])
        return self.patched(self.from_file(Path(image)))

    def from_file(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file, images.opened(file) as image:
                return self.resized(image)
        except OSError as error:
            raise InputError.of("images.unreadable", name=path, cause=error.strerror) from None

    def resized(self, image: "Image") -> bytes:
        """The whole of it, squeezed to the model's size: red, green and blue for each pixel."""
        return images.as_seen(image).resize(self.config.image[::-1], self.resample).tobytes()

    def levels(self, rgb: bytes) -> Tensor:
        """[height, width, colour], from the bytes of a resized image."""
        return torch.frombuffer(bytearray(rgb), dtype=torch.uint8).view(*self.config.image, 3)

    def patched(self, rgb: bytes) -> list[Token]:
        scaled = (self.levels(rgb).double() * self.scale).float()
        pixels = (scaled - torch.tensor(self.mean)) / torch.tensor(self.std)
        first = FirstToken(*self.token(0))
        first.pixels = pixels.permute(2, 0, 1)
        return [first, *self.tokens(range(1, 1 + self.config.patches))]

    def tokens(self, ids: Iterable[int]) -> list[Token]:
        return [*map(self.token, ids)]

    def token(self, place: int) -> Token:
        """[CLS], and then r1c1, r1c2 and so on, by row and column."""
        if not place:
            return Token(0, "[CLS]", is_control=True)
        row, column = divmod(place - 1, self.config.grid[1])
        return Token(place, f"r{row + 1}c{column + 1}")

    def text(self, _tokens: Sequence[Token]) -> str:
        return ""  # patches spell nothing


def preprocessor_of(model: Model) -> Preprocessor:
    """Of a model that has "pictures"."""
    return cast(Preprocessor, model.vocabulary)
