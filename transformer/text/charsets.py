"""Bytes → lines of text, in whichever encoding they were saved."""

import io
import re
from functools import cache
from itertools import islice

from ..errors import InputError

_NAMES = {
    "utf-8": "UTF-8",
    "gb18030": "GB18030",
    "cp950": "Big5",
    "cp1252": "Windows-1252",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "utf-32-le": "UTF-32",
    "utf-32-be": "UTF-32",
}
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")  # 32's mark starts as 16's
_SAMPLE = 40_000
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_CHINESE_IN_UTF8 = re.compile(rb"(?:[\xe3-\xe9][\x80-\xbf]{2}){5}")
# Western text has an accent or two within a word, and marks around it. Chinese read as Western
# has long runs of both.
_MARKS = "[‘’‚“”„«»‹›–—…•€£°´©®™×\xa0]{0,3}"
_LETTER = "[À-ÖØ-öø-ÿŒœŠšŽž]"
_ACCENTS = f"(?:(?<=[A-Za-z]){_LETTER}{{2}}|{_LETTER}{{2}}(?=[a-z])|{_LETTER})?"
_WESTERN = re.compile(f"(?<![^\0-\x7f]){_MARKS}[¿¡]?{_ACCENTS}{_MARKS}(?![^\0-\x7f])")
_INSIDE_A_WORD = re.compile("(?<=[A-Za-z])[一-鿿](?![^\0-\x7f])|(?<![^\0-\x7f])[一-鿿](?=[a-z])")
_PINYIN = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜü"


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text, with every line end as \\n, and the name of its encoding."""
    marked = (codec for codec in _MARKED if data.startswith("\ufeff".encode(codec)))
    codec = next(marked, "") or _guess(data)
    try:
        text = _unify(data.decode(codec or "utf-8"))
    except UnicodeDecodeError as error:
        line = _unify(data[: error.start].decode(codec or "utf-8")).count("\n") + 1
        raise _unreadable(name, line, codec) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"Line {line} of {name} holds a NUL character, so it is not text or is damaged.",
            f"{name} 的第 {line} 行含有空字符（NUL），文件不是文本或已损坏。",
        )
    if len(_CONTROL.findall(head := text[:_SAMPLE])) > 1 + len(head) / 20:
        raise _unreadable(name, 1, "")
    # GB18030 would accept most UTF-8 lines that were added to the file, as nonsense.
    if not codec.startswith("utf") and (added := _CHINESE_IN_UTF8.search(data)):
        raise _unreadable(name, data.count(b"\n", 0, added.start()) + 1, codec)
    return text, _NAMES[codec or "utf-8"]


def split_lines(text: str) -> list[str]:
    """Not `splitlines`, which would also end a line at U+2028 and put two files out of step."""
    return text.removesuffix("\n").split("\n") if text else []


def _unify(text: str) -> str:
    """Joined files have byte-order marks in the middle, and DOS ends a file with Ctrl-Z."""
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def _guess(data: bytes) -> str:
    """The codec that gives the most ordinary text, or "" if none gives any.

    The detector misjudges a few short lines, so it only chooses among equally ordinary readings.
    """
    samples = dict.fromkeys(("utf-16-le", "utf-16-be"), data[:_SAMPLE])
    if b"\0" not in data:
        try:
            data.decode()
            return "utf-8"
        except UnicodeDecodeError:
            telling = (line for line in io.BytesIO(data) if not line.isascii())
            sample = b"".join(islice(telling, 300))[:_SAMPLE]
        # Korean fills the very codes of the commonest Chinese characters, but only half of them.
        korean = set(sample.decode("euc_kr", "ignore"))
        if sum("가" <= c <= "힣" for c in korean) > 30 and not any(
            "一" <= c <= "鿿" for c in korean
        ):
            return ""
        samples = dict.fromkeys(("utf-8", "gb18030", "cp950", "cp1252"), sample) | samples
    scores = {codec: _ordinary(sample, codec) for codec, sample in samples.items()}
    best = [codec for codec, score in scores.items() if score == max(0.6, *scores.values())]
    if len(best) > 1:
        from charset_normalizer import from_bytes

        if match := from_bytes(samples[best[0]], cp_isolation=best).best():
            return next((c for c in best if c.replace("-", "_") == match.encoding), best[0])
    return best[0] if best else ""


def _ordinary(sample: bytes, codec: str) -> float:
    """The share of the telling characters that one would expect in text of this encoding."""
    text = sample.decode(codec, "replace")
    simplified, traditional = _common("gb2312", 0xB0A1, 0xD7F9), _common("big5", 0xA440, 0xC67E)
    if codec.startswith("utf-16"):
        usual = sum("\t" <= c < "\u0530" or c in simplified or c in traditional for c in text)
        return usual / max(1, len(text))
    telling = [c for c in text if not c.isascii()]
    if codec == "utf-8":
        score: float = len(telling) - text.count("\ufffd")
    elif codec == "cp1252":
        score = sum(map(len, _WESTERN.findall(text)))
    else:
        own, other = (simplified, traditional) if codec == "gb18030" else (traditional, simplified)
        score = sum(1 if c in own else 0.9 * (c in other or c in _PINYIN) for c in telling)
        score -= len(_INSIDE_A_WORD.findall(text)) / 2
    return score / max(1, len(telling))


@cache
def _common(codec: str, first: int, last: int) -> frozenset[str]:
    """Both Chinese standards keep their everyday characters in one block."""
    block = "".join(code.to_bytes(2).decode(codec, "ignore") for code in range(first, last + 1))
    return frozenset(
        c for c in block + "，。？！：；、《》（）“”‘’「」『』…—·～　" if not c.isascii()
    )


def _unreadable(name: str, line: int, codec: str) -> InputError:
    if codec:
        return InputError(
            f"Line {line} of {name} is not {_NAMES[codec]}, as the rest is. "
            "Correct that line and save the file as UTF-8.",
            f"{name} 的第 {line} 行与其余内容不同，不是 {_NAMES[codec]} 编码。"
            "请改正这一行，再把文件另存为 UTF-8。",
        )
    return InputError(
        f"Line {line} of {name} is not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252. "
        "If it is a text file, save it as UTF-8.",
        f"{name} 的第 {line} 行不是 UTF-8、UTF-16、GB18030、Big5 或 Windows-1252 编码的文字。"
        "如果它是文本文件，请另存为 UTF-8。",
    )
