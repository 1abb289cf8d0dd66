"""Attention in tiles: how does FlashAttention save memory?"""

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State


def _settle(state: State, _reader: Reader, _host: Host) -> None:
    if state.view == "why":  # it shows the stack that reads what was typed
        state.kind = state.sublayers[0]


CHAPTER = Chapter(
    views=("why", "walk", "memory"),
    implies={"step": "walk", "tile": "walk"},
    settle=_settle,
    whole_text=("memory",),
    chosen=lambda state: (state.kind, state.query),
)
