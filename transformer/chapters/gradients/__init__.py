"""Gradients: how does it learn from one mistake?"""

from ...page.chapter import Chapter
from .mistakes import at_the_answer, corrected

CHAPTER = Chapter(
    views=("learn", "error", "through", "update"),
    needs="gradients",
    implies={"step": "error"},
    request=at_the_answer,
    chosen=lambda state: ("decoder", state.step),
    windowed=lambda page: page.request if page.model.writes == "gaps" else corrected(page),
)
