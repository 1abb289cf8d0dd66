"""Attention: how does one token read the others?"""

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State
from .pencil import EXAMPLE


def _settle(state: State, reader: Reader, _host: Host) -> None:
    state.pencil = reader.query.get("pencil", EXAMPLE)
    if state.view == "reads":  # it shows the stack that reads what was typed
        state.kind = state.sublayers[0]


CHAPTER = Chapter(
    views=("reads", "query", "matrices", "pencil"),
    selects="kind",
    settle=_settle,
    whole_text=("pencil",),
    chosen=lambda state: (state.kind, state.query),
)
