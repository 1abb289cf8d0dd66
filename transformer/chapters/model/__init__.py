"""The whole: how does it fit together?"""

from ...page.chapter import Chapter
from ...page.state import State


def _chosen(state: State) -> tuple[str, int]:
    if state.side == "target" and state.opened.has("cross-attention"):
        return "decoder", state.token * (state.view == "follow")
    return state.sublayers[0], state.token


CHAPTER = Chapter(
    views=("way", "follow", "sizes", "cost"),
    borrows={"way": ("model", "follow")},
    whole_text=("sizes", "cost"),
    chosen=_chosen,
)
