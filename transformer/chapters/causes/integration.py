"""Integrated gradients: adding up each input's slope on the way from blanks to the real inputs."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ...runs.studies import Findings

MOST_POINTS = 49
# Parts of the whole change: the misses that end the sampling, and those that the page warns of.
_TOLERANCE, _ROUGH = 0.02, 0.1


class Integral(NamedTuple):
    shares: Tensor  # of each input, in the change of log p from `blank` to `real`
    blank: float
    real: float
    points: int  # at which the way was sampled
    sampled: float  # what the slopes at those points came to, before any miss was shared out
    is_rough: bool


def integrate(sample: Callable[[tuple[float, ...]], Findings]) -> Integral:
    """Simpson's rule, on stretches of three points. `sample` gives the `Slopes` at some places.

    A stretch's shares should add up to its change of log p. The two stretches that miss it by most
    are halved, until the misses are within the tolerance or the points are used up. No point is
    sampled twice.

    Near the blanks a deep model's log p jumps about, so that even a hundred points leave large
    misses. These come from the few inputs whose slopes leap, so each stretch's miss is finally
    taken from its shares in proportion to their size.
    """
    found: dict[float, tuple[Tensor, Tensor]] = {}
    new = [eighths / 8 for eighths in range(9)]
    while True:
        more = sample(tuple(new))
        found |= zip(new, zip(more["log_p"], more["slopes"], strict=True), strict=True)
        places = torch.tensor(sorted(found), dtype=torch.float64)
        log_p, slopes = map(torch.stack, zip(*(found[at] for at in sorted(found)), strict=True))
        widths = places[::2].diff()
        shares = widths[:, None] * (slopes[:-1:2] + 4 * slopes[1::2] + slopes[2::2]) / 6
        misses = shares.sum(1) - log_p[::2].diff()
        blank, real = float(log_p[0]), float(log_p[-1])
        missed = float(misses.abs().sum()) / max(1, abs(real - blank))
        if not missed > _TOLERANCE or len(found) >= MOST_POINTS:  # NaN ends it too
            break
        worst = misses.abs().topk(2).indices
        quarters = places[2 * worst, None] + widths[worst, None] * torch.tensor([0.25, 0.75])
        new = quarters.flatten().tolist()
    sizes = torch.nn.functional.normalize(shares.abs(), p=1, dim=1)
    corrected = shares - misses[:, None] * sizes
    points, sampled = len(found), float(shares.sum())
    return Integral(corrected.sum(0).float(), blank, real, points, sampled, missed > _ROUGH)
