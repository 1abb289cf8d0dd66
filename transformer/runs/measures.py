"""The one number about a run that a study follows, while it changes the run.

Each takes a row for every changed run: the logits at its `step`, or an embedder's pooled vector.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class LogP:
    """log p of a token."""

    step: int
    token: int

    def __call__(self, logits: Tensor) -> Tensor:
        return logits.log_softmax(-1)[:, self.token]


@dataclass(frozen=True)
class Lead:
    """How far a token's logit is ahead of its rival's."""

    step: int
    token: int
    rival: int

    def __call__(self, logits: Tensor) -> Tensor:
        return logits[:, self.token] - logits[:, self.rival]


@dataclass(frozen=True)
class LogOdds:
    """log (p / (1 − p)) of a label. A classifier's p is often 0.999, where log p hardly moves."""

    step: int
    label: int
    has_rivals: bool  # as under a softmax; a sigmoid judges each label alone

    def __call__(self, logits: Tensor) -> Tensor:
        if not self.has_rivals:
            return logits[:, self.label]
        rivals = logits.masked_fill(torch.arange(logits.size(1)) == self.label, -math.inf)
        return logits[:, self.label] - rivals.logsumexp(-1)


@dataclass(frozen=True)
class Likeness:
    """The cosine between a sentence's pooled vector and another's."""

    other: tuple[float, ...]
    step: int = 0

    def __call__(self, pooled: Tensor) -> Tensor:
        return torch.cosine_similarity(pooled, torch.tensor(self.other), dim=-1)


Measure = LogP | Lead | LogOdds | Likeness
