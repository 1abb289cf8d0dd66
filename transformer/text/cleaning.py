"""One spelling for sentences that differ only in how they were typed.

A saved model depends on these rules: changing what they give changes the model file's format.
"""

import re
import unicodedata
from functools import cache

from opencc import OpenCC

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
WIDE_MARKS = "，。？！：；、《》"
FINAL_MARKS = frozenset(".?!。？！")
WORD_START = "▁"

_QUOTES = dict.fromkeys("‘’‚ʼ´`", "'") | dict.fromkeys("“”„«»「」『』", '"')
_RESPELL = str.maketrans(_QUOTES | {WORD_START: " "} | dict.fromkeys("\ufe0e\ufe0f", ""))
_WIDEN = dict(zip(",.?!:;", WIDE_MARKS, strict=False))
_IS_HAN = re.compile(f"[{HAN}]")
_SPACE_BY_CHINESE = re.compile(f" (?=[{HAN}{WIDE_MARKS}])|(?<=[{HAN}{WIDE_MARKS}]) ")
# An ASCII mark beside Chinese or at the end, but not the dots of "..." or "3.5".
_MARK = r"(?:[,?!:;]|(?<!\.)\.(?!\.))"
_NARROW_MARK = re.compile(f'(?<=[{HAN}]){_MARK}|{_MARK}(?=[{HAN}]|"|$)')


def has_chinese(text: str) -> bool:
    return bool(_IS_HAN.search(text))


def clean(text: str) -> str:
    """Plain quotes, half-width letters and digits, single spaces, nothing invisible.

    Chinese also loses its spaces and gains full-width marks.
    """
    text = unicodedata.normalize("NFKC", text.translate(_RESPELL))
    visible = (c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    text = " ".join("".join(visible).split())
    if has_chinese(text):
        text = re.sub(r" (?=[,.?!:;](?: |$))", "", _SPACE_BY_CHINESE.sub("", text))
        text = _SPACE_BY_CHINESE.sub("", _NARROW_MARK.sub(lambda mark: _WIDEN[mark[0]], text))
    return text


def simplify(text: str) -> str:
    """Traditional Chinese characters → Simplified."""
    return _converter().convert(text) if has_chinese(text) else text


def lower(text: str) -> str:
    """Lower case, character for character, so that offsets into `text` still hold."""
    return "".join(c.lower()[0] for c in text)


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")
