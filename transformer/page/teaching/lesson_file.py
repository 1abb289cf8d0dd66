"""A lesson as one HTML file, with the pictures of each step's own page."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from ...errors import InputError
from ...messages import Message
from ..address import Address
from ..export import notice, pictures, scene, why_undrawn
from ..frame import notes
from ..host import Host
from ..page import Page
from ..pictures.html_file import document
from ..pictures.view import View
from ..scripts import render
from ..state import read_state
from . import card as tour
from .library import TOUR
from .links import Stop, stops
from .plan import LessonPlan, Link
from .review import remarks
from .slides import become_slide
from .weights import playable

MOST_PAIRS = 80_000  # of tokens, in all the pictures of one file
MOST_MEGABYTES = 75  # of those pictures' numbers, before they are compressed


def lesson_file(
    plan: LessonPlan,
    lang: str,
    host: Host,
    turn: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> tuple[str, list[Message]]:
    """The file, and what to say of steps that have no picture or need another look.

    Each picture waits for a `turn` of its own, so that others' pages are drawn in between.
    """
    scenes, gaps, credits, size, every = [], {}, [], 0, stops(playable(plan, host), TOUR)
    wanted = [
        (number, Address(stop["page"], _query(stop["link"] | reveal, lang)))
        for number, stop in enumerate(every, 1)
        for reveal in ([{}, stop["reveal"]] if stop["reveal"] else [{}])
    ]
    _refuse_if_long([one for one in wanted if plan.steps[one[0] - 1].slide is None], host)
    for number, address in wanted:
        with turn():
            if (step := plan.steps[number - 1]).slide is None:
                views, cause = _step_pictures(page := render(address, host))
            else:
                page = Page("", *read_state(address.query, "", "", host), None, host)
                views, cause = [become_slide(page, step)], ""
            if cause:
                gaps[number] = Message("lesson.undrawn", step=number, cause=cause)
                page.has_sentence = False
            elif page.has_sentence:
                credits.append(page.model.card.credit)
                views.insert(0, notes.view(page, []))
            page.state.tour, query = number, {**address.query, "tour": str(number)}
            card = tour.card_of(page, plan, TOUR, _within_reach(every, number), query)
            scenes.append(scene(page, query, [card, *views], half=True))
        if (size := size + len(json.dumps(scenes[-1]))) > MOST_MEGABYTES * 10**6:
            raise InputError.of("lesson.export_large", step=number, megabytes=MOST_MEGABYTES)
    file = document(scenes, " · ".join(dict.fromkeys(filter(None, credits))))
    return file, [*gaps.values(), *remarks(plan, host)]


def _step_pictures(page: Page) -> tuple[list[View], str]:
    """The page's pictures. If it has none, a notice in their place, and the notice's words."""
    state = page.state
    if state.trouble or "model" in page.corrections:
        cause = Message("lesson.needs_model", model=state.asked).worded(state.lang)
    elif views := [view for view in pictures(page.blocks) if view.name != "notes"]:
        return views, ""
    else:
        cause = why_undrawn(page)
    return [notice(cause)], cause


def _refuse_if_long(wanted: list[tuple[int, Address]], host: Host) -> None:
    """Count before any model runs: a picture of attention has a number for each token pair."""
    pairs = 0
    for number, address in wanted:
        state, _ = read_state(address.query, address.page, "", host)
        with suppress(InputError):  # a sentence that the model refuses has no picture
            request = host.request(state.model, state.text, state.target, state.task_prefix)
            pairs += max(len(request.given), len(request.written or ())) ** 2
        if pairs > MOST_PAIRS:
            raise InputError.of("lesson.export_long", step=number, most=MOST_PAIRS)


def _within_reach(every: list[Stop], number: int) -> list[Stop]:
    """A card leads only to the steps near it, and to the first. If each carried every address, a
    file would grow with the square of its steps."""
    far = Stop(page="", link={}, reveal={}, spot="none")
    return [stop if at == 1 or abs(at - number) <= 2 else far for at, stop in enumerate(every, 1)]


def _query(link: Link, lang: str) -> dict[str, str]:
    return {name: str(value) for name, value in link.items()} | {"lang": lang}
