"""BERT's guesses for hidden tokens."""

from collections.abc import Sequence
from typing import TypedDict

import torch
from torch import Tensor

from ...page.pictures.labels import Label, labels, likeliest, longest_word
from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.sites import sites
from ...runs.trace import Trace
from ...text.vocabulary import Token
from ..heads.grid import parking


class Gap(TypedDict):
    at: int
    guesses: list[tuple[Label, float]]
    truth: float | None  # the probability of the token that a click has hidden
    looks: Tensor  # at each position, over the upper half of the layers


class Fill(TypedDict):
    typed: list[Label]
    fed: list[Label]
    segments: list[int] | None  # if the model tells its two sentences apart
    parking: list[str]
    gaps: list[Gap]


def gap_places(model: Model, typed: Sequence[Token], token: int) -> list[int]:
    """Each typed [MASK]; and first `token`, from 1, which a click has hidden."""
    places = [at for at, one in enumerate(typed) if one == model.hidden(one)]
    if places and not token:
        return places
    at = min(token or longest_word(typed), len(typed)) - 1
    at = at if not typed[at].is_control or at in places else longest_word(typed) - 1
    return [at, *(other for other in places if other != at)]


def fills_gaps(model: Model) -> bool:
    return model.writes == "gaps" and model.has("output layer")


def with_gaps(model: Model, typed: Sequence[Token], token: int) -> tuple[Token, ...]:
    places = gap_places(model, typed, token)
    return tuple(model.hidden(one) if at in places else one for at, one in enumerate(typed))


def fill(model: Model, typed: Sequence[Token], token: int, trace: Trace) -> View:
    """`trace` is the run on `with_gaps`."""
    upper = sites(model.config, "encoder")[model.config.encoder_layers // 2 :]
    looks = torch.cat([trace[site.point("weights")] for site in upper]).mean(0)
    chances = trace["probabilities"]
    gaps = [
        Gap(
            at=at,
            guesses=likeliest(model, chances[at], 6),
            truth=None if typed[at] == trace.given[at] else chances[at, typed[at].id].item(),
            looks=looks[at],
        )
        for at in sorted(gap_places(model, typed, token))
    ]
    data = Fill(
        typed=labels(model, typed, "source"),
        fed=labels(model, trace.given, "source"),
        segments=[token.segment for token in typed] if model.config.segments > 1 else None,
        parking=parking(trace.given),
        gaps=gaps,
    )
    return View("family/fill", data)
