"""Heads: why eight?"""

from dataclasses import replace

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State
from ...runs.excerpt import LONG
from ...runs.request import Request
from .long_text import asked_early

_OF_THE_GRID = ("kind", "layer", "head", "off", "target", "pin", "style", "zoom", "leave", "open")


def _settle(state: State, _reader: Reader, _host: Host) -> None:
    if state.view == "jobs":  # it shows the stack that reads what was typed
        state.kind = state.sublayers[0]


def _request(_state: State, request: Request) -> Request:
    is_long = len(request.given) > LONG
    return replace(request, only=(".weights", ".mask", ".heads", ".out")) if is_long else request


CHAPTER = Chapter(
    views=("jobs", "grid", "find"),
    implies=dict.fromkeys(_OF_THE_GRID, "grid"),
    whole_text=("jobs", "grid", "find"),
    selects="kind",
    settle=_settle,
    request=_request,
    further_runs=asked_early,
)
