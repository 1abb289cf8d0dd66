"""The run of one word in its other sentence."""

from dataclasses import replace

from ...page.other_sentence import linked_other
from ...page.page import Page
from ...page.pictures.two_sentences import tokens_read
from ...page.windows import around, is_long
from ...runs.excerpt import first_of
from ...runs.request import Request
from .context import by_itself, followed, has


def second_reading(page: Page, other: Request | None) -> tuple[int, Request]:
    """The position that Start follows, and the run of the same token elsewhere."""
    state, request = page.state, page.request
    tokens = tokens_read(page.trace) if is_long(request) else request.given
    at = followed(tokens, other.given if other else (), state.token, state.example.get("asks", ""))
    if other and has(other.given, tokens[at]):
        twins = [place for place, token in enumerate(other.given) if token.id == tokens[at].id]
        twin = min(twins, key=lambda place: abs(place - first_of(tokens) - at))
        return at, around(other, twin) if is_long(other) else other
    typed = page.request_for(state.text)
    return at, replace(typed, given=by_itself(tokens[at], typed.given))


def further_runs(page: Page) -> list[Request]:
    return [second_reading(page, linked_other(page))[1]] if page.state.view == "context" else []
