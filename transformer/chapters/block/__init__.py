"""Add & Norm: what surrounds attention?"""

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State
from ...runs.sites import Site
from .runs import further_runs


def _settle(state: State, _reader: Reader, _host: Host) -> None:
    stack, reading = Site(state.sublayer).stack, state.sublayers[0]
    if state.view == "ffn":
        state.sublayer = f"{stack}-ffn"
    elif state.view == "numbers" and stack != reading:  # it shows the stack that reads the text
        state.sublayer = f"{reading}-ffn"


CHAPTER = Chapter(
    views=("numbers", "norm", "ffn"),
    selects="sublayer",
    settle=_settle,
    further_runs=further_runs,
    chosen=lambda state: (state.sublayer, state.token),
)
