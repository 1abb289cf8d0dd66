"""Cache and memory: what does a decoder keep while it writes?"""

from ...page.chapter import Chapter
from ...page.page import Page
from ...runs.request import Request
from .growth import every_step


def _windowed(page: Page) -> Request:
    return every_step(page) if page.state.view == "steps" else page.request


CHAPTER = Chapter(
    views=("steps", "groups", "latent", "paged", "size", "training"),
    shares_tab={"latent": "groups"},
    clears=("kv_heads",),
    whole_text=("paged", "size"),
    chosen=lambda state: ("decoder", state.step * (state.view == "steps")),
    windowed=_windowed,
)
