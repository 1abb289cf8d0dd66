"""The runs of the same words in two orders."""

from dataclasses import replace

from ...page.other_sentence import linked_other
from ...page.page import Page
from ...page.windows import is_long, placed, spans_ahead
from ...runs.request import Decoding, Request
from ...runs.switches import Switch, is_in
from .order import backwards

Off = tuple[Switch, ...]


def shown_of(page: Page, request: Request) -> range:
    source, target = spans_ahead(page.model, request)
    return source or target


def both_orders(page: Page, other: Request | None) -> dict[Off, list[Request]]:
    """Two sentences, with positions and without. Without, a model seldom stops by itself."""
    model, typed = page.model, page.request_for(page.state.text)
    if other and other.window:  # the same positions of both
        other = replace(other, window=typed.window) if is_long(typed) else placed(page.state, other)
    reverse = backwards(model, typed.given, shown_of(page, typed))
    both = [typed, other or replace(typed, given=reverse)]
    rest = tuple(switch for switch in typed.off if switch.part != "positions")
    ways = {rest: [replace(one, off=rest) for one in both]}
    if is_in(model.config, "positions"):
        off, few = (*rest, Switch("positions")), Decoding(most=8)
        ways[off] = [replace(one, off=off, decoding=few) for one in both]
    return ways


def further_runs(page: Page) -> list[Request]:
    if page.state.view != "order":
        return []
    return [run for two in both_orders(page, linked_other(page)).values() for run in two]


def windowed(page: Page) -> Request:
    """Two orders are compared without the learner's own translation, and either may be long."""
    if page.state.view not in ("order", "shuffle"):
        return page.request
    typed = page.request_for(page.state.text)
    other = linked_other(page) if page.state.view == "order" else None
    return placed(page.state, other) if other and is_long(other) and not is_long(typed) else typed
