"""The whole: one token's way from its embedding to a prediction."""

from collections.abc import Sequence
from typing import TypedDict

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ...page.pictures import tops
from ...page.pictures.attention_parts import key_labels, whole_rows
from ...page.pictures.labels import Label, Sentence, likeliest, longest_word, sentence
from ...page.pictures.view import View
from ...runs.excerpt import index_of
from ...runs.model import Model
from ...runs.sites import KINDS, SUBLAYERS, Site, sites
from ...runs.trace import Trace

_LISTED = 5
_TOP = 64  # how many of the vocabulary's logits and probabilities are drawn


class Listed(TypedDict):
    token: Label
    value: float


class Stop(TypedDict):
    part: str
    side: str
    vector: Tensor
    layer: int
    similarity: float | None  # to the stop before
    fired: int  # neurons, in a feed-forward sublayer
    lists: str  # what `list` holds: "read", "guess" or "final"
    list: list[Listed]
    top: bool  # the vector holds the likeliest tokens only


class Journey(TypedDict):
    tokens: Sentence
    stops: list[Stop]
    followed: dict[str, int]  # the position on each side that it passes through


def way(model: Model, trace: Trace, side: str, token: int, names: Sequence[str] = ()) -> View:
    """The figure is entered where the text is, so a token of the translation does not apply."""
    elsewhere = side == "target" and bool(trace.source and trace.target)
    return View("model/way", _journey(model, trace, "source", 0 if elsewhere else token, names))


def journey(model: Model, trace: Trace, side: str, token: int, names: Sequence[str] = ()) -> View:
    return View("model/follow", _journey(model, trace, side, token, names))


def _journey(model: Model, trace: Trace, side: str, token: int, names: Sequence[str]) -> Journey:
    """`token` counts from 1; 0 picks one. `names` are those of a classifier's labels.

    A source token's own vector ends at the top of the encoder. Its journey goes on with the
    target position that looks at it most, over the upper half of the decoder's layers.
    """
    tokens = sentence(model, trace)
    side = side if trace.source and trace.target else "source" if trace.source else "target"
    mine = trace.source_tokens if side == "source" else trace.target_tokens
    position = index_of(mine, token) if token else longest_word(mine) - 1
    followed = {side: position}
    if side == "source" and tokens["target"]:
        upper = sites(model.config, "cross")[model.config.decoder_layers // 2 :]
        looks = torch.cat([trace[site.point("weights")] for site in upper]).mean(0)
        followed["target"] = int(looks[:, position].argmax())
    stops = [stop for at in followed.items() for stop in _stack(model, trace, *at)]
    if model.has("output layer"):
        stops += _prediction(model, trace, *list(followed.items())[-1])
    elif tops.has_top(model):
        stops += _top(model, trace, side, position, names)
    return Journey(tokens=tokens, stops=stops, followed=followed)


def _stop(part: str, side: str, vector: Tensor, layer: int = 0, top: bool = False) -> Stop:
    return Stop(
        part=part,
        side=side,
        vector=vector,
        layer=layer,
        similarity=None,
        fired=0,
        lists="",
        list=[],
        top=top,
    )


def _listed(pairs: list[tuple[Label, float]]) -> list[Listed]:
    return [{"token": token, "value": value} for token, value in pairs]


def _stack(model: Model, trace: Trace, side: str, position: int) -> list[Stop]:
    stack = "encoder" if side == "source" else "decoder"
    stops = [
        _stop(f"{stack}-embedding", side, trace[f"{stack}.embedding"][position]),
        _stop(f"{stack}-positions", side, trace[Site(stack).point("input")][position]),
    ]
    keys = {kind: key_labels(model, trace, Site(kind)) for kind in KINDS}
    for site in sites(model.config, *SUBLAYERS):
        if site.stack == stack:
            stops.append(_sublayer(model, trace, keys, site, side, position))
    vectors = torch.stack([stop["vector"] for stop in stops])
    similarities = cosine_similarity(vectors[:-1], vectors[1:]).tolist()
    for stop, similarity in zip(stops[1:], similarities, strict=True):
        stop["similarity"] = similarity
    ends = [at for at, stop in enumerate(stops) if stop["part"] == "decoder-ffn"]
    if ends and model.has("output layer"):
        for at, guess in zip(ends, model.read_out(vectors[ends]), strict=True):
            stops[at] |= {"lists": "guess", "list": _listed(likeliest(model, guess, _LISTED))}
    return stops


def _sublayer(
    model: Model, trace: Trace, keys: dict[str, list[Label]], site: Site, side: str, position: int
) -> Stop:
    """With whom the position read in an attention sublayer, or what fired in a feed-forward one."""
    stop = _stop(site.kind, side, trace[site.result(model.config)][position], site.layer + 1)
    if site.kind.endswith("ffn"):
        return stop | {"fired": int((trace[site.point("activation")][position] > 0).sum())}
    weights = whole_rows(trace, site)[:, position].mean(0).tolist()
    read = sorted(zip(keys[site.kind], weights, strict=True), key=lambda pair: -pair[1])[:_LISTED]
    return stop | {"lists": "read", "list": _listed([pair for pair in read if pair[1] > 0])}


def _prediction(model: Model, trace: Trace, side: str, position: int) -> list[Stop]:
    logits, probabilities = trace["logits"][position], trace["probabilities"][position]
    top = logits.topk(min(_TOP, len(logits))).indices
    listed = _listed(likeliest(model, probabilities, _LISTED))
    return [
        _stop("linear", side, logits[top], top=True),
        _stop("softmax", side, probabilities[top], top=True) | {"lists": "final", "list": listed},
    ]


def _top(model: Model, trace: Trace, side: str, position: int, names: Sequence[str]) -> list[Stop]:
    """Unless each token has its own label, the token's way ends in the whole text's vector."""
    stops = [] if model.has("token labels") else [_stop("pooling", side, trace["pooled"])]
    if model.has("pooled"):
        return stops
    step = 0 if stops else position
    logits = trace.by_step("logits")[step]
    top = tops.ranked(logits, _TOP)
    stops.append(_stop("linear", side, logits[top], top=True))
    if trace.scoring == "none":
        return stops
    chances = trace.by_step("probabilities")[step][top]
    best = tops.as_labels([names[number] for number in top[:_LISTED]])
    listed = _listed([*zip(best, chances.tolist(), strict=False)])
    return [*stops, _stop("softmax", side, chances, top=True) | {"lists": "final", "list": listed}]
