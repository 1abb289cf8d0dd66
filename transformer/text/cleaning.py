"""One spelling for sentences that differ only in how they were typed.

A saved model depends on these rules, so a change to what they give needs a new format version.
"""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from functools import cache

from opencc import OpenCC

VERSION = 2
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d"
WIDE_MARKS = "，。？！：；、《》"
FINAL_MARKS = frozenset(".?!。？！")
WORD_START = "▁"

_QUOTES = dict.fromkeys("‘’‚ʼ´`", "'") | dict.fromkeys("“”„«»「」『』", '"')
_RESPELL = str.maketrans(_QUOTES | {WORD_START: " "} | dict.fromkeys("\ufe0e\ufe0f", ""))
_WIDEN = dict(zip(",.?!:;", WIDE_MARKS, strict=False))
_IS_HAN = re.compile(f"[{HAN}]")
_IS_KANA = re.compile(f"[{KANA}]")
_IS_HANGUL = re.compile("[\uac00-\ud7a3]")
_SPACE_BY_CHINESE = re.compile(f" (?=[{HAN}{WIDE_MARKS}])|(?<=[{HAN}{WIDE_MARKS}]) ")
# An ASCII mark beside Chinese or at the end, but not the dots of "..." or "3.5".
_MARK = r"(?:[,?!:;]|(?<!\.)\.(?!\.))"
_NARROW_MARK = re.compile(f'(?<=[{HAN}]){_MARK}|{_MARK}(?=[{HAN}]|"|$)')

# Letters and signs that NFKC would split or replace, though languages are spelled with them.
_LETTERS = (
    "ªº№ŉĿŀ\u02b0-\u02b8\u02e0-\u02e4"  # ordinals, Afrikaans, Catalan, raised letters
    "\u0587\u0675-\u0678\u0e33\u0eb3\u0edc\u0edd\u0f0c"  # Armenian, Kazakh, Thai ำ, Lao, Tibetan
    "\u3131-\u318e"  # Korean letters on their own
)
_FOLDED = re.compile(f"[^{_LETTERS}]+")
_FOLDED_IN_JAPANESE = re.compile(f"[^{_LETTERS}「」『』（），．：；～…]+")
_NARROW_IN_JAPANESE = re.compile(f"(?<=[{HAN}{KANA}ー」』）…])[?!]+")
_SPLIT_AM = re.compile("([\u0e4d\u0ecd])([\u0e48-\u0e4b\u0ec8-\u0ecb]?)[\u0e32\u0eb2]")
# Joiners are spelling in Arabic, Indic and Mongolian script; elsewhere they are stray.
_INVISIBLE_SPELLING = re.compile("[\u0620-\u0dff\u1820-\u18aa][\u200c\u200d\u180e]")

# Taiwan writes 著 for both zhù (to write; notable) and the particle that is 着 in Simplified.
_ZHE = re.compile(
    "(?P<zhu>[显土原名卓专巨昭译遗拙新所编撰]著|(?<![配混结融符迎])合著|(?<![讨议谈争评辩])论著"
    "|(?<!意味)著(?=名(?![单字片牌])|作(?![业文])|[称者述录]|书立)|(?<![一-鿿])著(?=有)|(?<=[他她并还])著(?=有)"
    "|见微知著)|著"
)
_VARIANTS = {"妳": "你", "牠": "它", "衞": "卫", "甚麼": "什么"}  # which OpenCC's t2s leaves


@dataclass(frozen=True)
class TextRules:
    """The rules of one format version for one language, which is "" if unknown.

    Version 1 reads all Han characters as Chinese, folds all of NFKC and drops every joiner.
    """

    version: int = VERSION
    language: str = ""

    def clean(self, text: str) -> str:
        """Plain quotes, half-width letters and digits, single spaces, nothing invisible.

        Chinese also loses its spaces and gains full-width marks. Japanese keeps its own marks.
        """
        if self.version == 1:
            text = _visible(_fold(text))
        else:
            japanese = self.language == "ja" or (not self.language and has_kana(text))
            folded = _FOLDED_IN_JAPANESE if japanese else _FOLDED
            text = folded.sub(lambda run: _fold(run[0]), text)
            text = _visible(
                text, {joined.end() - 1 for joined in _INVISIBLE_SPELLING.finditer(text)}
            )
            text = _SPLIT_AM.sub(lambda am: am[2] + ("ำ" if am[1] == "\u0e4d" else "ຳ"), text)
            if japanese:
                text = _NARROW_IN_JAPANESE.sub(
                    lambda m: "".join(map(_WIDEN.__getitem__, m[0])), text
                )
        if has_chinese(text) and self.is_chinese(text):
            text = re.sub(r" (?=[,.?!:;](?: |$))", "", _SPACE_BY_CHINESE.sub("", text))
            text = _SPACE_BY_CHINESE.sub("", _NARROW_MARK.sub(lambda mark: _WIDEN[mark[0]], text))
        return text

    def simplified(self, text: str) -> str:
        """Cleaned, with Traditional Chinese characters as Simplified."""
        text = self.clean(text)
        if not (has_chinese(text) and self.is_chinese(text)):
            return text
        if self.version == 1:
            return _converter().convert(text)
        for variant, usual in _VARIANTS.items():
            text = text.replace(variant, usual)
        return _ZHE.sub(lambda found: found["zhu"] or "着", _converter().convert(text))

    def is_chinese(self, text: str) -> bool:
        """Are this text's Han characters, if it has any, to be read as Chinese?"""
        if self.version == 1 or self.language == "zh":
            return True
        return not (self.language or has_kana(text) or _IS_HANGUL.search(text))


def clean(text: str) -> str:
    return TextRules().clean(text)


def has_chinese(text: str) -> bool:
    return bool(_IS_HAN.search(text))


def has_kana(text: str) -> bool:
    return bool(_IS_KANA.search(text))


def lower(text: str) -> str:
    """Lower case, character for character, so that offsets into `text` still hold."""
    return "".join(c.lower()[0] for c in text)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_RESPELL))


def _visible(text: str, spared: Container[int] = ()) -> str:
    characters = (
        c
        for at, c in enumerate(text)
        if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf", "Cs") or at in spared
    )
    return " ".join("".join(characters).split())


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")
