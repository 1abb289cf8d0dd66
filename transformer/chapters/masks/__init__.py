"""Masks: who may look at whom?"""

from dataclasses import replace

from ...page.chapter import Chapter
from ...page.page import Page
from ...page.state import State
from ...runs.request import Request
from .batch import padded_run
from .sees import readable_run


def _request(state: State, request: Request) -> Request:
    return replace(request, alone=state.view == "future")  # which shows changes of exactly 0


def _further_runs(page: Page) -> list[Request]:
    return [readable_run(page)] if page.state.view == "sees" else []


def _windowed(page: Page) -> Request:
    if page.state.view == "padding":
        return padded_run(page)
    return readable_run(page) if page.state.view == "sees" else page.request


CHAPTER = Chapter(
    views=("sees", "uses", "padding", "future"),
    implies=dict.fromkeys(("layer", "head", "off", "target"), "uses"),
    selects="kind",
    request=_request,
    further_runs=_further_runs,
    chosen=lambda state: (state.sublayers[-1], state.token * (state.view == "sees")),
    windowed=_windowed,
)
