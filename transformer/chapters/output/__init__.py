"""Softmax: how does a vector become a word?"""

from ...page.chapter import Chapter
from ...page.requests import as_the_learner_decodes
from ...page.state import State
from ...runs.request import Request


def _request(state: State, request: Request) -> Request:
    if state.view == "training":
        return request
    return as_the_learner_decodes(state, request, by_beam=state.view == "beam")


CHAPTER = Chapter(
    views=("choice", "steps", "beam", "training"),
    request=_request,
    windowed=lambda page: page.request if page.model.has("output layer") else None,
    chosen=lambda state: ("decoder", state.step * (state.view != "training")),
)
