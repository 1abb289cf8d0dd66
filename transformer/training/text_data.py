"""What a language model learns from and is scored on: one text, split in two."""

import zlib
from dataclasses import dataclass, replace

from ..text.corpus.table import Remark
from ..text.languages import guess_language
from ..text.plain_text import TEXTS, is_ours, our_text, read_plain_text

_FEWEST = 2000  # a shorter text has no characters to spare
_MOST_HELD_OUT = 200_000


@dataclass(frozen=True)
class TextData:
    text: str
    held_out: str
    has_dev: bool = False  # the held-out text is from another file
    credit: str = ""
    remarks: tuple[Remark, ...] = ()  # how its files were read

    @classmethod
    def of_text(cls, text: str, dev: str = "", credit: str = "") -> "TextData":
        """Without `dev`, the last tenth is held out, as in nanoGPT."""
        if dev or len(text) < _FEWEST:
            return cls(text, dev, bool(dev), credit)
        cut = max(len(text) * 9 // 10, len(text) - _MOST_HELD_OUT)
        return cls(text[:cut], text[cut:], credit=credit)

    @classmethod
    def of_ours(cls, name: str) -> "TextData":
        return cls.of_text(our_text(name), credit=TEXTS[name])

    @classmethod
    def read(cls, *sources: str, dev: str = "", whole: bool = False) -> "TextData":
        """Each is a file, or the name of one of our texts."""
        credit = " ".join(dict.fromkeys(TEXTS[name] for name in sources if is_ours(name)))
        text, remarks = read_plain_text(*sources, whole=whole)
        held_out, more = read_plain_text(dev, whole=whole) if dev else ("", [])
        return replace(cls.of_text(text, held_out, credit), remarks=(*remarks, *more))

    @property
    def identity(self) -> dict[str, int]:
        """The checksums by which a checkpoint knows its text."""
        return {"dev": zlib.crc32(self.held_out.encode()), "corpus": zlib.crc32(self.text.encode())}

    @property
    def language(self) -> str:
        return guess_language(self.text)
