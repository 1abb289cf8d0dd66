"""What every page has: chapters, sentence, translation, notes, map and heading."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from ...errors import InputError
from ...text.cleaning import clean
from ..address import Address
from ..blocks import Heading, Note, Picture, Screen, Setting
from ..controls import tabs
from ..host import Host, needs_full_app
from ..page import Page
from ..pictures.design import design
from ..pictures.view import Data, View
from ..requests import together
from ..sections import PAPER
from ..state import State, read_state
from ..state.parameters import rules
from ..teaching import card, slides
from ..windows import is_long
from ..writing import Output
from . import notes, path, pickers, window
from .practice_notes import unlike_reference


class PageEndsError(Exception):
    """The rest of a page's script has nothing to work on."""


@dataclass
class Visit:
    """One run of a page's script."""

    address: Address
    host: Host
    screen: Screen | None
    page: Page | None = None  # once the script has called `frame`

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """A run that the page asked for beside its own may fail."""
        try:
            yield
        except InputError as error:
            if not self.page:
                raise
            self.page.refuse(error)

    def finished(self) -> Page:
        page = self.page
        assert page
        if ending := path.ending(page):
            page.show(ending)
        page.bring_up_to_date()  # only now is it known how much of the text the pictures show
        page.draw_now()
        return page


VISIT: ContextVar[Visit] = ContextVar("visit")


def frame(
    slug: str, lit: list[str], compares: bool = True, sentence: bool | tuple[str, ...] = True
) -> Page:
    """Draw the frame. A chapter stops there unless its sentence can be run.

    `lit` names the parts of the map that the page is about. A page that `compares` the model with
    its intact self has those runs made in one batch. `sentence` says whether the page uses one, or
    which of its views do.
    """
    visit = VISIT.get()
    address, host = visit.address, visit.host
    state, corrections = read_state(address.query, slug, address.locale, host)
    has_sentence = _uses(sentence, state)
    if has_sentence and "text" not in address.query:
        with_example = {**state.opening_texts, **address.query}
        state, corrections = read_state(with_example, slug, address.locale, host)
    if address.page != slug:
        corrections["page"] = slug
    page = visit.page = Page(slug, state, corrections, visit.screen, host, has_sentence)
    if slide := slides.slide_of(page):
        has_sentence, lit = False, []
    page.blocks.append(_setting(page, address))

    page.show(_nav(page))
    remarks = notes.about_link(page)
    if has_sentence:
        remarks += _run(page, compares)
        if not page.refusal and (warning := unlike_reference(page)):
            remarks.insert(0, {"text": warning})  # only the first note is always in view
        page.show_growing(_sentence(page, remarks))
    page.show(notes.view(page, remarks, with_switches=has_sentence))
    if has_sentence and (control := window.view(page)):
        page.show(control)
    page.show(_side(page, lit))
    page.blocks.append(_heading(page, address))
    if slide:
        page.show(slide)
        raise PageEndsError
    if (need := state.chapter.need_of(state.view)) and not host.can(need):
        page.blocks.append(Note(needs_full_app(need).worded(state.lang)))
        if state.chapter.works_on(host):
            page.controls(tabs(page))
        raise PageEndsError
    if slug in PAPER and has_sentence:
        need_sentence(page)
    return page


def need_sentence(page: Page) -> None:
    """Stop the page, and say why, if the sentence could not be run."""
    if not page.refusal:
        return
    is_typed = bool(clean(page.state.text[:1000]))
    page.blocks.append(Note(page.refusal if is_typed else page.words["invitation"], is_typed))
    if page.state.target:
        label = page.words["note"]["drop_own"]
        page.controls({"type": "button", "label": label, "changes": {"target": None}}, key="drop")
    raise PageEndsError


def _uses(sentence: bool | tuple[str, ...], state: State) -> bool:
    return sentence if isinstance(sentence, bool) else state.view in sentence


def _setting(page: Page, address: Address) -> Setting:
    link = {
        "asked": {"page": address.page, "query": address.query},
        "page": page.slug,
        "state": page.state.parameters(),
        "has_sentence": page.has_sentence,
        "corrections": page.corrections,
        "lacks": page.host.lacks,
        **rules(page.model.config),
    }
    return Setting(page.words["title"], link, page.words["draws"])


def _run(page: Page, compares: bool) -> list[Data]:
    """Run the sentence, and return what the learner should know about it."""
    remarks = notes.about_model(page) + notes.about_language(page)
    try:
        page.output = output = Output.of(page.state, page.host, page.request)
        if output:
            page.follow(output.writing)
        if not page.screen:  # nobody watches, so the pictures may as well wait for all of it
            list(page.write_on())
        if output and page.state.chapter.draws_the_writing:
            return notes.about_pieces(page, page.request.given) + remarks
        own = together(page.request, page.baseline if compares else page.request)
        # Long texts share no batch, and the frame should not wait for them all.
        further = [] if is_long(page.request) else page.state.chapter.further_runs(page)
        page.results(*own, *further)
        trace = page.trace
        if output:
            output.writing.hear(trace.written)
        tokens = (*trace.source_tokens, *trace.target_tokens, *trace.predicted_tokens)
        return notes.about_pieces(page, tokens) + remarks + notes.about_run(page)
    except InputError as error:
        page.refusal, page.output = error.worded(page.state.lang), None
        page.writings.clear()
        return remarks


def _sentence(page: Page, remarks: list[Data]) -> Callable[[], View]:
    words, output = page.words, page.output
    box = {"name": "text", "label": words["text_box"], "placeholder": words["text_placeholder"]}
    box["opener"] = words["whole_text"]
    unsure = [span for remark in remarks for span in remark.get("marks", ())]
    data = {"box": box, "unsure": unsure} | pickers.pickers(page)
    data["has_own_progress"] = page.state.chapter.draws_the_writing

    def row() -> View:
        written = {"output": "" if page.refusal else window.output(page).replace("\n", " ↵ ")}
        progress = {"progress": output.progress()} if output else {}
        return View("web/frame/sentence", data | written | progress, needs_app=True)

    return row


def _nav(page: Page) -> View:
    data = {
        "sections": path.sections(page),
        "page": page.slug,
        "languages": card.languages(page),
        "course": card.for_bar(page),
        "classroom": page.host.is_classroom,
        "has_taught": page.host.has_taught(),
    }
    return View("web/frame/nav", data, needs_app=True)


def _side(page: Page, lit: list[str]) -> View:
    words, data = page.words, {"lit": lit, "design": design(page.model.config)}
    if page.has_sentence:
        target = {"name": "target", "label": words["target_box"], "about": words["target_about"]}
        data["target"] = target | {"title": words["own_translation"]}
        lines = [("text", pickers.credit(page)), *pickers.card(page)]
        data["card"] = {"title": words["card_title"], "lines": lines}
    return View("web/frame/side", data, needs_app=True)


def _heading(page: Page, address: Address) -> Heading:
    words = page.words
    if page.state.tour:
        return Heading(words["title"], card=Picture(card.card(page, address.query), "tour"))
    if page.state.present:
        return Heading(words["title"])
    return Heading(
        words["title"], words.get("lead", ""), words.get("formula", ""), path.place(page)
    )
