"""Heads: all the heads of one kind."""

import re
from collections.abc import Sequence
from typing import NotRequired, TypedDict

import torch
from torch import Tensor

from ...page.pictures.attention_parts import projections
from ...page.pictures.labels import Sentence, sentence
from ...page.pictures.view import Thinned, View
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.survey import given_mask, layers_of, weights_by_layer
from ...runs.trace import Trace
from ...text.vocabulary import Token

_PUNCTUATION = re.compile(r"[.,;:!?。，；：！？、]+")


class Grid(TypedDict):
    weights: Tensor  # [layer, head, query, key]
    mask: Tensor  # [layer, query, key], which a head's weights may or may not obey
    tokens: Sentence
    kind: str
    parking: list[str]  # as `parking` gives it
    counts: NotRequired[list[int]]  # the heads of each layer, where some have fewer than others


class Find(TypedDict):
    grid: Grid
    pinned: Grid | None
    gaps: list[int] | None  # the only queries on offer, in BERT's gap view


class Concat(TypedDict):
    concat: Tensor  # [query, heads × d_k]
    out: Tensor
    tokens: Sentence
    kind: str
    head: int
    heads: int
    matrices: dict[str, Thinned]


def stacked_weights(trace: Trace, kind: str) -> Tensor:
    """[layer, head, query, key]"""
    return torch.stack(weights_by_layer(trace, kind))


def parking(keys: Sequence[Token]) -> list[str]:
    """Where heads park spare weight: for each key "special", "punctuation", or "" for a word."""

    def level(at: int, token: Token) -> str:
        if at == 0 or (token.is_control and not token.is_mask):
            return "special"
        return "punctuation" if _PUNCTUATION.fullmatch(token.text) else ""

    return [level(at, token) for at, token in enumerate(keys)]


def all_heads(model: Model | None, trace: Trace, kind: str) -> Grid:
    return Grid(
        weights=stacked_weights(trace, kind),
        mask=torch.stack([given_mask(trace, site) for site in layers_of(trace, kind)]),
        tokens=sentence(model, trace),
        kind=kind,
        parking=parking(trace.target_tokens if kind == "decoder" else trace.source_tokens),
    )


def find(
    model: Model, trace: Trace, pinned: Trace | None, kind: str, gaps: list[int] | None = None
) -> View:
    other = None if pinned is None else all_heads(model, pinned, kind)
    return View("heads/find", Find(grid=all_heads(model, trace, kind), pinned=other, gaps=gaps))


def grid(model: Model, trace: Trace, kind: str) -> View:
    return View("heads/heads", all_heads(model, trace, kind))


def same_head(model: Model, pinned: Trace, trace: Trace, kind: str) -> View:
    return View("heads/head", {"grids": [all_heads(model, one, kind) for one in (pinned, trace)]})


def concat(model: Model, trace: Trace, site: Site) -> View:
    data = Concat(
        concat=trace[site.point("heads")].transpose(0, 1).flatten(1),
        out=trace[site.point("out")],
        tokens=sentence(model, trace),
        kind=site.kind,
        head=site.head + 1,
        heads=model.config.heads,
        matrices={name: Thinned(matrix) for name, matrix in projections(model, site).items()},
    )
    return View("heads/concat", data)
