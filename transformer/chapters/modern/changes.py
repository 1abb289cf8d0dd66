"""The five changes from the paper's decoder to Llama's, each on one token's real numbers."""

import cmath
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ...model.attention import MultiHeadAttention
from ...model.layers import AddNorm, FeedForward
from ...model.parts.grouped_heads import grouped, key_head, key_heads
from ...model.parts.pre_norm import PreNorm
from ...model.parts.rms_norm import RMSNorm, layer_norm
from ...model.parts.rotary import rotate
from ...model.parts.swiglu import GatedFeedForward
from ...model.positions import sinusoids
from ...page.pictures.labels import labels
from ...page.pictures.norms import before_gain
from ...page.pictures.two_sentences import SHOWN
from ...page.pictures.view import View
from ...runs.excerpt import first_of, index_of
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.trace import Trace

Source = Callable[..., object]
# The paper's code, and what took its place.
CODE: dict[str, tuple[Source, Source]] = {
    "prenorm": (AddNorm.forward, PreNorm.forward),
    "rms": (layer_norm, RMSNorm.forward),
    "rotary": (sinusoids, rotate),
    "swiglu": (FeedForward.forward, GatedFeedForward.forward),
    "grouped": (MultiHeadAttention.forward, grouped),
}


class Numbers(NamedTuple):
    """A few vectors, a figure for each, and the values that the view's sentences name."""

    vectors: list[Tensor]
    figures: list[float]
    values: dict[str, float]
    says: str = "says"  # the key of its headline


def _lengths(vectors: list[Tensor]) -> list[float]:
    return [float(vector.norm()) for vector in vectors]


def _prenorm(model: Model, trace: Trace, site: Site, at: int) -> Numbers:
    vectors = [trace[site.point(name)][at] for name in ("input", "norm", "out", "sum")]
    x, normed, out, total = vectors
    says = "no_residual" if torch.equal(total, out) else "says"
    says = "no_norm" if torch.equal(normed, x) else says
    return Numbers(vectors, _lengths(vectors), {"norms": 2 * model.config.decoder_layers}, says)


def _rms(model: Model, trace: Trace, site: Site, at: int) -> Numbers:
    config, x, normed = model.config, trace[site.point("input")][at], trace[site.point("norm")][at]
    is_off = torch.equal(normed, x)
    vectors = [
        x,
        layer_norm(x, gain=1, bias=0, eps=config.norm_eps),
        x if is_off else before_gain(model, trace, site)[at],
        normed,
    ]
    biases = (2 * config.decoder_layers + 1) * config.d_model
    means = [float(vector.mean()) for vector in vectors]
    return Numbers(vectors, means, {"biases": biases}, "no_norm" if is_off else "says")


def _rotary(model: Model, trace: Trace, site: Site, at: int) -> Numbers:
    config = model.config
    before = "_normed" if config.qk_norm else ""
    vectors = [
        trace[site.point(name + stage)][head, at]
        for name, head in (("q", site.head), ("k", key_head(config, site.head)))
        for stage in (before, "_rotated")
    ]
    if config.rotary_halves:  # so that the two numbers of a pair stand side by side
        vectors = [vector.view(2, -1).T.flatten() for vector in vectors]
    table = config.max_positions * config.d_model
    first, turned = (complex(*vector[:2].tolist()) for vector in vectors[:2])
    position = first_of(trace.target_tokens) + at
    as_told = cmath.isclose(turned, first * cmath.rect(1, position), rel_tol=1e-3)
    says = "says" if as_told else "unturned" if turned == first else "turned_otherwise"
    return Numbers(vectors, _lengths(vectors), {"position": position, "table": table}, says)


def _swiglu(model: Model, trace: Trace, site: Site, at: int) -> Numbers:
    config, ffn = model.config, Site("decoder-ffn", site.layer)
    vectors = [trace[ffn.point(name)][at] for name in ("hidden", "gate", "content", "activation")]
    negative = vectors[1][vectors[1] < 0]
    values = {
        "negative": len(negative),
        "mean": round(float(negative.mean().nan_to_num()), 2),
        "most": round(float(vectors[1].max()), 2),
        "d_ff": config.d_ff,
        "gated": 3 * config.d_model * config.d_ff,
        "paper": 2 * config.d_model * 4 * config.d_model,
    }
    return Numbers(vectors, _lengths(vectors), values)


def _grouped(model: Model, trace: Trace, site: Site, at: int) -> Numbers:
    config = model.config
    shared, group = key_head(config, site.head), config.heads // key_heads(config)
    neighbour = shared * group + (site.head + 1) % group
    queries, k = trace[site.point("q_rotated")], trace[site.point("k_rotated")][shared, at]
    vectors = [queries[site.head, at], queries[neighbour, at], k]
    vectors.append(trace[site.point("v")][shared, at])
    each = 2 * config.decoder_layers * config.d_k
    values = {"head": site.head + 1, "neighbour": neighbour + 1, "shared": shared + 1}
    values |= {"heads": config.heads, "key_heads": key_heads(config)}
    values |= {"kept": each * key_heads(config), "paper": each * config.heads}
    return Numbers(vectors, _lengths(vectors), {**values}, "says" if group > 1 else "unshared")


_CHANGES = {
    "prenorm": _prenorm,
    "rms": _rms,
    "rotary": _rotary,
    "swiglu": _swiglu,
    "grouped": _grouped,
}


def change(model: Model, trace: Trace, name: str, site: Site, token: int) -> View:
    """`token` counts from 1, and 0 is the last. Any other `name` draws the two blocks alone."""
    at = index_of(trace.target_tokens, token) if token else len(trace.target) - 1
    data = {"changes": list(_CHANGES), "name": name, "at": at}
    if name not in _CHANGES:
        return View("modern/change", data)
    vectors, figures, values, says = _CHANGES[name](model, trace, site, at)
    numbers = {"vectors": [vector[:SHOWN] for vector in vectors], "figures": figures, "says": says}
    tokens = labels(model, trace.target_tokens, "target")
    return View("modern/change", data | numbers | {"values": values, "tokens": tokens})
