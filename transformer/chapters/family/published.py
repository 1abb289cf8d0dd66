"""What the BERT and GPT-2 page's views are given."""

from dataclasses import replace

from ...families.names import TEXT_OFFERS
from ...page.frame.pickers import opening
from ...page.page import Page
from ...page.pictures.view import Data, View
from ...page.state import translator_for
from ...runs.request import Request
from ...runs.switches import LOOKING_AHEAD
from ...text.languages import guess_language
from .both_masks import panel
from .objectives import Objective, corrupt, next_words, objective


def _member(page: Page, family: str) -> str | None:
    """The open model if it is of this family, or else one that is on disk."""
    if page.model.family == family:
        return page.state.model
    return page.host.best(family, guess_language(page.state.text) == "zh")


def _request(page: Page, name: str) -> Request:
    is_open = name == page.state.model
    return page.request if is_open else page.host.request(name, page.state.text)


def both_masks(page: Page) -> View:
    """Where one is not downloaded, our own encoder stands in for it, under its mask."""
    state, panels = page.state, []
    for family, stand_in_off in (("bert", ()), ("gpt2", (LOOKING_AHEAD,))):
        name = (member := _member(page, family)) or translator_for(state.text, state.lang)
        request = _request(page, name)
        off = request.off if member else request.off + stand_in_off
        [trace] = page.traces(replace(request, off=off))
        panels.append(panel(family, name, page.host.open(name), trace, state.site))
    return View("family/both_masks", {"panels": panels})


def objectives(page: Page) -> View:
    found: dict[str, Objective | None] = dict.fromkeys(("bert", "gpt2"))
    if (name := _member(page, "bert")) and (model := page.host.open(name)).has("output layer"):
        # Training hides words of its own choice in a whole sentence, so typed gaps are filled.
        whole = page.traces(request := _request(page, name))[0].written
        fed, done = corrupt(model, whole, page.state.seed)
        [trace] = page.traces(replace(request, given=tuple(fed)))
        found["bert"] = objective(model, name, trace, whole, done)
    if (name := _member(page, "gpt2")) and page.host.open(name).has("output layer"):
        [trace] = page.traces(_request(page, name))
        found["gpt2"] = next_words(page.host.open(name), name, trace)
    return View("family/objectives", found)


def other_pages(page: Page) -> Data:
    changes = {"model": page.state.model}
    return {
        "type": "button",
        "label": page.words["all_heads"],
        "changes": changes,
        "page": "heads",
    }


def downloads(page: Page) -> View:
    host, state = page.host, page.state
    offers = [
        offer._asdict() | {"name": name, "here": name in host.published}
        for name, offer in TEXT_OFFERS.items()
    ]
    data = {"offers": offers, "may": host.opens_models}
    return View("family/downloads", data | {"opening": opening("", state.text)}, needs_app=True)
