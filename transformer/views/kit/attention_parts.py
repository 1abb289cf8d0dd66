"""The mask and the matrices of one attention sublayer."""

from torch import Tensor

from ...model.attention import MultiHeadAttention
from ...runner import Model
from ...sites import Site
from ...trace import Trace


def block_at(model: Model, site: Site) -> MultiHeadAttention:
    name = "cross_attention" if site.kind == "cross" else "self_attention"
    block = model.network.get_submodule(f"{site.stack}.{site.layer}.{name}.sublayer")
    assert isinstance(block, MultiHeadAttention)
    return block


def mask_at(trace: Trace, site: Site) -> Tensor:
    """[query, key], true where a query may look."""
    return trace[site.point("mask")].expand_as(trace[site.point("weights")])[site.head]


def projections(model: Model, site: Site) -> dict[str, Tensor]:
    """W^Q, W^K, W^V and W^O as the paper writes them: [in, out], the heads side by side."""
    block = block_at(model, site)
    return {name: getattr(block, name).weight.T.float() for name in ("w_q", "w_k", "w_v", "w_o")}
