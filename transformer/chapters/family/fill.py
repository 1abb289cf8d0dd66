"""BERT's guesses for hidden tokens."""

from collections.abc import Sequence
from typing import TypedDict

import torch
from torch import Tensor

from ...page.pictures.labels import Label, labels, likeliest, longest_word
from ...page.pictures.view import View
from ...page.windows import spans_ahead
from ...runs.excerpt import Stretch, index_of
from ...runs.model import Model
from ...runs.request import Request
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
    """Each typed [MASK]; and first `token`, from 1, which a click has hidden.

    Of a long text, `typed` is the window, and these count from its start.
    """
    places = [at for at, one in enumerate(typed) if one == model.hidden(one)]
    if places and not token:
        return places
    at = index_of(typed, token) if token else longest_word(typed) - 1
    at = at if not typed[at].is_control or at in places else longest_word(typed) - 1
    return [at, *(other for other in places if other != at)]


def fills_gaps(model: Model) -> bool:
    return model.writes == "gaps" and model.has("output layer")


def shown_tokens(model: Model, request: Request) -> Stretch:
    return Stretch(request.given, spans_ahead(model, request).source)


def with_gaps(model: Model, typed: Stretch, token: int) -> tuple[Token, ...]:
    places = [typed.kept[at] for at in gap_places(model, typed, token)]
    return tuple(model.hidden(one) if at in places else one for at, one in enumerate(typed.whole))


def fill(model: Model, typed: Sequence[Token], token: int, trace: Trace) -> View:
    """`trace` is the run on `with_gaps`."""
    upper = sites(model.config, "encoder")[model.config.encoder_layers // 2 :]
    looks = torch.cat([trace[site.point("weights")] for site in upper]).mean(0)
    chances, fed = trace["probabilities"], trace.source_tokens
    gaps = [
        Gap(
            at=at,
            guesses=likeliest(model, chances[at], 6),
            truth=None if typed[at] == fed[at] else chances[at, typed[at].id].item(),
            looks=looks[at],
        )
        for at in sorted(gap_places(model, typed, token))
    ]
    data = Fill(
        typed=labels(model, typed, "source"),
        fed=labels(model, fed, "source"),
        segments=[token.segment for token in typed] if model.config.segments > 1 else None,
        parking=parking(fed),
        gaps=gaps,
    )
    return View("family/fill", data)
