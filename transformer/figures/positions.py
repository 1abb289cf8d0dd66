"""Chapter 5: how order gets in."""

import math
import random

import torch

from ..model.positions import sinusoids
from ..runner import Model
from ..sites import stack_output
from ..trace import Edits, Trace
from .view import View, sentence

_FINE = 8  # points of a curve between two positions


def period(dimension: int, d_model: int, base: float = 10_000) -> float:
    """After how many positions a dimension's wave repeats."""
    return 2 * math.pi * math.pow(base, 2 * (dimension // 2) / d_model)


def addition(model: Model, trace: Trace) -> View:
    d_model, length = model.config.d_model, len(trace.source)
    table = sinusoids(torch.arange((length - 1) * _FINE + 1) / _FINE, d_model)
    waves = [
        {"dimension": dimension, "period": period(dimension, d_model), "curve": table[:, dimension]}
        for dimension in (0, 1, d_model // 16 * 2, d_model // 8 * 2)
    ]
    data = {name: trace[f"encoder.{name}"] for name in ("embedding", "positions", "input")}
    return View(
        "positions", data | {"tokens": sentence(model, trace), "waves": waves, "fine": _FINE}
    )


def shuffled_order(length: int, seed: int) -> list[int]:
    """Never the original order, unless there is no other."""
    order, dice = list(range(length)), random.Random(seed)
    while length > 1 and order == sorted(order):
        dice.shuffle(order)
    return order


def shuffle(model: Model, trace: Trace, edits: Edits, seed: int) -> View:
    order = shuffled_order(len(trace.source), seed)
    source = [trace.source_tokens[index] for index in order]
    [other] = model.record([source], [model.write(source, edits)], edits)
    top = stack_output(model.config, "encoder")
    return View(
        "shuffle",
        {
            "tokens": sentence(model, trace),
            "order": order,
            "before": trace[top],
            "after": other[top],
            "change": (other[top] - trace[top][order]).norm(dim=-1),
            "outputs": [trace.output, other.output],
        },
    )
