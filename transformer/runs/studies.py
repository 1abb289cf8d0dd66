"""Questions about a run that one recorded pass cannot answer.

Each is a few passes at most, so that a long study is many requests, with others' in between.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..model.parts.products import fixed_weights, slices
from ..text.vocabulary import Token
from .batching.batch_size import most_positions
from .gradients import tracking
from .model import Model
from .sites import Site, stack_output, stacks
from .trace import Edits, Recorder

Findings = dict[str, Tensor]
_SIZED = ("input", "sum")
_KEPT = ("weights", "scaled", "scores")
POINTS = 8  # at which one stretch of a path is sampled


class Run(NamedTuple):
    model: Model
    given: tuple[Token, ...]
    written: tuple[Token, ...]
    edits: Edits  # the switches'

    def logits(self, step: int, changes: dict[str, Callable[[Tensor], Tensor]]) -> Tensor:
        """[row, vocabulary] at one step. A change may turn the one row into many."""
        config = self.model.config
        last = stack_output(config, stacks(config)[-1])
        only_there = {last: lambda x: x[:, step : step + 1]}  # the vocabulary is the widest matrix
        return self.tensor("logits", changes | only_there)[:, 0]

    def tensor(self, point: str, changes: dict[str, Callable[[Tensor], Tensor]]) -> Tensor:
        """One point of a pass. The changes follow the switches, and may alter a tensor's shape."""
        kept = {point, *self.edits.values()}  # an edit may name an earlier point to use
        probe = Recorder(self.edits, kept, lambda name, x: changes.get(name, lambda x: x)(x))
        self.model.run_network([self.given], [self.written], probe)
        return probe.tensors[point]


def _embedding(model: Model) -> tuple[str, Tensor]:
    """The point where the inputs enter, and a blank for it: the mean of all embeddings."""
    config = model.config
    scale = config.d_model**0.5 if config.scaled_embeddings else 1
    table = model.network.embedding.weight
    blank = torch.stack([rows.sum(0) for rows in slices(table)]).sum(0) / len(table) * scale
    return f"{stacks(config)[0]}.embedding", blank


@dataclass(frozen=True)
class Backward:
    """The gradient of one step's loss: whole at each softmax, and elsewhere its length."""

    step: int

    def __call__(self, run: Run) -> Findings:
        gradients = run.model.differentiate(run.given, run.written, self.step, run.edits)
        found = {"logits": gradients["logits"][self.step]}
        for name, gradient in gradients.items():
            sublayer, _, point = name.rpartition(".")
            if point in _KEPT:
                found[name] = gradient
            elif point in _SIZED:
                found[name] = gradient.double().norm()
            if point == "sum":  # what the residual did not carry came through the sublayer
                carried = 0 if name in run.edits or not run.model.config.residuals else gradient
                found[f"{sublayer}.through"] = (
                    (gradients[f"{sublayer}.input"] - carried).double().norm()
                )
        return found


@dataclass(frozen=True)
class Hiding:
    """log p of a token at one step, with each of these inputs blank in turn."""

    step: int
    token: int
    inputs: range

    def __call__(self, run: Run) -> Findings:
        point, blank = _embedding(run.model)

        def hide(x: Tensor) -> Tensor:
            return torch.where(
                torch.eye(x.size(1), dtype=torch.bool)[self.inputs, :, None], blank, x
            )

        return {"log_p": run.logits(self.step, {point: hide}).log_softmax(-1)[:, self.token]}


@dataclass(frozen=True)
class Stretch:
    """Integrated gradients (Sundararajan et al., 2017), along a part of the way from blanks (0)
    to the real inputs (1). The inputs' `shares` add up to the change between the two `ends`."""

    step: int
    token: int
    start: float = 0
    end: float = 1

    @tracking()
    @fixed_weights()
    def __call__(self, run: Run) -> Findings:
        point, blank = _embedding(run.model)
        nodes, widths = map(torch.tensor, np.polynomial.legendre.leggauss(POINTS))  # on −1 to 1
        half = (self.end - self.start) / 2
        places = torch.cat([self.start + half * (nodes + 1), torch.tensor([self.start, self.end])])
        length = self.length(run)

        def sampled(some: Tensor) -> tuple[Tensor, Tensor]:
            # Each input has its own copy of each place, so that each gets its own slope.
            along = some.float()[:, None, None].repeat(1, length, 1).requires_grad_()
            logits = run.logits(self.step, {point: lambda x: blank + along * (x - blank)})
            log_p = logits.log_softmax(-1)[:, self.token]
            return log_p.detach(), torch.autograd.grad(log_p.sum(), along)[0]

        at_once = max(1, most_positions(run.model.config) * 2 // length)  # it keeps half a trace
        log_p, slopes = map(torch.cat, zip(*map(sampled, places.split(at_once)), strict=True))
        shares = half * widths.float() @ slopes[:POINTS, :, 0]
        return {"shares": shares, "ends": log_p[POINTS:]}

    @staticmethod
    def length(run: Run) -> int:
        encoded, decoded, _ = run.model.axes(run.given, run.written)
        return len(encoded or decoded)


@dataclass(frozen=True)
class Patching:
    """How far one token leads another, when each head of a layer in turn is given the output
    that it has on the `other` sentence."""

    step: int
    tokens: tuple[int, int]
    other: tuple[Token, ...]
    site: Site

    def __call__(self, run: Run) -> Findings:
        point = self.site.point("heads")
        theirs = run._replace(given=self.other).tensor(point, {})
        each = torch.eye(theirs.size(1), dtype=torch.bool)[..., None, None]
        logits = run.logits(self.step, {point: lambda own: torch.where(each, theirs, own)})
        return {"lead": logits[:, self.tokens[0]] - logits[:, self.tokens[1]]}


Study = Backward | Hiding | Stretch | Patching
