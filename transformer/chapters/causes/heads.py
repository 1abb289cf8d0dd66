"""Which heads carry the difference between two sentences."""

from typing import NamedTuple

import torch
from torch import Tensor

from ...errors import InputError
from ...page.pictures.labels import at_step, label
from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.sites import KINDS, Site
from ...runs.trace import Trace


class Contrast(NamedTuple):
    steps: list[int]  # all at which the two runs favour different tokens
    step: int
    tokens: tuple[int, int]  # each run's favourite there


def contrast(model: Model, own: Trace, other: Trace, asked: int) -> Contrast:
    """`asked` counts from 1. A decoder alone opens on its last step, and others on their first."""
    favourites = torch.stack([trace["logits"].argmax(-1) for trace in (own, other)], 1).tolist()
    if not (steps := [at for at, (ours, theirs) in enumerate(favourites) if ours != theirs]):
        raise InputError.of("causes.same")
    step = asked - 1 if asked - 1 in steps else steps[-1 if model.writes == "continuation" else 0]
    return Contrast(steps, step, tuple(favourites[step]))


def patched(
    model: Model, own: Trace, other: Trace, differing: Contrast, leads: dict[Site, Tensor]
) -> View:
    """A head's share is how far it alone moves the lead, from this run's to the other's."""
    steps, step, (ours, theirs) = differing
    start, end = (t["logits"][step, ours] - t["logits"][step, theirs] for t in (own, other))
    rows = {kind: [lead for site, lead in leads.items() if site.kind == kind] for kind in KINDS}
    data = {
        "steps": steps,
        "rivals": [label(model, one, "target") for one in differing.tokens],
        "leads": [float(start), float(end)],
        "shares": {k: (start - torch.stack(row)) / (start - end) for k, row in rows.items() if row},
    }
    return View("causes/patch", at_step(model, own, step) | data)
