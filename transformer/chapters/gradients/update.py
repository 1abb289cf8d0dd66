"""A model before one step of gradient descent, and after it."""

from collections.abc import Sequence

import torch

from ...page.pictures.attention_parts import others_at
from ...page.pictures.labels import at_step, labels
from ...page.pictures.view import Data, View
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.trace import Trace

RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)


def update(
    model: Model, before: Sequence[Trace], after: Sequence[Trace], step: int, site: Site
) -> View:
    """Each side is three runs: the right pair, its sentence left free, and another sentence."""
    pair = before[0]
    keys = pair.target_tokens if site.kind == "decoder" else pair.source_tokens

    def side(pair: Trace, own: Trace, other: Trace) -> Data:
        weights = pair[site.point("weights")][site.head]
        if others := others_at(model, pair, site):
            weights = torch.cat([weights, others["weights"][:, None]], 1)
        return {
            "p": float(pair.confidence()[step]),
            "own": own.output,
            "other": other.output,
            "weights": weights.mean(0) if site.kind == "encoder" else weights[step],
        }

    data = {
        "keys": labels(model, keys, "target" if site.kind == "decoder" else "source"),
        "before": side(*before),
        "after": side(*after),
    }
    return View("gradients/update", at_step(model, pair, step) | data)
