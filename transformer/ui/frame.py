"""What every page has: chapters, sentence, translation, notes, map and heading."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

from ..errors import InputError
from ..text.cleaning import clean
from ..views.frame.map import design
from ..views.kit.view import Data, View
from . import notes, pickers, tour
from .address import Address
from .blocks import Heading, Note, Picture, Screen, Setting
from .continuations import is_being_written
from .first_screens import further_runs
from .host import Host
from .lesson import Lesson
from .parameters import rules
from .requests import together
from .sections import CHAPTERS, SECTIONS
from .state import State, read_state


class PageEndsError(Exception):
    """The rest of a page's script has nothing to work on."""


@dataclass
class Visit:
    """One run of a page's script."""

    address: Address
    host: Host
    screen: Screen | None
    lesson: Lesson | None = None  # once the script has called `frame`
    unfinished: View | None = None  # the sentence's row, while the model is still writing

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """A run that the page asked for beside its own may fail."""
        try:
            yield
        except InputError as error:
            if not self.lesson:
                raise
            self.lesson.refuse(error)

    def finished(self) -> Lesson:
        lesson = self.lesson
        assert lesson
        if row := self.unfinished:
            lesson.draw_now()
            with lesson.refusals():
                lesson.show(replace(row, data={**row.data, "output": _output(lesson)}))
        lesson.draw_now()
        return lesson


VISIT: ContextVar[Visit] = ContextVar("visit")


def frame(
    page: str, lit: list[str], compares: bool = True, sentence: bool | tuple[str, ...] = True
) -> Lesson:
    """Draw the frame. A chapter stops there unless its sentence can be run.

    `lit` names the parts of the map that the page is about. A page that `compares` the model with
    its intact self has those runs made in one batch. `sentence` says whether the page uses one, or
    which of its views do.
    """
    visit = VISIT.get()
    address, host = visit.address, visit.host
    state, corrections = read_state(address.query, page, address.locale, host)
    has_sentence = _uses(sentence, state)
    if has_sentence and "text" not in address.query:
        with_example = {**address.query, "text": state.opening}
        state, corrections = read_state(with_example, page, address.locale, host)
    if address.page != page:
        corrections["page"] = page
    lesson = visit.lesson = Lesson(page, state, corrections, visit.screen, host, has_sentence)
    lesson.blocks.append(_setting(lesson, address))

    lesson.show(_nav(lesson))
    remarks = notes.about_link(lesson)
    if has_sentence:
        remarks += _run(lesson, compares)
        # If the output takes longer than the picture, the picture goes first.
        is_late = not lesson.refusal and is_being_written(host, state, lesson.request)
        lesson.show(row := _sentence(lesson, "…" if is_late else _output(lesson), remarks))
        visit.unfinished = row if is_late else None
    lesson.show(notes.view(lesson, remarks, with_switches=has_sentence))
    lesson.show(_side(lesson, lit))
    lesson.blocks.append(_heading(lesson, address))
    if page in CHAPTERS and has_sentence:
        need_sentence(lesson)
    return lesson


def need_sentence(lesson: Lesson) -> None:
    """Stop the page, and say why, if the sentence could not be run."""
    if not lesson.refusal:
        return
    is_typed = bool(clean(lesson.state.text[:1000]))
    lesson.blocks.append(Note(lesson.refusal if is_typed else lesson.words["invitation"], is_typed))
    if lesson.state.target:
        label = lesson.words["note"]["drop_own"]
        lesson.controls({"type": "button", "label": label, "changes": {"target": None}}, key="drop")
    raise PageEndsError


def _uses(sentence: bool | tuple[str, ...], state: State) -> bool:
    return sentence if isinstance(sentence, bool) else state.view in sentence


def _setting(lesson: Lesson, address: Address) -> Setting:
    link = {
        "asked": {"page": address.page, "query": address.query},
        "page": lesson.page,
        "state": lesson.state.parameters(),
        "has_sentence": lesson.has_sentence,
        "corrections": lesson.corrections,
        **rules(lesson.model.config),
    }
    return Setting(lesson.words["title"], link, lesson.words["draws"])


def _run(lesson: Lesson, compares: bool) -> list[Data]:
    """Run the sentence, and return what the learner should know about it."""
    remarks = notes.about_model(lesson) + notes.about_language(lesson)
    try:
        own = together(lesson.request, lesson.intact if compares else lesson.request)
        lesson.results(*own, *further_runs(lesson))
        remarks = notes.about_pieces(lesson) + remarks + notes.about_run(lesson)
    except InputError as error:
        lesson.refusal = error.worded(lesson.state.lang)
    return remarks


def _output(lesson: Lesson) -> str:
    return "" if lesson.refusal else lesson.trace.output.replace("\n", " ↵ ")


def _sentence(lesson: Lesson, output: str, remarks: list[Data]) -> View:
    words = lesson.words
    box = {"name": "text", "label": words["text_box"], "placeholder": words["text_placeholder"]}
    unsure = [span for remark in remarks for span in remark.get("marks", ())]
    data = {"box": box, "output": output, "unsure": unsure}
    return View("frame/sentence", data | pickers.pickers(lesson), needs_app=True)


def _nav(lesson: Lesson) -> View:
    names = lesson.words["chapter"]
    sections = [
        (lesson.words["section"][section], [(slug, names[slug or "start"]) for slug in slugs])
        for section, slugs in SECTIONS.items()
    ]
    languages = tour.languages(lesson)
    data: Data = {"sections": sections, "page": lesson.page, "languages": languages}
    data["course"] = tour.for_bar(lesson)
    return View("frame/nav", data | {"classroom": lesson.host.is_classroom}, needs_app=True)


def _side(lesson: Lesson, lit: list[str]) -> View:
    words, data = lesson.words, {"lit": lit, "design": design(lesson.model.config), "credit": ""}
    if lesson.has_sentence:
        target = {"name": "target", "label": words["target_box"], "about": words["target_about"]}
        data["credit"] = pickers.credit(lesson)
        data["target"] = target | {"title": words["own_translation"]}
        data["card"] = {"title": words["card_title"], "lines": pickers.card(lesson)}
    return View("frame/side", data, needs_app=True)


def _heading(lesson: Lesson, address: Address) -> Heading:
    words = lesson.words
    if lesson.state.tour:
        return Heading(words["title"], card=Picture(tour.card(lesson, address.query), "tour"))
    if lesson.state.present:
        return Heading(words["title"])
    return Heading(words["title"], words.get("lead", ""), words.get("formula", ""))
