"""The logit lens: what each layer would have said, had it been the last."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..model.config import Config
from .model import Model
from .sites import sites, stacks
from .studies import Run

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
    points = layer_results(run.model.config)
    layers = torch.cat(run.tensors(points, {}))  # [layer, position, d_model]
    if run.model.has("output layer"):
        return best_guesses(run.model, layers[:, list(steps)].transpose(0, 1))
    # A label may be read from several positions, so each layer's vectors go through the top whole.
    chances = run.tensor("probabilities", {points[-1]: lambda _: layers})
    best = chances.view(len(points), -1, chances.size(-1))[:, list(steps)].max(-1)
    return best.values.T, best.indices.T
