"""What every page has: chapters, sentence, translation, notes, map and heading."""

import json
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .. import lessons
from ..errors import InputError
from ..text.cleaning import clean
from ..views.frame.map import model_map
from ..views.kit.view import Data, View
from . import component, notes, pickers, tour
from .boxes import text_box
from .continuations import is_being_written
from .first_screens import further_runs
from .host import Host
from .lesson import Lesson
from .requests import together
from .sections import CHAPTERS, SECTIONS
from .state import State, read_state
from .streamlit_internals import send_now
from .words import traits, words_for

_HERE = Path(__file__).parent
HOST: ContextVar[Host] = ContextVar("host")  # whoever runs a page's script sets it
# While an export runs a page's script, this is the lesson that the script gets.
STAND_IN: ContextVar[Lesson | None] = ContextVar("stand_in", default=None)


def frame(
    page: str, lit: list[str], compares: bool = True, sentence: bool | tuple[str, ...] = True
) -> Lesson:
    """Draw the frame. A chapter stops there unless its sentence can be run.

    `lit` names the parts of the map that the page is about. A page that `compares` the model with
    its intact self has those runs made in one batch. `sentence` says whether the page uses one, or
    which of its views do.
    """
    if lesson := STAND_IN.get():
        lesson.has_sentence = _uses(sentence, lesson.state)
        return lesson
    query, locale, host = st.query_params.to_dict(), st.context.locale or "", HOST.get()
    state, corrections = read_state(query, page, locale, host)
    st.html(_styles(state.lang))
    top = st.container(key="top", gap="xsmall")
    side = st.container(key="side")
    has_sentence = _uses(sentence, state)
    if has_sentence:
        row = top.container(key="sentence", horizontal=True, vertical_alignment="center")
        # An empty box for the translation must not imply the first release's view.
        typed = {"view": state.view} | query | _boxes(page, state, row, side)
        state, corrections = read_state(typed, page, locale, host)
    lesson = Lesson(page, state, corrections, component.register(), host, has_sentence)
    words = lesson.words
    st.set_page_config(page_title=f"{words['title']} · Attention Lab", layout="wide")
    for mode, is_on in (("presenter", state.present), ("exercise", not state.controls)):
        if is_on:
            st.html(_HERE / f"{mode}.css")

    side_map = model_map(lesson.model.config, lit, pickers.credit(lesson) if has_sentence else "")
    guests = [(_nav(lesson), "top", "start"), (side_map, "side", "start")]
    remarks = notes.about_link(lesson)
    if has_sentence:
        remarks += _run(lesson, compares)
        _output(lesson, row.container(key="translation"))
        guests.append((pickers.pickers(lesson), "sentence", "end"))
    with top:
        lesson.show_frame(notes.view(lesson, remarks, with_switches=has_sentence), *guests)

    if has_sentence:
        card = side.popover(words["card_title"], width="stretch", key="card", on_change="rerun")
        if card.open:
            with card:
                pickers.card(lesson)
    else:
        side.empty()  # Streamlit leaves out a container that holds nothing, and the map needs it
    with st.container(key="tour" if state.tour else "heading"):
        _heading(lesson)
    if page in CHAPTERS and has_sentence:
        need_sentence(lesson)
    return lesson


def _uses(sentence: bool | tuple[str, ...], state: State) -> bool:
    return sentence if isinstance(sentence, bool) else state.view in sentence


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


def _output(lesson: Lesson, box: DeltaGenerator) -> None:
    """What the model writes. If that takes longer than the picture, the picture goes first."""

    def is_late() -> bool:
        return not lesson.refusal and is_being_written(lesson.host, lesson.state, lesson.request)

    def output() -> str:
        return "" if lesson.refusal else lesson.trace.output.replace("\n", " ↵ ")

    def fill_in() -> None:
        if is_late():
            send_now()
        shown.text(output())

    shown = box.text("…" if (late := is_late()) else output())
    if late:
        lesson.host.afterwards.append(fill_in)


def need_sentence(lesson: Lesson) -> None:
    """Stop the page, and say why, if the sentence could not be run."""
    if not lesson.refusal:
        return
    if clean(lesson.state.text[:1000]):
        st.warning(lesson.refusal)
    else:
        st.info(lesson.words["invitation"])
    if lesson.state.target:
        label = lesson.words["note"]["drop_own"]
        lesson.controls({"type": "button", "label": label, "changes": {"target": None}}, key="drop")
    st.stop()


def _boxes(page: str, linked: State, row: DeltaGenerator, side: DeltaGenerator) -> dict[str, str]:
    """Draw the boxes, which know their text a moment before the address does."""
    words = words_for(linked.lang, page, linked.view, traits(linked.opened))
    with row:
        first, hint = linked.opening, words["text_placeholder"]
        text = text_box(
            "text", words["text_box"], first, hint, labelled=False, locked=not linked.controls
        )
    with side.popover(words["own_translation"], width="stretch", key="opens-target"):
        target = text_box("target", f"**{words['target_box']}** · {words['target_about']}")
    return {"text": text, "target": target}


@cache
def _styles(lang: str) -> str:
    """On one line, since Streamlit looks at each line's indentation on every rerun."""
    rules = (_HERE / "page.css").read_text(encoding="utf-8")
    loading = json.dumps(lessons.read(f"{lang}/frame")["loading"], ensure_ascii=False)
    return f"<style>.stApp {{ --loading: {loading} }} {' '.join(rules.split())}</style>"


def _nav(lesson: Lesson) -> View:
    names = lesson.words["chapter"]
    sections = [
        (lesson.words["section"][section], [(slug, names[slug or "start"]) for slug in slugs])
        for section, slugs in SECTIONS.items()
    ]
    languages = tour.languages(lesson)
    data: Data = {"sections": sections, "page": lesson.page, "languages": languages}
    data["course"] = tour.for_bar(lesson)
    return View("frame/nav", data | {"classroom": lesson.host.is_classroom})


def _heading(lesson: Lesson) -> None:
    words = lesson.words
    if lesson.state.tour:
        st.title(words["title"], anchor=False)
        lesson.show(tour.card(lesson, st.query_params.to_dict()))
        return
    with st.container(key="says"):
        st.title(words["title"], anchor=False)
        if not lesson.state.present and "lead" in words:
            lesson.say("lead")
    if not lesson.state.present and "formula" in words:
        st.latex(words["formula"], width="content")
