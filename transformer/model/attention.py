"""Section 3.2: attention, its heads and its masks."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn

from .config import PAD, Config
from .probe import Probe

# The keys and values that each attention block has already worked out for one decoding.
Cache = dict[nn.Module, tuple[Tensor, Tensor]]
Attention = Callable[[Tensor, Tensor, Tensor, Tensor, Probe], Tensor]
# What later models do to new queries and keys, given the mask, before they are scored or cached.
Preparation = Callable[[Tensor, Tensor, Tensor, Probe], tuple[Tensor, Tensor]]


def attention(q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe) -> Tensor:
    """softmax(QKᵀ / √d_k) V, equation 1."""
    scores = probe("scores", q @ k.mT)  # [batch, head, query, key]
    scaled = probe("scaled", scores / math.sqrt(k.size(-1)))
    mask = probe("mask", mask)  # true where a query may look
    weights = torch.where(mask, scaled, -math.inf).softmax(-1)
    weights = probe("weights", torch.where(mask, weights, 0))  # softmax over no keys is NaN
    return probe("heads", weights @ v)  # [batch, head, query, d_k]


def unprepared(q: Tensor, k: Tensor, _mask: Tensor, _probe: Probe) -> tuple[Tensor, Tensor]:
    """The paper scores queries and keys just as W^Q and W^K make them."""
    return q, k


def padding_mask(ids: Tensor, pad: int = PAD) -> Tensor:
    """Nobody may look at a <pad> key."""
    return (ids != pad)[:, None, None, :]  # [batch, 1, 1, key]


def causal_mask(length: int, device: torch.device | None = None) -> Tensor:
    """A position may look at itself and at those before it."""
    return torch.ones(length, length, dtype=torch.bool, device=device).tril()  # [query, key]


class MultiHeadAttention(nn.Module):
    """Concat(head_1, …, head_h) W^O, where head_i = Attention(X W_i^Q, M W_i^K, M W_i^V).

    In self-attention M is X. In cross-attention M is `memory`, the encoder's output.
    """

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads = config.heads
        self.prepare: Preparation = unprepared
        self.attention: Attention = attention
        # Each holds the matrices of all heads side by side.
        self.w_q = nn.Linear(config.d_model, config.d_model)
        self.w_k = nn.Linear(config.d_model, config.d_model)
        self.w_v = nn.Linear(config.d_model, config.d_model)
        self.w_o = nn.Linear(config.d_model, config.d_model)

    def forward(
        self,
        x: Tensor,
        probe: Probe,
        mask: Tensor,
        memory: Tensor | None = None,
        cache: Cache | None = None,
    ) -> Tensor:
        q = probe("q", self.split(self.w_q(x)))
        if memory is not None and cache and self in cache:  # the source never changes
            k, v = cache[self]
        else:
            k, v = self.keys_values(x, memory)
            k, v = probe("k", k), probe("v", v)
            q, k = self.prepare(q, k, mask, probe)
            k, v = (k, v) if cache is None else self.cached(k, v, cache)
        heads = self.attention(q, k, v, mask, probe)
        concat = heads.transpose(1, 2).flatten(2)  # [batch, position, d_model]
        return self.w_o(concat)

    def split(self, x: Tensor) -> Tensor:
        """[batch, position, d_model] → [batch, head, position, d_k]"""
        return x.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def keys_values(self, x: Tensor, memory: Tensor | None) -> tuple[Tensor, Tensor]:
        read = x if memory is None else memory
        return self.split(self.w_k(read)), self.split(self.w_v(read))

    def cached(self, k: Tensor, v: Tensor, cache: Cache) -> tuple[Tensor, Tensor]:
        """Add the newest keys and values to the cache, and return all that it holds."""
        if self in cache:
            old_k, old_v = cache[self]
            k, v = torch.cat([old_k, k], dim=2), torch.cat([old_v, v], dim=2)
        # Laid out head by head now, or every later product with them would have to copy them.
        cache[self] = k.contiguous(), v.contiguous()
        return cache[self]
