"""Gradients: how does it learn from one mistake?"""

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State
from .mistakes import at_the_answer, corrected


def _settle(state: State, reader: Reader, _host: Host) -> None:
    if state.opened.has("labels") and "view" not in reader.query:
        state.view = "error"


CHAPTER = Chapter(
    views=("learn", "error", "through", "update"),
    needs="gradients",
    implies={"step": "error"},
    settle=_settle,
    request=at_the_answer,
    chosen=lambda state: ("decoder", state.step),
    windowed=lambda page: page.request if page.model.writes == "gaps" else corrected(page),
)
