"""A classifier's error: the loss is −log p of the label that the learner calls right."""

from dataclasses import replace

from ...page.page import Page
from ...page.pictures import tops
from ...runs.excerpt import first_of, index_of
from ...runs.request import Request

TABS = ("error", "through")  # the others take steps on a copy of a model that writes


def ask_for_label(page: Page) -> tuple[Request, int]:
    """The run with its right label, and the step that has it.

    It opens on the runner-up, since the model's own choice would leave hardly any error.
    """
    model, state, [trace] = page.model, page.state, page.traces(page.intact)
    shown, step = trace.predicted_tokens, 0
    if model.has("token labels"):
        step = index_of(shown, state.step or tops.telling_token(trace) + 1)
    at = first_of(shown) + step
    likely = tops.ranked(tops.scores(trace)[at], 5)
    right = min(state.label, len(model.labels)) - 1 if state.label else likely[:2][-1]
    names = tops.names_of(model, page.words)
    if len(names) > 1:
        options = [(number + 1, names[number]) for number in dict.fromkeys([*likely, right])]
        choice = {"type": "choice", "name": "label", "label": page.words["right_label"]}
        page.controls(choice | {"options": options, "shown": right + 1}, key="label")
    written = [*trace.written]
    written[at] = written[at]._replace(id=right, text=names[right])
    return replace(page.request, written=tuple(written)), step
