"""Sections 3.1 and 3.3: the layers of the two stacks."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from .attention import Cache, MultiHeadAttention
from .config import Config
from .dropout import Dropout
from .probe import Probe


class FeedForward(nn.Module):
    """max(0, x W₁ + b₁) W₂ + b₂, equation 2: the same small network at each position."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.w_1 = nn.Linear(config.d_model, config.d_ff)
        self.activation: Callable[[Tensor], Tensor] = torch.relu
        self.w_2 = nn.Linear(config.d_ff, config.d_model)

    def forward(self, x: Tensor, probe: Probe) -> Tensor:
        hidden = probe("hidden", self.w_1(x))  # [batch, position, d_ff]
        return self.w_2(probe("activation", self.activation(hidden)))


class AddNorm(nn.Module):
    """LayerNorm(x + Dropout(Sublayer(x))): the wrapping of every sublayer."""

    def __init__(self, sublayer: nn.Module, config: Config) -> None:
        super().__init__()
        self.sublayer = sublayer
        self.dropout = Dropout(config.dropout)
        self.add: Callable[[Tensor, Tensor], Tensor] = torch.add
        self.norm: nn.Module = nn.LayerNorm(config.d_model)

    def forward(self, x: Tensor, probe: Probe, **context: Tensor | Cache | None) -> Tensor:
        x = probe("input", x)  # [batch, position, d_model]
        out = probe("out", self.sublayer(x, probe, **context))
        total = probe("sum", self.add(x, self.dropout(out)))
        return probe("norm", self.norm(total))


class EncoderLayer(nn.Module):
    """Read the other source tokens, then work on each alone."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.self_attention = AddNorm(MultiHeadAttention(config), config)
        self.feed_forward = AddNorm(FeedForward(config), config)

    def forward(self, x: Tensor, mask: Tensor, probe: Probe) -> Tensor:
        x = self.self_attention(x, probe.at("self"), mask=mask)
        return self.feed_forward(x, probe.at("ffn"))


class DecoderLayer(nn.Module):
    """Read the target so far, then the source, then work on each position alone."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.self_attention = AddNorm(MultiHeadAttention(config), config)
        self.cross_attention = AddNorm(MultiHeadAttention(config), config)
        self.feed_forward = AddNorm(FeedForward(config), config)

    def forward(
        self,
        x: Tensor,
        mask: Tensor,
        memory: Tensor,
        memory_mask: Tensor,
        probe: Probe,
        cache: Cache | None = None,
    ) -> Tensor:
        x = self.self_attention(x, probe.at("self"), mask=mask, cache=cache)
        x = self.cross_attention(x, probe.at("cross"), mask=memory_mask, memory=memory, cache=cache)
        return self.feed_forward(x, probe.at("ffn"))
