"""A file of sentence pairs: UTF-8, tab-separated, source first."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .languages import NAMES, guess_language

Pair = tuple[str, str]
_HEADINGS = {*NAMES, *(names[0].lower() for names in NAMES.values()), "source", "target"}


@dataclass(frozen=True)
class Corpus:
    pairs: list[Pair]
    languages: list[str]
    skipped: list[int]  # the numbers of lines that held text but no pair


def read_text(data: bytes, name: str) -> list[str]:
    """The lines of a UTF-8 file, or of a UTF-16 file with its mark."""
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line} of {name} is not UTF-8. Save the file as UTF-8.",
            f"{name} 的第 {line} 行不是 UTF-8 编码，请把文件另存为 UTF-8。",
        ) from None
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def read_corpus(path: Path) -> Corpus:
    """Columns after the second are ignored. A first row such as `zh<TAB>en` names the languages."""
    pairs: list[Pair] = []
    skipped = []
    for number, line in enumerate(read_text(path.read_bytes(), path.name), start=1):
        source, target, *_ = (cell.strip() for cell in f"{line}\t".split("\t"))
        if source and target:
            pairs.append((source, target))
        elif line.strip():
            skipped.append(number)
    header = pairs.pop(0) if pairs and {*map(str.lower, pairs[0])} <= _HEADINGS else ("", "")
    if not pairs:
        raise InputError(
            f"{path.name} has no sentence pairs. Each line needs a sentence, a tab and its "
            "translation, such as: 你好。<TAB>Hello.",
            f"{path.name} 中没有句对。每行应为原文、制表符、译文，例如：你好。<TAB>Hello.",
        )
    languages = [
        name.lower() if name.lower() in NAMES else guess_language(" ".join(side[:200]))
        for name, side in zip(header, zip(*pairs, strict=True), strict=True)
    ]
    return Corpus(pairs, languages, skipped)
