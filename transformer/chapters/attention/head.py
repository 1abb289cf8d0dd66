"""Attention: one head of attention, for one query and for all."""

from typing import TypedDict

from torch import Tensor

from ...model.parts.grouped_heads import key_head
from ...page.pictures.attention_parts import Others, as_scored, mask_at, others_at, projections
from ...page.pictures.labels import Sentence, asking_tokens, longest_word, sentence
from ...page.pictures.view import Thinned, View
from ...runs.model import Model
from ...runs.sites import Site, stack_output
from ...runs.switches import Switch
from ...runs.trace import Trace


class Head(TypedDict):
    q: Tensor  # [query, d_k]
    k: Tensor  # [key, d_k], as is v
    v: Tensor
    scores: Tensor  # [query, key], as are the next three
    scaled: Tensor
    mask: Tensor
    weights: Tensor
    heads: Tensor  # [query, d_k]
    others: Others | None
    tokens: Sentence
    kind: str
    opening: int  # the query that it opens on
    unscaled: bool
    silenced: bool
    biased: bool  # a number for each distance is added to the scores


class Matrices(Head):
    x: Tensor  # [position, d_model], as is memory
    memory: Tensor
    w_q: Thinned  # [d_model, d_k], as are the next two
    w_k: Thinned
    w_v: Thinned


def one_query(model: Model, trace: Trace, site: Site, off: tuple[Switch, ...]) -> View:
    return View("attention/query", _head(model, trace, site, off))


def all_queries(model: Model, trace: Trace, site: Site, off: tuple[Switch, ...]) -> View:
    config, x = model.config, trace[site.reading(model.config)]
    memory = trace[stack_output(config, "encoder")] if site.kind == "cross" else x
    whole, shared = projections(model, site), key_head(config, site.head)
    w_q, w_k, w_v = (
        Thinned(whole[name].split(config.d_k, dim=1)[head])
        for name, head in (("w_q", site.head), ("w_k", shared), ("w_v", shared))
    )
    head = _head(model, trace, site, off)
    return View(
        "attention/matrices", Matrices(**head, x=x, memory=memory, w_q=w_q, w_k=w_k, w_v=w_v)
    )


def _head(model: Model, trace: Trace, site: Site, off: tuple[Switch, ...]) -> Head:
    def of(point: str, head: int = site.head) -> Tensor:
        return trace[site.point(point)][head]

    asking = trace.source_tokens if site.kind == "encoder" else asking_tokens(model, trace)
    missing = {switch.part for switch in off if switch.covers(site)}
    shared = key_head(model.config, site.head)
    return Head(
        q=as_scored(trace, site, "q")[site.head],
        k=as_scored(trace, site, "k")[shared],
        v=of("v", shared),
        scores=of("scores"),
        scaled=of("scaled"),
        mask=mask_at(trace, site),
        weights=of("weights"),
        heads=of("heads"),
        others=others_at(model, trace, site),
        tokens=sentence(model, trace),
        kind=site.kind,
        opening=longest_word(asking),
        unscaled="scale" in missing or not model.config.scaling,
        silenced="head" in missing,
        biased=site.point("position_bias") in trace,
    )
