"""The runs of two sentences in one batch: each alone, and the shorter one padded."""

from dataclasses import replace

from torch import Tensor

from ...page.page import Page
from ...page.requests import together
from ...runs.excerpt import LONG, Excerpt, Window
from ...runs.request import Request
from ...runs.survey import OneHead
from ...runs.trace import Trace
from . import masks

_LEAD = 10  # real tokens that are shown of a long batch, before its padding begins


def suggestion(page: Page) -> str:
    """A second sentence, for a learner who has typed none."""
    guide = page.state.guide
    if len(page.request_for(guide["second"]).given) == len(page.request.given):  # nothing to pad
        return max((one["text"] for one in guide["sentences"].values()), key=len)
    return guide["second"]


def in_a_batch(page: Page) -> tuple[list[Trace], Request, Request]:
    """Both sentences' traces; the shorter one's request; and the same with padding."""
    state = page.state
    both = page.request, page.request_for(state.second.strip() or suggestion(page))
    alone = page.traces(*both)
    row, longest = masks.shortest(alone), masks.longest(alone)
    short = both[row]
    if short.window and max(longest) > LONG:
        asked, own = (state.from_source, state.from_target), masks.lengths(alone[row])
        source, target = (
            a - 1 if a else max(0, b - _LEAD) for a, b in zip(asked, own, strict=True)
        )
        short = replace(short, window=Window(source, target))
    return alone, short, replace(short, padded_to=longest)  # all else is the same


def padded_run(page: Page) -> Request:
    """The one that is drawn: over the words that the sentence gets alone."""
    _, short, padded = in_a_batch(page)
    return together(padded, short)[-1]


def every_row(page: Page, padded: Request, trace: Trace) -> Tensor:
    """[query, key], of the head that is drawn."""
    site = masks.first_site(page.model, page.state.site)
    if not isinstance(trace, Excerpt):
        return trace[site.point("weights")][site.head]
    study = replace(padded, written=tuple(trace.written), study=OneHead(site))
    return page.findings(study)[0]["weights"]
