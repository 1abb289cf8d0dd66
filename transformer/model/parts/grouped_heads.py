"""Grouped-query attention (Ainslie et al., 2023): fewer heads of keys and values to keep."""

from torch import Tensor, nn

from ..attention import Attention, MultiHeadAttention
from ..config import Config
from ..probe import UNWATCHED, Probe


def grouped(then: Attention, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe) -> Tensor:
    """head_i = Attention(Q_i, K_g, V_g), where g = ⌊i / group⌋."""
    group = q.size(1) // k.size(1)  # query heads that share a head of keys and values
    if q.size(2) == 1 and probe is UNWATCHED:
        # While writing, a group's queries are the rows of one Q, so the cache is read only once.
        return then(q.reshape(len(q), -1, group, q.size(3)), k, v, mask, probe).view_as(q)
    return then(q, k.repeat_interleave(group, 1), v.repeat_interleave(group, 1), mask, probe)


def key_heads(config: Config) -> int:
    return config.kv_heads or config.heads


def key_head(config: Config, head: int) -> int:
    """The head of keys and values that this query head reads. Both count from 0."""
    return head // (config.heads // key_heads(config))


class GroupedHeads(MultiHeadAttention):
    """W^K and W^V have `kv_heads` heads side by side, and W^Q still has all."""

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.d_k = config.d_k
        self.w_q = nn.Linear(config.d_model, config.heads * config.d_k)
        self.w_k = nn.Linear(config.d_model, key_heads(config) * config.d_k)
        self.w_v = nn.Linear(config.d_model, key_heads(config) * config.d_k)
        self.w_o = nn.Linear(config.heads * config.d_k, config.d_model)

    def split(self, x: Tensor) -> Tensor:
        return x.unflatten(-1, (-1, self.d_k)).transpose(1, 2)
