"""The mask, the queries and keys, and the matrices of one attention sublayer."""

from torch import Tensor

from ...model.attention import MultiHeadAttention
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.trace import Trace


def block_at(model: Model, site: Site) -> MultiHeadAttention:
    name = "cross_attention" if site.kind == "cross" else "self_attention"
    block = model.network.get_submodule(f"{site.stack}.{site.layer}.{name}.sublayer")
    assert isinstance(block, MultiHeadAttention)
    return block


def given_mask(trace: Trace, site: Site) -> Tensor:
    """[query, key], true where a query may look. A learner's own attention may ignore it."""
    return trace[site.point("mask")].expand_as(trace[site.point("weights")])[site.head]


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
