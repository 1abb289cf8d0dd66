"""Which heads carry the difference between two sentences."""

from torch import Tensor

from ...page.pictures.labels import label
from ...page.pictures.view import View
from ...runs.causes import Case, Contrast
from .subjects import about


def patched(case: Case, differing: Contrast, shares: dict[str, Tensor]) -> View:
    model, (measure, start, end, steps, choices) = case.model, differing
    rivals = choices if model.has("output layer") else ()
    data = {
        "steps": steps,
        "rivals": [label(model, one, "target") for one in rivals],
        "leads": [start, end],
        "shares": shares,
    }
    chosen = case.steps[measure.step].id if rivals else [*choices, 0][0]
    return View("causes/patch", about(case, measure.step, chosen) | data)
