"""Heads: why eight?"""

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State

_OF_THE_GRID = ("kind", "layer", "head", "off", "target", "pin", "style", "zoom", "leave", "open")


def _settle(state: State, _reader: Reader, _host: Host) -> None:
    if state.view == "jobs":  # it shows the stack that reads what was typed
        state.kind = state.sublayers[0]


CHAPTER = Chapter(
    views=("jobs", "grid", "find"),
    implies=dict.fromkeys(_OF_THE_GRID, "grid"),
    whole_text=("jobs", "grid", "find"),
    selects="kind",
    settle=_settle,
)
