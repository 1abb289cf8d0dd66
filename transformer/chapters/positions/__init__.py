"""Positions: how does it know order?"""

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State
from ...runs.model import MAX_TOKENS
from .runs import further_runs, windowed


def _settle(state: State, _reader: Reader, _host: Host) -> None:
    state.length = min(state.length or MAX_TOKENS, 256)


CHAPTER = Chapter(
    views=("order", "sum", "table", "shuffle", "kinds"),
    without_target=("order", "shuffle"),
    settle=_settle,
    further_runs=further_runs,
    whole_text=("table", "kinds"),
    chosen=lambda state: (state.sublayers[0], state.token * (state.view == "order")),
    windowed=windowed,
)
