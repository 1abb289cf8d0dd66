"""One head's attention worked out a tile at a time, beside the plain result."""

import math
from collections.abc import Sequence
from typing import TypedDict

import torch
from torch import Tensor

from ...model.parts.grouped_heads import key_head
from ...model.parts.tiled import along_keys, tiled_attention
from ...page.pictures.attention_parts import Others, as_scored, mask_at, others_at, whole_rows
from ...page.pictures.labels import Sentence, labels, sentence
from ...page.pictures.two_sentences import tokens_read
from ...page.pictures.view import Data, View
from ...runs.excerpt import index_of, whole_of
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.switches import Switch
from ...runs.trace import Trace

KERNEL_TILE = 128  # a usual size on a GPU
_BYTES = 2  # of a number there
_GPU = 80 * 2**30  # bytes of memory on a large one, such as the A100 or H100
_BOOK = 200_000  # tokens
_PIECES = 3  # that the first view cuts a row into
_ROUNDING = 0.002  # as a share of the largest value


class Tile(TypedDict):
    """Its scores, and what the followed query keeps after it."""

    scores: Tensor  # [query of the band, key of the tile]
    mask: Tensor
    maximum: float
    total: float
    output: Tensor
    gap: float  # the largest difference from the plain output


class Walk(TypedDict):
    tokens: Sentence
    site: Data
    size: int
    query: int  # from 0
    tiles: list[Tile]
    plain: Tensor
    worst: float  # the largest difference in the whole head, once every tile is done
    agrees: bool  # that is no more than rounding


class Memory(TypedDict):
    length: int
    own_length: int
    heads: int
    tile: int
    plain: int  # in bytes, for one layer, as are the next two
    tiled: int
    vectors: int


def operands(model: Model, trace: Trace, site: Site, off: Sequence[Switch]) -> list[Tensor]:
    """Q, K, V and the bias, as they enter this head's equation 1."""
    config, shared = model.config, key_head(model.config, site.head)

    unscaled = not config.scaling or any(s.part == "scale" and s.covers(site) for s in off)
    q = as_scored(trace, site, "q")[site.head] / (1 if unscaled else math.sqrt(config.d_k))
    bias = torch.where(mask_at(trace, site), 0, -math.inf)
    if (by_distance := site.point("position_bias")) in trace:
        bias = bias + trace[by_distance][site.head]
    return [q, as_scored(trace, site, "k")[shared], trace[site.point("v")][shared], bias]


def with_others(parts: list[Tensor], others: Others | None, query: int) -> list[Tensor]:
    """The `operands`, with one more key for all outside a long text's window.

    Its value is right for this query alone. Online softmax sums up earlier tiles in the same way.
    """
    if not others:
        return parts
    q, k, v, bias = parts
    k, v = torch.cat([k, 0 * k[:1]]), torch.cat([v, others["v"][query, None]])
    return [q, k, v, torch.cat([bias, others["scaled"][:, None]], 1)]


def _at_once(trace: Trace, site: Site, v: Tensor, others: Others | None) -> Tensor:
    """[query, d_v]: plain attention's output, from its recorded weights."""
    shown = trace[site.point("weights")][site.head] @ v
    return shown + others["weights"][:, None] * others["v"] if others else shown


def why(model: Model, trace: Trace, site: Site, off: Sequence[Switch], query: int) -> View:
    """One layer's scores for a book, beside a GPU's memory; and one query's row, in pieces.

    `query` counts from 1; 0 picks one.
    """
    parts, others = operands(model, trace, site, off), others_at(model, trace, site)
    tokens, heads = tokens_read(trace), model.config.heads
    weights = whole_rows(trace, site)[site.head]
    # It opens on a row that reads many keys, so that each piece matters.
    opening = len(tokens) if site.kind == "decoder" else int((-weights.amax(-1)).argmax()) + 1
    at = index_of(tokens, query) if query else opening - 1
    q, k, v, bias = with_others(parts, others, at)
    row, size = slice(at, at + 1), math.ceil(len(k) / _PIECES)
    pieces = [*along_keys(q[row], k, v, bias[row], size)]
    results = torch.cat([running.output for _, running in pieces])
    plain = _at_once(trace, site, parts[2], others)[at]
    length = _BOOK
    while (needed := heads * length**2 * _BYTES) < 2 * _GPU:
        length *= 2
    data = {
        "tokens": labels(model, tokens, "source" if trace.source else "target"),
        "site": {"kind": site.kind, "layer": site.layer + 1, "head": site.head + 1},
        "query": at,
        "size": size,
        "scores": torch.cat([scores[0] for scores, _ in pieces]),
        "results": results,  # [piece, d_v]
        "plain": plain,
        "agrees": float((results[-1] - plain).abs().max()) <= _ROUNDING * float(v.abs().max()),
        "book": {"length": length, "bytes": needed, "gpu": _GPU},
    }
    return View("tiles/why", data)


def walk(
    model: Model, trace: Trace, site: Site, off: Sequence[Switch], query: int, size: int
) -> View:
    """`query` counts from 1; 0 picks one."""
    q, k, v, bias = parts = operands(model, trace, site, off)
    others = others_at(model, trace, site)
    plain = _at_once(trace, site, v, others)
    queries = trace.source_tokens if site.kind == "encoder" else trace.target_tokens
    at = index_of(queries, query) if query else _telling_query(q @ k.T + bias, size)
    q, k, v, bias = with_others(parts, others, at)
    band, row = slice(at - at % size, at - at % size + size), at % size
    tiles = [
        Tile(
            scores=scores,
            mask=scores != -math.inf,
            maximum=float(running.maximum[row]),
            total=float(running.total[row]),
            output=running.output[row],
            gap=float((running.output[row] - plain[at]).abs().max()),
        )
        for scores, running in along_keys(q[band], k, v, bias[band], size)
    ]
    tiled = tiled_attention(q, k, v, bias, size)
    for each in range(len(q)) if others else ():
        _, _, own, _ = with_others(parts, others, each)
        tiled[each] = tiled_attention(q[each, None], k, own, bias[each, None], size)[0]
    worst = float((tiled - plain).abs().max())
    data = Walk(
        tokens=sentence(model, trace),
        site={"kind": site.kind, "layer": site.layer + 1, "head": site.head + 1},
        size=size,
        query=at,
        tiles=tiles,
        plain=plain[at],
        worst=worst,
        agrees=worst <= _ROUNDING * float(v.abs().max()),
    )
    return View("tiles/walk", data)


def _telling_query(scores: Tensor, size: int) -> int:
    """The first whose maximum clearly rises in the second tile, or else the nearest to that."""
    rise = scores[:, : 2 * size].amax(1) - scores[:, :size].amax(1)
    return int(rise.nan_to_num().clamp_max(1).argmax()) if rise.any() else len(scores) - 1


def memory(model: Model, trace: Trace, length: int) -> View:
    """Self-attention in one layer of this model's shape, if its text were `length` tokens long."""
    heads, tile = model.config.heads, min(KERNEL_TILE, length)
    data = Memory(
        length=length,
        own_length=len(tokens_read(whole_of(trace))),
        heads=heads,
        tile=tile,
        plain=heads * length**2 * _BYTES,
        tiled=heads * (tile**2 + 2 * length) * _BYTES,  # a tile, and m and l for each query
        vectors=heads * 4 * length * model.config.d_k * _BYTES,
    )
    return View("tiles/memory", data)
