"""What the address asks about, and the studies that a worker makes of it."""

from dataclasses import replace

from ... import lessons
from ...page.frame.pickers import opening
from ...page.offers import downloads
from ...page.other_sentence import other_text
from ...page.page import Page
from ...page.pictures.view import Data, View
from ...page.state import translator_for
from ...runs import causes
from ...runs.causes import Case, Subject
from ...runs.integration import MOST_POINTS
from ...runs.request import Request
from ...runs.sites import KINDS, sites
from ...runs.studies import Findings, Study
from ...text.vocabulary import Token
from .heads import patched
from .inputs import inputs


def case_of(page: Page, request: Request) -> Case:
    def ask(given: tuple[Token, ...], written: tuple[Token, ...], study: Study) -> Findings:
        return page.findings(replace(request, given=given, written=written, study=study))[0]

    return Case(page.model, request.given, tuple(page.traces(request)[0].written), ask)


def _from_zero(number: int, count: int) -> int | None:
    """The address counts from 1, and its 0 leaves the choice to the page."""
    return min(number, count) - 1 if number and count else None


def subject_of(page: Page, case: Case) -> Subject:
    """An embedder gets a box for the sentence to compare with."""
    state, model = page.state, page.model
    if model.has("pooled"):
        other = page.ask_for("other", page.words["other_itself"]).strip()
        return causes.likeness_to(case, page.request_for(other).given if other else case.given)
    step = _from_zero(state.step, len(case.steps))
    step = causes.telling_step(case) if step is None else step
    return causes.subject_at(case, step, _from_zero(state.label, len(model.labels)))


def of_inputs(page: Page) -> View:
    case = case_of(page, page.request)
    subject, state = subject_of(page, case), page.state
    most = MOST_POINTS if state.in_full else causes.usual_points(case)
    if case.length > causes.LONG:
        page.say("long_inputs", count=case.length)
    with page.progress() as report:
        way = causes.integrated(case, subject, most, lambda done: report(0.75 * done))
        chosen = _from_zero(state.token, len(way.shares))
        at = int(way.shares.argmax()) if chosen is None else chosen
        window = causes.window_around(case, subject, at)
        falls = causes.falls_when_hidden(case, subject, window, lambda done: report((3 + done) / 4))
    return inputs(
        case, subject, window, falls, way, could_be_finer=most <= way.points < MOST_POINTS
    )


def of_heads(page: Page, other: Request) -> View | None:
    """Nothing, while a long text waits for the learner's click."""
    state, config, case = page.state, page.model.config, case_of(page, page.request)
    step = _from_zero(state.step, len(case.steps))
    label = _from_zero(state.label, len(page.model.labels))
    given = other.given
    if state.target.strip():  # which stays, if it is the second of a pair
        given = page.request_for(other_text(page), state.target).given
    differing = causes.contrast(case, given, step, label)
    if case.length > causes.LONG and not state.in_full:
        heads = len(sites(config, *KINDS)) * config.heads
        page.say("long_patch", count=case.length, heads=heads)
        start = {"type": "button", "label": page.words["start"], "changes": {"in_full": 1}}
        page.controls(start, key="start")
        return None
    with page.progress() as report:
        return patched(case, differing, causes.head_shares(case, given, differing, report))


def examples(page: Page) -> list[Data]:
    """Buttons for the shipped examples."""
    state, words, known = page.state, page.words, lessons.read("examples")
    name, gpt = translator_for(state.text, state.lang), "gpt2"
    found = {
        place: opening(name) | known[name]["places"][place]
        for place in ("agree", "disagree")
        if state.view == "inputs"
    }
    if has_gpt := gpt in page.host.published:
        found["drink"] = opening(gpt, known["gpt2-family"]["sentences"]["drink"]["text"])
    buttons = [
        {"type": "button", "label": words[f"example_{place}"], "changes": changes}
        for place, changes in found.items()
    ]
    return buttons if has_gpt else [*buttons, downloads(page) | {"label": words["example_needs"]}]
