"""Three answers to which input was the cause: attention, integrated gradients, and hiding it."""

from torch import Tensor

from ...page.pictures.labels import labels
from ...page.pictures.view import View
from ...runs.causes import Case, Subject
from ...runs.integration import Integral
from .subjects import about


def inputs(
    case: Case,
    subject: Subject,
    window: range,
    falls: Tensor | None,
    way: Integral | None,
    could_be_finer: bool = False,
) -> View:
    """The table has the inputs in `window`, as `falls` has. A notebook shows one of the methods."""
    model, step = case.model, subject.measure.step
    data = {
        "inputs": labels(model, case.inputs(step), "source" if model.has("encoder") else "target"),
        "window": [window.start, window.stop],
        "attention": subject.attention,
        "falls": falls,
        "shares": way and way.shares,
    }
    if way:
        data |= {"blank": way.blank, "real": way.real, "points": way.points}
        data |= {"sampled": way.sampled, "rough": way.is_rough, "finer": could_be_finer}
    return View("causes/inputs", about(case, step, subject.choice) | data)
