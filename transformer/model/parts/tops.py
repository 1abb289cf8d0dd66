"""What sits on top of a stack that only reads: a classifier, or the pooling of an embedder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..config import Config
from ..probe import Probe

FUNCTIONS = ("Identity", "Tanh", "ReLU", "GELU", "Sigmoid", "SiLU")  # as torch.nn names them


class Dense(NamedTuple):
    """A linear map, and then one of `FUNCTIONS`."""

    width: int
    function: str = "Tanh"
    bias: bool = True


@dataclass(frozen=True)
class Top:
    kind: str = "output layer"  # or "labels", "token labels", "pooled", "nothing"
    pooling: tuple[str, ...] = ()  # of `POOLINGS`, whose results are joined end to end
    skipped: int = 0  # tokens at the start that the pooling leaves out
    steps: tuple[Dense | None, ...] = ()  # after the pooling; None scales a vector to length 1
    width: int = 0  # if not 0, an embedder gives out only this many of its numbers
    labels: tuple[str, ...] = ()
    scoring: str = "softmax"  # or "sigmoid", for each label alone; or "none", for a regression
    bias: bool = True  # whether the labels' logits have one
    padding: int | None = None  # an id that the pooling passes over, as a decoder's classifier does


@dataclass(frozen=True, kw_only=True)
class ReaderConfig(Config):
    top: Top = Top()
    first_position: int = 0  # the row of the first token's position; RoBERTa's is 2
    waves: bool = False  # whether its table of positions was filled from the paper's formula
    guess_activation: str = ""  # if it is not that of the layers


def _weighted(x: Tensor, weights: Tensor) -> Tensor:
    return (x * weights).sum(1) / weights.sum(1)


# [row, token, d] → [row, d]. `counts` is 1 for each token that takes part, `place` is from 1.
POOLINGS: dict[str, Callable[[Tensor, Tensor, Tensor], Tensor]] = {
    "cls": lambda x, counts, _place: _weighted(x, counts * (counts.cumsum(1) == 1)),
    "max": lambda x, counts, _place: x.masked_fill(counts == 0, -torch.inf).amax(1),
    "mean": lambda x, counts, _place: _weighted(x, counts),
    "mean_sqrt_len_tokens": lambda x, counts, _place: _weighted(x, counts) * counts.sum(1).sqrt(),
    "weightedmean": lambda x, counts, place: _weighted(x, counts * place),
    "lasttoken": lambda x, counts, _place: _weighted(x, counts * (_after(counts) == 0)),
}


def _after(counts: Tensor) -> Tensor:
    """How many tokens follow each."""
    return counts.sum(1, keepdim=True) - counts.cumsum(1)


class _Normalise(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.normalize(x, dim=-1)


class Pooler(nn.Module):
    """One vector for a whole text. It is all that an embedder adds to its stack."""

    def __init__(self, top: Top, d_model: int) -> None:
        super().__init__()
        self.top, self.steps, self.width = top, nn.Sequential(), d_model * len(top.pooling)
        for step in top.steps:
            if step is None:
                self.steps.append(_Normalise())
            else:
                linear = nn.Linear(self.width, step.width, step.bias)
                self.steps.append(nn.Sequential(linear, getattr(nn, step.function)()))
                self.width = step.width

    def forward(self, x: Tensor, is_token: Tensor, probe: Probe) -> Tensor:
        place = torch.arange(1, is_token.size(1) + 1, device=x.device)[:, None]
        counts = (is_token[..., None] & (place > self.top.skipped)).float()
        pools = [POOLINGS[name](x, counts, place) for name in self.top.pooling]
        x = self.steps(probe("pooling", torch.cat(pools, -1)))
        return probe("pooled", x[:, : self.top.width or None])


class Classifier(nn.Module):
    """A logit for each label: of the whole text if there is a pooler, or else of each token."""

    def __init__(self, top: Top, d_model: int) -> None:
        super().__init__()
        self.top, self.pooler = top, Pooler(top, d_model) if top.pooling else None
        self.linear = nn.Linear(d_model, len(top.labels), top.bias)

    def forward(self, x: Tensor, is_token: Tensor, probe: Probe) -> Tensor:
        if self.pooler:
            x = self.pooler(x, is_token, probe)
        logits = probe("logits", self.linear(x))
        if self.top.scoring == "none":
            return logits
        is_one_of_all = self.top.scoring == "softmax"
        return probe("probabilities", logits.softmax(-1) if is_one_of_all else logits.sigmoid())


def top_of(config: Config) -> Top:
    return config.top if isinstance(config, ReaderConfig) else Top()


def with_top(config: Config, top: Top) -> ReaderConfig:
    """For any top but an output layer, so no matrix is needed to score the vocabulary."""
    return replace(ReaderConfig(**vars(config)), top=top, tied=True)
