"""The open model's KV cache: how it fills, and which query heads share its keys."""

from dataclasses import replace
from typing import TypedDict

from torch import Tensor

from ...model.config import Config
from ...model.parts.cache_cost import Decoder
from ...model.parts.grouped_heads import key_head, key_heads
from ...page.page import Page
from ...page.pictures.attention_parts import as_scored
from ...page.pictures.labels import Label, Sentence, labels, sentence
from ...page.pictures.view import Data, View
from ...page.windows import at_the_writing
from ...runs.model import Model
from ...runs.request import Request
from ...runs.sites import Site
from ...runs.survey import given_mask
from ...runs.trace import Trace

BITS = 32  # of a number, as the model runs here


class Rows(TypedDict):
    k: Tensor  # [position, d_k], as is v
    v: Tensor


class Growth(TypedDict):
    tokens: Sentence
    site: Data
    source: Rows | None  # cross-attention's, which the first step fills
    target: Rows
    prompt: int  # the rows of the whole target that the first step fills
    row_bytes: int  # in all layers and heads


class Sharing(TypedDict):
    site: Data
    heads: int
    divisors: list[int]
    own: int  # the model's key heads
    wirings: list[tuple[int, int]]  # key heads, and the bytes that a token then takes
    tokens: list[Label]
    k: Tensor  # of the chosen head's group
    sharers: list[int]
    weights: Tensor  # [sharer, query, key]
    mask: Tensor


def decoder_of(config: Config, kv_heads: int = 0) -> Decoder:
    layers = config.decoder_layers or config.encoder_layers
    return Decoder(layers, config.heads, kv_heads or key_heads(config), config.d_k)


def divisors(heads: int) -> list[int]:
    """The numbers of key heads between all and one that this many query heads can share."""
    return [count for count in range(2, heads) if heads % count == 0]


def growth(model: Model, trace: Trace, site: Site) -> View:
    shared, crosses = key_head(model.config, site.head), model.has("cross-attention")

    def rows(at: Site) -> Rows:
        return Rows(k=as_scored(trace, at, "k")[shared], v=trace[at.point("v")][shared])

    data = Growth(
        tokens=sentence(model, trace),
        site={"layer": site.layer + 1, "head": site.head + 1},
        source=rows(site._replace(kind="cross")) if crosses else None,
        target=rows(site),
        prompt=1 if crosses else len(trace.given),
        row_bytes=decoder_of(model.config).cache_bytes(1, BITS),
    )
    return View("cache/growth", data)


def grouping(config: Config, asked: int) -> int:
    """The divisor nearest to the one asked for, or else to the model's own. 0 if there is none."""
    wanted = asked or (key_heads(config) if key_heads(config) < config.heads else 2)
    return min(divisors(config.heads), key=lambda count: abs(count - wanted), default=0)


def sharing(model: Model, trace: Trace, site: Site, asked: int) -> View:
    groups = grouping(model.config, asked)
    config, shared = model.config, key_head(model.config, site.head)
    sharers = [head for head in range(config.heads) if key_head(config, head) == shared]
    counts = dict.fromkeys(filter(None, (config.heads, groups, 1)))
    data = Sharing(
        site={"kind": site.kind, "layer": site.layer + 1, "head": site.head + 1},
        heads=config.heads,
        divisors=divisors(config.heads),
        own=key_heads(config),
        wirings=[(count, decoder_of(config, count).cache_bytes(1, BITS)) for count in counts],
        tokens=labels(model, trace.target_tokens, "target"),
        k=as_scored(trace, site, "k")[shared],
        sharers=[head + 1 for head in sharers],
        weights=trace[site.point("weights")][sharers],
        mask=given_mask(trace, site),
    )
    return View("cache/sharing", data)


def every_step(page: Page) -> Request:
    """The run whose cache is drawn."""
    request = replace(page.request, every_step=page.model.writes == "continuation")
    return at_the_writing(page.state, request, page.state.step)
