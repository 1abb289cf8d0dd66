"""Bytes → text, in whichever encoding it was saved."""

import codecs
import re

from ...errors import InputError
from .table import Remark

# The encodings that we read, by chardet's name for each. Among all that it knows, it takes a few
# words of Chinese for Thai, and of French for Czech.
_NAMES = {
    "ascii": "UTF-8",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "utf-32": "UTF-32",
    "gb18030": "GB18030",
    "big5hkscs": "Big5",
    "cp1252": "Windows-1252",
}
_CODECS = {"ascii": "utf-8", "big5hkscs": "cp950"}  # Big5 as Windows writes it
# It may also name these, so that such a file is refused rather than taken for one of ours.
_WINDOWS = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256")
_OTHERS = ("cp932", "euc_jis_2004", "cp949", *_WINDOWS)
_DAMAGEABLE = ("utf-8", "gb18030", "big5hkscs")  # in these, a byte can be out of place
_SAMPLE = 100_000  # bytes
_FEW = 8  # bytes that are not ASCII, as in one short comment: too few to tell an encoding by
_HIGH = re.compile(rb"[\x80-\xff]")
_ASCII = bytes(range(128))


def decode(data: bytes, name: str) -> tuple[str, list[Remark]]:
    """The text, and remarks on how it was read. A byte that does not belong is refused."""
    sample = _sample(data)
    encoding, confidence = _named(sample)
    if not encoding.startswith(("ascii", "utf")):
        encoding = _if_damaged(sample, encoding, confidence) or encoding
    if encoding not in _NAMES and b"\0" not in sample and 0 < _count_high(sample) <= _FEW:
        encoding = "utf-8"  # so that the refusal gives the place of the first of them
    if encoding not in _NAMES:
        raise InputError.of("corpus.not_text", name=name)
    codec = _CODECS.get(encoding, encoding)
    decoder = codecs.getincrementaldecoder(codec)()  # it holds back half a character at the end
    try:
        text = decoder.decode(data)
    except UnicodeDecodeError as error:
        raise _stray_byte(name, data, encoding, error) from None
    remarks = [Remark.of("corpus.encoding", name=name, encoding=_NAMES[encoding])]
    if decoder.getstate()[0]:
        remarks.append(Remark.of("corpus.cut_character", name=name))
    if text.endswith("\0"):
        remarks.append(Remark.of("corpus.padding", name=name))
    return text.rstrip("\0"), remarks


def split_lines(text: str) -> list[str]:
    """Not `splitlines`, which would also end a line at U+2028 and put two files out of step."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _sample(data: bytes) -> bytes:
    """From just before the first byte that is not ASCII, since chardet weighs only the start."""
    first = None if data.isascii() else _HIGH.search(data)
    start = max(0, first.start() - 64) // 4 * 4 if first else 0  # UTF-16 and 32 stay in step
    sample = data[start : start + _SAMPLE]
    body = sample.rstrip(b"\0\x1a\r\n")  # old programs pad the end, which makes it look binary
    is_padded = re.search(rb"\0\0|\x1a", sample[len(body) :]) and b"\0" not in body[:100]
    return body if is_padded else sample  # in UTF-16 and UTF-32, NULs are parts of characters


def _count_high(sample: bytes) -> int:
    return len(sample.translate(None, _ASCII))


def _named(sample: bytes) -> tuple[str, float]:
    import chardet

    found = chardet.detect(
        sample, include_encodings=[*_NAMES, *_OTHERS], compat_names=False, no_match_encoding=None
    )
    name = found["encoding"] or ""
    if name in _WINDOWS and sample.decode(name, "replace") == sample.decode("cp1252", "replace"):
        name = "cp1252"  # they share quotation marks and many accents
    return name, found["confidence"]


def _if_damaged(sample: bytes, guess: str, to_beat: float) -> str:
    """The encoding that it would have without a few of its bytes. Decoding in it stops at those.

    One stray byte rules the true encoding out, and chardet then names whichever is left. Its
    confidence does not give that away: it is low for a short text, and high for English in any.
    """
    high = _count_high(sample)
    # Much of any Chinese happens to be valid in another encoding, and little of Western text is.
    most = max(1, high // 10) if guess in _DAMAGEABLE else (high - 1) // 2
    found = []
    for encoding in _DAMAGEABLE:
        intact = sample.decode(encoding, "ignore").encode(encoding)
        if 0 < (lost := len(sample) - len(intact)) <= most:
            named, confidence = _named(intact)
            if named == encoding and confidence > to_beat:
                found.append((lost, -confidence, encoding))
    return min(found)[-1] if found else ""


def _stray_byte(name: str, data: bytes, encoding: str, error: UnicodeDecodeError) -> InputError:
    at = len(data) - len(error.object) + error.start  # a decoder may have dropped the mark
    lines = split_lines(data[:at].decode(_CODECS.get(encoding, encoding), "replace") + "?")
    place = {"line": len(lines), "column": len(lines[-1]), "byte": data[at]}
    return InputError.of("corpus.stray_byte", name=name, encoding=_NAMES[encoding], **place)
