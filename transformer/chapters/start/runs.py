"""The run of one word in its other sentence."""

from dataclasses import replace

from ...page.other_sentence import linked_other
from ...page.page import Page
from ...runs.request import Request
from .context import by_itself, followed, has


def second_reading(page: Page, other: Request | None) -> tuple[int, Request]:
    """The position that Start follows, and the run of the same token elsewhere."""
    state, request = page.state, page.request
    tokens = request.given
    at = followed(tokens, other.given if other else (), state.token, state.example.get("asks", ""))
    if other and has(other.given, tokens[at]):
        return at, other
    typed = page.request_for(state.text)
    return at, replace(typed, given=by_itself(tokens[at], typed.given))


def further_runs(page: Page) -> list[Request]:
    return [second_reading(page, linked_other(page))[1]] if page.state.view == "context" else []
