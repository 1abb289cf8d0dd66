"""Start: one token in two sentences, the same going in and apart coming out."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypedDict

import torch
from torch import Tensor

from ...page.pictures.labels import Label, labels
from ...page.pictures.two_sentences import SHOWN, degrees, inner, is_word, longest, tokens_read
from ...page.pictures.view import View
from ...runs.excerpt import index_of
from ...runs.model import Model
from ...runs.sites import Site, sites, stacks
from ...runs.trace import Trace
from ...text.vocabulary import Token

_CLEAR_LOOK = 0.3  # the least weight at which a written word is said to draw on the token


class Reading(TypedDict):
    tokens: list[Label]
    at: int  # the token that is followed
    going_in: Tensor  # its first numbers, as is coming_out
    coming_out: Tensor
    output: str
    written: str  # a word of the output that looks at it


class Context(TypedDict):
    readings: list[Reading]
    choices: list[int]  # the positions that can be followed
    angles: Tensor  # between the two vectors: as embeddings, as input, then after each layer
    adds_positions: bool
    stack: str
    d_model: int
    alone: bool  # the second sentence is the token by itself
    unshared: bool  # because the sentence to compare with lacks it


def followed(tokens: Sequence[Token], other: Sequence[Token], token: int, word: str = "") -> int:
    """The learner's choice (from 1), or else `word`, or else the longest word that both have."""
    text = inner(tokens)
    if token:
        return min(max(index_of(tokens, token), text[0]), text[-1])
    shared = [at for at in text if is_word(tokens[at]) and has(other, tokens[at])]
    among = [at for at in shared if tokens[at].text == word] or shared
    return longest(tokens, among or text[1:] or text)  # a decoder's first token reads nothing


def has(tokens: Sequence[Token], token: Token) -> bool:
    return any(one.id == token.id for one in tokens)


def by_itself(token: Token, sentence: Sequence[Token]) -> tuple[Token, ...]:
    """`sentence` with this one token in place of its text."""
    text = inner(sentence)
    return (*sentence[: text.start], token._replace(segment=0), *sentence[text.stop :])


def context(model: Model, traces: Sequence[Trace], at: int, pointer: Site, compared: bool) -> View:
    """`at` is in the first trace. `compared` says that there was a sentence to compare with."""
    config, stack = model.config, stacks(model.config)[0]
    first, second = map(tokens_read, traces)
    twins = (place for place, token in enumerate(second) if token.id == first[at].id)
    places = at, min(twins, key=lambda place: abs(place - at))
    points = [f"{stack}.embedding", f"{stack}.input"]
    points += [site.result(config) for site in sites(config, f"{stack}-ffn")]
    paths = [
        torch.stack([trace[point][place] for point in points])
        for trace, place in zip(traces, places, strict=True)
    ]
    readings = [
        Reading(
            tokens=labels(model, tokens_read(trace), "source"),
            at=place,
            going_in=path[0, :SHOWN],
            coming_out=path[-1, :SHOWN],
            output="" if model.writes == "gaps" else trace.output,
            written=_written(trace, place, pointer) if model.has("cross-attention") else "",
        )
        for trace, place, path in zip(traces, places, paths, strict=True)
    ]
    alone = len(inner(second)) == 1
    data = Context(
        readings=readings,
        choices=list(inner(first)),
        angles=degrees(paths[0], paths[1]),
        adds_positions=config.positions in ("sinusoidal", "learned"),
        stack=stack,
        d_model=config.d_model,
        alone=alone,
        unshared=alone and compared,
    )
    return View("start/context", data)


def _written(trace: Trace, at: int, pointer: Site) -> str:
    """The longest whole word with a piece that looks clearly there: the noun, not its article."""
    tokens = trace.predicted_tokens
    looks = trace[pointer.point("weights")][pointer.head, :, at].nan_to_num()
    starts = [i for i, label in enumerate(labels(None, tokens, "target")) if not label["continues"]]
    words = [
        "".join(token.text for token in tokens[start:end])
        for start, end in pairwise([*starts, len(tokens)])
        if is_word(tokens[start]) and looks[start:end].max() >= _CLEAR_LOOK
    ]
    return max(words, key=len, default="")
