"""A tokenizer's own labels, such as Ġcat, ▁cat and ##ting, as the tokens that our pictures draw."""

import re
from collections.abc import Sequence

from ..families.pieces import byte_labels, from_byte_piece, from_sentence_piece
from ..text.vocabulary import Token

_CONTROL = re.compile(r"\[[A-Z]{3,}\]|</?(s|pad|unk|mask|cls|sep|[be]os|\w+_\w+)>|<[|｜].+[|｜]>")
_CONTINUES = re.compile(r"##(?=[^#])")


def readable(labels: Sequence[str]) -> list[Token]:
    """Which kind of tokenizer wrote them is told from the labels themselves."""
    labels = [label.encode(errors="replace").decode() for label in labels]
    controls = [bool(_CONTROL.fullmatch(label)) for label in labels]
    pieces = [
        label.encode() if is_control else piece
        for label, is_control, piece in zip(labels, controls, _as_bytes(labels), strict=True)
    ]
    spelled = zip(byte_labels(pieces), pieces, controls, strict=True)
    return [Token(0, text, piece[:1] == b" ", is_control=flag) for text, piece, flag in spelled]


def _as_bytes(labels: list[str]) -> list[bytes]:
    """The text of each label, after a space if it opens a word."""
    whole = "".join(labels)
    if "▁" in _CONTROL.sub("", whole):
        return [from_sentence_piece(label) for label in labels]
    pieces = [from_byte_piece(label) for label in labels]
    if "Ġ" in whole or "Ċ" in whole or _spell_wide_characters(pieces, whole):
        return pieces
    if any(label.startswith(" ") and label.strip() for label in labels):  # decoded one by one
        return [label.encode() for label in labels]
    return [(one[2:] if _CONTINUES.match(one) else f" {one}").encode() for one in labels]


def _spell_wide_characters(pieces: list[bytes], labels: str) -> bool:
    """Chinese in GPT-2's bytes has no Ġ to know it by, but it decodes to new characters."""
    text = b"".join(pieces).decode(errors="replace").rstrip("\ufffd")
    return "\ufffd" not in text and not "".join({*text} - {*labels}).isascii()
