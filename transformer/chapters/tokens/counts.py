"""One text under several tokenizers, and a text as bytes."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypedDict

from ...page.pictures.labels import Label, labels
from ...page.pictures.view import View
from ...text.cleaning import has_chinese
from ...text.vocabulary import Vocabulary
from .merges import is_byte_level

MOST_DRAWN = 100  # characters, as bytes
_MOST_TOKENS = 40  # that are drawn of each cutting


class Cutting(TypedDict):
    names: list[str]  # of the models that cut it so, with a vocabulary of this size
    method: str
    size: int
    tokens: list[Label]  # the first ones
    pieces: list[str]  # all of them
    unknown: int


class Spelling(TypedDict):
    characters: list[tuple[str, list[int]]]  # each with its bytes in UTF-8
    tokens: list[int] | None  # the bytes in each; none without a tokenizer of bytes


class Bytes(TypedDict):
    texts: list[Spelling]  # Chinese, then English if there is a translation
    own: bool  # the Chinese is the learner's
    undrawn: int  # characters at its end
    name: str
    size: int
    chinese: int  # tokens of the vocabulary that hold a whole Chinese character


def cuttings(vocabularies: Mapping[str, Vocabulary], text: str) -> View:
    """Without the marks that a model adds, such as [CLS]."""
    found: dict[object, Cutting] = {}
    for name, vocabulary in vocabularies.items():
        added = {token.id for token in vocabulary.source("a") if token.is_control}
        tokens = tuple(token for token in vocabulary.source(text) if token.id not in added)
        new = Cutting(
            names=[],
            method=_method(vocabulary),
            size=len(vocabulary),
            tokens=labels(None, tokens[:_MOST_TOKENS], "source"),
            pieces=[token.text for token in tokens],
            unknown=sum(not token.known for token in tokens),
        )
        found.setdefault((len(vocabulary), tokens), new)["names"].append(name)
    return View("tokens/cuttings", {"cuttings": list(found.values())})


def _method(vocabulary: Vocabulary) -> str:
    if is_byte_level(vocabulary):
        return "bytes"
    if all(len(p) == 1 or at in vocabulary.controls for at, p in enumerate(vocabulary.pieces)):
        return "characters"
    return type(vocabulary.tokenizer.model).__name__.lower()


def as_bytes(texts: list[str], typed: int, name: str, vocabulary: Vocabulary | None) -> View:
    """`typed` is the length of the learner's Chinese, or 0 for an example."""
    data = Bytes(
        texts=[_spelling(text, vocabulary) for text in texts],
        own=typed > 0,
        undrawn=max(0, typed - MOST_DRAWN),
        name=name,
        size=len(vocabulary) if vocabulary else 0,
        chinese=chinese_tokens(vocabulary) if vocabulary else 0,
    )
    return View("tokens/bytes", data)


def _spelling(text: str, vocabulary: Vocabulary | None) -> Spelling:
    """The bytes are those that the tokenizer read, should it add a space or respell an accent."""
    sizes = None
    if vocabulary:
        found = vocabulary.tokenizer.encode(text, add_special_tokens=False)
        text = vocabulary.tokenizer.decoder.decode(found.tokens)
        sizes = [len(piece) for piece in found.tokens]
    return Spelling(characters=[(one, [*one.encode()]) for one in text], tokens=sizes)


@lru_cache(4)
def chinese_tokens(vocabulary: Vocabulary) -> int:
    decode = vocabulary.tokenizer.decoder.decode
    return sum(has_chinese(decode([piece])) for piece in vocabulary.pieces if not piece.isascii())
