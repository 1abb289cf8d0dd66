"""Integrated gradients: adding up each input's slope on the way from blanks to the real inputs."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from .studies import Findings

MOST_POINTS = 49
# Parts of the whole change: the misses that end the sampling, and those that the page warns of.
_TOLERANCE, _ROUGH = 0.02, 0.1


class Integral(NamedTuple):
    shares: Tensor  # of each input, in the change of the measure from `blank` to `real`
    blank: float
    real: float
    points: int  # at which the way was sampled
    sampled: float  # what the slopes at those points came to, before any miss was shared out
    is_rough: bool


def integrate(
    sample: Callable[[tuple[float, ...]], Findings], most: int = MOST_POINTS, unit: float = 1
) -> Integral:
    """Simpson's rule, on stretches of three points. `sample` gives the `Slopes` at some places.

    A stretch's shares should add up to its change of the measure. The two stretches that miss it by
    most are halved, until the misses are within the tolerance or the `most` points are used up. No
    point is sampled twice. The tolerance is a part of the whole change, or of `unit` if more.

    Near the blanks a deep model's log p jumps about, so that even a hundred points leave large
    misses. These come from the few inputs whose slopes leap, so each stretch's miss is finally
    taken from its shares in proportion to their size.
    """
    found: dict[float, tuple[Tensor, Tensor]] = {}
    new = [eighths / 8 for eighths in range(9)]
    while True:
        more = sample(tuple(new))
        found |= zip(new, zip(more["values"], more["slopes"], strict=True), strict=True)
        places = torch.tensor(sorted(found), dtype=torch.float64)
        values, slopes = map(torch.stack, zip(*(found[at] for at in sorted(found)), strict=True))
        widths = places[::2].diff()
        shares = widths[:, None] * (slopes[:-1:2] + 4 * slopes[1::2] + slopes[2::2]) / 6
        misses = shares.sum(1) - values[::2].diff()
        blank, real = float(values[0]), float(values[-1])
        missed = float(misses.abs().sum()) / max(unit, abs(real - blank))
        if not missed > _TOLERANCE or len(found) >= most:  # NaN ends it too
            break
        worst = misses.abs().topk(2).indices
        quarters = places[2 * worst, None] + widths[worst, None] * torch.tensor([0.25, 0.75])
        new = quarters.flatten().tolist()
    sizes = torch.nn.functional.normalize(shares.abs(), p=1, dim=1)
    corrected = shares - misses[:, None] * sizes
    points, sampled = len(found), float(shares.sum())
    return Integral(corrected.sum(0).float(), blank, real, points, sampled, missed > _ROUGH)
