"""Start: what does it do?"""

from ...page.chapter import Chapter
from .runs import further_runs

CHAPTER = Chapter(
    views=("context", "flow"),
    further_runs=further_runs,
    chosen=lambda state: (state.sublayers[0], state.token),
)
