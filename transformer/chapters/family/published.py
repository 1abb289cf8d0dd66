"""What the BERT and GPT-2 page's views are given."""

from dataclasses import replace

from ...families.names import TEXT_OFFERS
from ...page.frame.pickers import opening
from ...page.page import Page
from ...page.pictures.two_sentences import tokens_read
from ...page.pictures.view import Data, View
from ...page.state import translator_for
from ...page.windows import is_long
from ...runs.excerpt import Excerpt, Stretch, Window, spans_of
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
    """Of a long text, each model shows its own tokens at the same positions."""
    if name == page.state.model:
        return page.request
    state, own = page.state, page.request.window or Window()
    if name not in page.host.published and isinstance(trace := page.trace, Excerpt):
        # Ours, which stands in, takes short texts only.
        return page.host.request(name, page.model.vocabulary.text(tokens_read(trace)))
    request = page.host.request(name, state.text)
    first = own.source or own.target or max(1, state.from_source or state.from_target) - 1
    return replace(request, window=request.window and Window(first, first))


def windowed(page: Page) -> Request:
    """A text may be long for one of the two models alone."""
    if page.state.view not in ("halves", "trained") or isinstance(page.trace, Excerpt):
        return page.request
    members = filter(None, (_member(page, family) for family in ("bert", "gpt2")))
    return next(filter(is_long, (_request(page, name) for name in members)), page.request)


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
        shown = spans_of(trace).source
        scored = {at - shown.start: how for at, how in done.items() if at in shown}
        found["bert"] = objective(model, name, trace, Stretch(whole, shown), scored)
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
