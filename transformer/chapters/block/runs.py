"""The runs that show what the norms do to a vector's size."""

from dataclasses import replace

from ...page.page import Page
from ...runs.request import Request
from ...runs.switches import Switch


def with_and_without_norms(page: Page) -> list[Request]:
    """Only what reads the text is drawn, so any token will do for what is written."""
    request = page.request
    rest = tuple(switch for switch in request.off if switch.part != "norm")
    unwritten = replace(request, written=request.given[-1:]) if request.written is None else request
    normed = request if rest == request.off else replace(unwritten, off=rest)
    return [normed, replace(unwritten, off=(*rest, Switch("norm")))]


def further_runs(page: Page) -> list[Request]:
    return with_and_without_norms(page) if page.state.view == "numbers" else []
