"""Merges learned from the learner's text, there and then."""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate, islice
from typing import TypedDict

from ...errors import InputError
from ...page.pictures.view import View
from ...text import bpe

MOST_CHARACTERS = 2000
MOST_MERGES = 60
_RIVALS = 4  # shown beside the pair that won
_WORD = re.compile(r"\w+|\S")


class Round(TypedDict):
    pairs: list[tuple[str, str, int]]  # the one that was merged comes first
    tokens: int  # in the text, after it


class Learned(TypedDict):
    words: list[str]
    joins: list[list[int]]  # for each gap in a word, the merge that closes it, from 1; or 0
    order: list[int]  # the text, as indices of `words`
    rounds: list[Round]
    characters: int
    alphabet: int
    most: int


def check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise InputError.of("tokens.too_long", count=len(text), limit=MOST_CHARACTERS)


@lru_cache(16)  # each step of the player asks again
def learned(text: str) -> View:
    check_length(text)
    counts = Counter(in_order := _WORD.findall(text))
    split = {word: tuple(word) for word in counts}
    joins = {word: [0] * (len(word) - 1) for word in counts}
    rounds = []
    for number, (pair, pairs) in enumerate(islice(bpe.learn(counts), MOST_MERGES), start=1):
        for word, before in split.items():
            split[word] = after = bpe.merge(before, pair)
            for gap in _gaps(before) - _gaps(after) if after != before else ():
                joins[word][gap - 1] = number
        rivals = [one for one, _ in pairs.most_common(_RIVALS + 1) if one != pair][:_RIVALS]
        tokens = sum(len(split[word]) * count for word, count in counts.items())
        rounds.append(Round(pairs=[(*one, pairs[one]) for one in (pair, *rivals)], tokens=tokens))
    places = {word: index for index, word in enumerate(counts)}
    data = Learned(
        words=list(counts),
        joins=list(joins.values()),
        order=[places[word] for word in in_order],
        rounds=rounds,
        characters=sum(map(len, in_order)),
        alphabet=len({*"".join(counts)}),
        most=MOST_MERGES,
    )
    return View("tokens/learning", data)


def _gaps(word: bpe.Word) -> set[int]:
    return set(accumulate(map(len, word)))
