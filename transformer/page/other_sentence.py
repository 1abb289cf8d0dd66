"""The second sentence of a view that compares two."""

from contextlib import suppress

from ..errors import InputError
from ..runs.request import Request
from .page import Page


def _usual(page: Page) -> str:
    return page.state.example.get("other", {}).get(page.state.view, "")


def other_text(page: Page) -> str:
    return page.state.other.strip() or _usual(page)


def ask_for_other(page: Page) -> Request | None:
    """The one that is typed, or else the example's own. With neither, the page makes one."""
    usual = _usual(page)
    if text := page.ask_for("other", usual or page.words["other_hint"]).strip() or usual:
        with page.refusals():
            return page.request_for(text)
    return None


def linked_other(page: Page) -> Request | None:
    """The same as the address has it, before its box is drawn."""
    with suppress(InputError):
        return page.request_for(other_text(page))
    return None
