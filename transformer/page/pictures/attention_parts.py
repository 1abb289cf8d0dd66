"""The mask, the queries and keys, and the matrices of one attention sublayer."""

from typing import TypedDict

from torch import Tensor

from ...model.attention import MultiHeadAttention
from ...runs.excerpt import Excerpt, outside, whole_of
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.survey import given_mask
from ...runs.trace import Trace
from .labels import Label, labels


class Others(TypedDict):
    """The keys outside a long text's window, as one. Each entry is for one query of one head."""

    weights: Tensor  # their total
    scaled: Tensor  # the score that would get it
    v: Tensor  # [query, d_k]: their mean, as softmax weighs them
    strongest: list[tuple[Label, float]]  # of all keys, shown or not
    open: list[int]  # how many of all keys get any weight


def block_at(model: Model, site: Site) -> MultiHeadAttention:
    name = "cross_attention" if site.kind == "cross" else "self_attention"
    block = model.network.get_submodule(f"{site.stack}.{site.layer}.{name}.sublayer")
    assert isinstance(block, MultiHeadAttention)
    return block


def mask_at(trace: Trace, site: Site) -> Tensor:
    """[query, key], false only where the mask hides a key and its weight really is 0."""
    return given_mask(trace, site) | (trace[site.point("weights")][site.head] != 0)


def leak_at(trace: Trace, site: Site) -> float:
    """The largest weight on a key that the mask should hide. A working mask leaves 0."""
    weights = trace[site.point("weights")][site.head].masked_fill(given_mask(trace, site), 0)
    return float(weights.nan_to_num().abs().max())


def as_scored(trace: Trace, site: Site, name: str) -> Tensor:
    """Every head's "q" or "k" as it enters the dot product, which is also how a key is cached."""
    points = (site.point(name + form) for form in ("_rotated", "_normed", ""))
    return next(trace[point] for point in points if point in trace)


def projections(model: Model, site: Site) -> dict[str, Tensor]:
    """W^Q, W^K, W^V and W^O as the paper writes them: [in, out], the heads side by side."""
    block = block_at(model, site)
    return {name: getattr(block, name).weight.T.float() for name in ("w_q", "w_k", "w_v", "w_o")}


def whole_rows(trace: Trace, site: Site) -> Tensor:
    """[head, query, key]: the weights, with every key even of a long text."""
    point = site.point("weights")
    return trace.beyond.get(point, trace[point]) if isinstance(trace, Excerpt) else trace[point]


def key_labels(model: Model, trace: Trace, site: Site) -> list[Label]:
    """For the columns of `whole_rows`."""
    whole = whole_of(trace)
    if site.kind == "decoder":
        return labels(model, whole.target_tokens, "target")
    return labels(model, whole.source_tokens, "source")


def others_at(model: Model, trace: Trace, site: Site) -> Others | None:
    """None where every key is shown."""
    if not isinstance(trace, Excerpt) or site.point("weights") not in trace.beyond:
        return None
    rows, scaled, v = (
        trace.beyond[site.point(one)][site.head] for one in ("weights", "scaled", "v")
    )
    keys, shown = key_labels(model, trace, site), trace.spans[site.kind == "decoder"]
    return Others(
        weights=outside(rows, shown).sum(-1),
        scaled=scaled,
        v=v,
        strongest=[
            (keys[at] | {"place": at + 1}, float(row[at]))
            for row, at in zip(rows, rows.argmax(-1).tolist(), strict=True)
        ],
        open=(rows != 0).sum(-1).tolist(),
    )
