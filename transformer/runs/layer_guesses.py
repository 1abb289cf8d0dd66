"""The logit lens: what each layer would have said, had it been the last."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ..model.config import Config
from ..model.parts.tops import top_of
from .model import Model
from .sites import sites, stacks
from .studies import Findings, Run

_AT_ONCE = 96  # vectors, since each becomes a row as long as the vocabulary


def layer_results(config: Config) -> list[str]:
    """The trace's names for what each layer of the last stack hands on."""
    return [site.result(config) for site in sites(config, f"{stacks(config)[-1]}-ffn")]


def best_guesses(model: Model, vectors: Tensor) -> tuple[Tensor, Tensor]:
    """[step, layer, d_model] → each guess's probability, and its id. Both are [step, layer]."""
    few = max(1, _AT_ONCE // vectors.size(1))
    best = [model.read_out(some).max(-1) for some in vectors.split(few)]
    chances, ids = map(torch.cat, zip(*best, strict=True))
    return chances, ids


def guesses_at(run: Run, steps: Sequence[int]) -> tuple[Tensor, Tensor]:
    """The same from a pass of its own, for a classifier too."""
    if run.model.has("output layer"):
        return best_guesses(run.model, _layers(run)[:, list(steps)].transpose(0, 1))
    best = _through_the_top(run, "probabilities")[:, list(steps)].max(-1)
    return best.values.T, best.indices.T


def _layers(run: Run) -> Tensor:
    """[layer, position, d_model]"""
    return torch.cat(run.tensors(layer_results(run.model.config), {}))


def _through_the_top(run: Run, point: str) -> Tensor:
    """[layer, step, …]. A top may read several positions, so it gets each layer's vectors whole."""
    layers, last = _layers(run), layer_results(run.model.config)[-1]
    outputs = run.tensor(point, {last: lambda _: layers})
    return outputs.view(len(layers), -1, outputs.size(-1))


@dataclass(frozen=True)
class EachLayer:
    """All that a top gives out at one step: probabilities, a regression's scores, or a vector."""

    step: int

    def __call__(self, run: Run) -> Findings:
        gives_chances = run.model.has("labels") and top_of(run.model.config).scoring != "none"
        point = "probabilities" if gives_chances else run.end
        return {"outputs": _through_the_top(run, point)[:, self.step]}
