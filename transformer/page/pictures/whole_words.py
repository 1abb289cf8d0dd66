"""Tokens joined into the words that a learner would point at."""

from collections.abc import Sequence
from typing import NamedTuple

from ...runs.model import Model
from ...text.glosses import words
from ...text.vocabulary import Token
from .labels import Label, labels


class Word(NamedTuple):
    places: range  # of its tokens
    label: Label


def _letters(token: Token) -> str:
    return token.text[2:] if token.is_later_piece else token.text


def whole_words(model: Model, tokens: Sequence[Token], side: str) -> list[Word]:
    """Chinese is cut as the model's glosses are. Control tokens count only if there is no other."""
    text, starts = "", []
    for token in tokens:
        text += " " * (token.opens_word and not token.is_later_piece)
        starts.append(len(text))
        text += " " if token.is_control else _letters(token)
    found = words(text, model.card.glosses[side == "target"])
    inside = {start + offset for start, word in found for offset in range(1, len(word))}
    firsts = [at for at, start in enumerate(starts) if start not in inside]
    spans = [range(a, b) for a, b in zip(firsts, [*firsts[1:], len(tokens)], strict=True)]
    named = labels(model, tokens, side)

    def joined(span: range) -> Word:
        label = named[span[0]].copy()
        label["text"] = "".join(_letters(tokens[at]) for at in span)
        label["pinyin"] = "".join(named[at]["pinyin"] for at in span)
        return Word(span, label)

    return [*map(joined, [span for span in spans if not tokens[span[0]].is_control] or spans)]
