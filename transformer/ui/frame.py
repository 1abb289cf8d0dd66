"""What every page has: chapters, sentence, translation, notes, map and heading."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .. import lessons, storage
from ..errors import InputError
from ..figures.view import WEB, View
from ..text.cleaning import clean
from ..trace import Trace
from . import component, notes, tour
from .boxes import text_box
from .lesson import Lesson
from .models import shipped_model
from .state import PAGES, read_state

_HERE = Path(__file__).parent


def frame(page: str, lit: list[str], decode: Callable[[Lesson], Trace] | None = None) -> Lesson:
    """Draw the frame, and stop there unless the sentence can be run.

    `lit` names the parts of the map that the page is about. `decode` replaces greedy decoding.
    """
    st.html(_styles())
    top = st.container(key="top", gap="xsmall")
    bar = top.container()
    row = top.container(key="sentence", horizontal=True, vertical_alignment="center")
    side = st.container(key="side")
    about = side.container(gap="xsmall")
    lesson = _open(page, row, side)
    state, words = lesson.state, lesson.words
    st.set_page_config(page_title=f"{words['title']} · Attention Lab")
    if state.present:
        st.html(_HERE / "presenter.css")
    with bar:
        names = [(slug, words["chapter"][slug or "start"]) for slug in PAGES]
        lesson.show(View("nav", {"pages": names, "page": page, "steps": tour.links(state.lang)}))
    with row:
        translation = st.container(key="translation")
        lesson.show(_pickers(lesson))

    refusal, remarks = "", notes.about_link(lesson) + notes.about_language(lesson)
    try:
        if decode:
            lesson.trace = decode(lesson)
        remarks += notes.about_sentence(lesson, lesson.trace)
        translation.text(lesson.trace.output)
    except InputError as error:
        refusal = error.worded(state.lang)
    off = [(str(switch), notes.describe(lesson, switch)) for switch in state.switches]
    with top:
        lesson.show(View("notes", {"off": off, "notes": remarks}))

    with about:
        _map(lesson, lit)
    with side.popover(words["card_title"], width="stretch"):
        _card(lesson)
    with st.container(key="tour" if state.tour else "heading"):
        _heading(lesson)
    if refusal:
        _refuse(lesson, refusal)
    return lesson


def _open(page: str, row: DeltaGenerator, side: DeltaGenerator) -> Lesson:
    """Draw the boxes first: they know their text a moment before the address does."""
    query, locale = st.query_params.to_dict(), st.context.locale or ""
    linked, _ = read_state(query, page, locale)
    words = lessons.read(f"{linked.lang}/frame")
    with row:
        first = _first_example(linked.model)
        query["text"] = text_box(
            "text", words["text_box"], first, words["text_placeholder"], labelled=False
        )
    with side.popover(words["own_translation"], width="stretch", key="opens-target"):
        query["target"] = text_box("target", words["target_box"])
        st.caption(words["target_about"])
    return Lesson(page, *read_state(query, page, locale), component.register())


def _first_example(model: str) -> str:
    return lessons.read("examples")[model]["sentences"]["first"]["text"]


@cache
def _styles() -> str:
    files = [
        *(WEB / f"{name}.css" for name in ("views", "widgets", "drawing", "frame")),
        _HERE / "page.css",
    ]
    return f"<style>{''.join(file.read_text(encoding='utf-8') for file in files)}</style>"


def _pickers(lesson: Lesson) -> View:
    words, state = lesson.words, lesson.state
    fresh = dict.fromkeys(("target", "force", "query", "key", "token", "step"))

    def direction(name: str) -> str:
        return " → ".join(words["language"][code] for code in name.split("-"))

    examples = [
        {
            "title": example["text"],
            "about": example[state.lang],
            "changes": fresh | {"text": example["text"]},
        }
        for example in lessons.read("examples")[state.model]["sentences"].values()
    ]
    others = fresh | dict.fromkeys(("layer", "head", "off", "pin", "second"))
    models = [
        {
            "title": direction(name),
            "about": words["model_about"].format(
                pairs=shipped_model(name).card.pairs, bleu=shipped_model(name).card.scores["bleu"]
            ),
            "changes": {"model": name}
            if name == state.model
            else others | {"model": name, "text": _first_example(name)},
        }
        for name in storage.shipped()
    ]
    return View(
        "pickers", {"examples": examples, "models": models, "direction": direction(state.model)}
    )


def _map(lesson: Lesson, lit: list[str]) -> None:
    if lesson.state.present:
        return
    words, config, card = lesson.words, lesson.model.config, lesson.model.card
    st.html('<div class="brand">Attention Lab</div>')
    lesson.show(View("map", {"lit": lit, "layers": [config.encoder_layers, config.decoder_layers]}))
    st.caption(words["credit"].format(pairs=card.pairs, bleu=card.scores["bleu"]))
    if lesson.state.gloss:
        st.caption(words["gloss_credit"])


def _card(lesson: Lesson) -> None:
    config, card = lesson.model.config, lesson.model.card
    sizes = {"d_model": config.d_model, "heads": config.heads, "layers": config.encoder_layers}
    facts = {
        "count": card.pairs,
        "minutes": card.minutes,
        "file": card.scored_on,
        "credit": card.credit,
    }
    lesson.say("card", **sizes, **facts, **card.scores)
    st.code(card.command, language=None, wrap_lines=True)


def _heading(lesson: Lesson) -> None:
    words = lesson.words
    if lesson.state.tour:
        st.title(words["title"], anchor=False)
        lesson.show(tour.card(lesson, arrived_bare="text" not in st.query_params))
        return
    with st.container(key="says"):
        st.title(words["title"], anchor=False)
        if not lesson.state.present:
            lesson.say("lead")
    if not lesson.state.present:
        st.latex(words["formula"], width="content")


def _refuse(lesson: Lesson, refusal: str) -> None:
    if clean(lesson.state.text[:1000]):
        st.warning(refusal)
    else:
        st.info(lesson.words["invitation"])
    if lesson.state.target:
        drop = {
            "type": "button",
            "label": lesson.words["note"]["drop_own"],
            "changes": {"target": None},
        }
        lesson.controls(drop)
    st.stop()
