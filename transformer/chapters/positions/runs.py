"""The runs of the same words in two orders."""

from dataclasses import replace

from ...page.other_sentence import linked_other
from ...page.page import Page
from ...runs.request import Decoding, Request
from ...runs.switches import Switch, is_in
from .order import backwards

Off = tuple[Switch, ...]


def both_orders(page: Page, other: Request | None) -> dict[Off, list[Request]]:
    """Two sentences, with positions and without. Without, a model seldom stops by itself."""
    model, typed = page.model, page.request_for(page.state.text)
    both = [typed, other or replace(typed, given=backwards(model, typed.given))]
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
