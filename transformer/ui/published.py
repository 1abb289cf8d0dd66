"""What the BERT and GPT-2 page's views are given."""

from dataclasses import replace

from ..pretrained.hub import OFFERS
from ..runs.request import Request
from ..switches import LOOKING_AHEAD
from ..text.languages import guess_language
from ..views.family.both_masks import panel
from ..views.family.objectives import Objective, corrupt, next_words, objective
from ..views.kit.view import Data, View
from .lesson import Lesson
from .pickers import opening
from .state import translator_for


def _member(lesson: Lesson, family: str) -> str | None:
    """The open model if it is of this family, or else one that is on disk."""
    if lesson.model.family == family:
        return lesson.state.model
    return lesson.host.best(family, guess_language(lesson.state.text) == "zh")


def _request(lesson: Lesson, name: str) -> Request:
    is_open = name == lesson.state.model
    return lesson.request if is_open else lesson.host.request(name, lesson.state.text)


def both_masks(lesson: Lesson) -> View:
    """Where one is not downloaded, our own encoder stands in for it, under its mask."""
    state, panels = lesson.state, []
    for family, stand_in_off in (("bert", ()), ("gpt2", (LOOKING_AHEAD,))):
        name = (member := _member(lesson, family)) or translator_for(state.text, state.lang)
        request = _request(lesson, name)
        off = request.off if member else request.off + stand_in_off
        [trace] = lesson.traces(replace(request, off=off))
        panels.append(panel(family, name, lesson.host.open(name), trace, state.site))
    return View("family/both_masks", {"panels": panels})


def objectives(lesson: Lesson) -> View:
    found: dict[str, Objective | None] = dict.fromkeys(("bert", "gpt2"))
    if (name := _member(lesson, "bert")) and (model := lesson.host.open(name)).has("output layer"):
        # Training hides words of its own choice in a whole sentence, so typed gaps are filled.
        whole = lesson.traces(request := _request(lesson, name))[0].written
        fed, done = corrupt(model, whole, lesson.state.seed)
        [trace] = lesson.traces(replace(request, given=tuple(fed)))
        found["bert"] = objective(model, name, trace, whole, done)
    if name := _member(lesson, "gpt2"):
        [trace] = lesson.traces(_request(lesson, name))
        found["gpt2"] = next_words(lesson.host.open(name), name, trace)
    return View("family/objectives", found)


def other_pages(lesson: Lesson) -> Data:
    changes = {"model": lesson.state.model}
    return {
        "type": "button",
        "label": lesson.words["all_heads"],
        "changes": changes,
        "page": "heads",
    }


def downloads(lesson: Lesson) -> View:
    host, state = lesson.host, lesson.state
    offers = [
        offer._asdict() | {"name": name, "here": name in host.published}
        for name, offer in OFFERS.items()
    ]
    data = {"offers": offers, "may": not host.is_classroom}
    return View("family/downloads", data | {"opening": opening("", state.text)}, needs_app=True)
