"""Experiments: was that part needed?"""

from ...page.chapter import Chapter
from ...page.host import Host
from ...page.state import Reader, State


def _settle(state: State, reader: Reader, host: Host) -> None:
    names = list(host.experiments())
    state.experiment = reader.option("experiment", names, names[0])


CHAPTER = Chapter(settle=_settle)
