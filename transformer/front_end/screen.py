"""Draws a page's blocks as Streamlit's elements."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from .. import lessons
from ..page.address import Address
from ..page.blocks import (
    Block,
    Charts,
    Code,
    Fold,
    Grown,
    Heading,
    Note,
    Picture,
    Progress,
    Prose,
    Setting,
)
from ..page.pictures.view import PACKAGE, Data, as_json
from . import component
from .internals import (
    Elements,
    browsers_url,
    capturing,
    next_row,
    replay,
    send_now,
    stop_if_outdated,
)

_HERE = Path(__file__).parent


_MOST_REMEMBERED = 1000
_remembered: dict[tuple[Block, int], Elements] = {}  # blocks of our own words, by their row


def browsers_address() -> Address:
    """As the browser last sent it, or else as the page was loaded.

    Streamlit is never told of our pages, since it would write old addresses over newer ones.
    """
    locale = st.context.locale or ""
    if (sent := component.sent_address()) is not None:
        return Address.parse(sent, locale)
    return Address(Address.parse(browsers_url()).page, st.query_params.to_dict(), locale)


class StreamlitScreen:
    """For one rerun."""

    def __init__(self) -> None:
        self._shared: Data = {}  # what all views need, until the first of them has taken it
        self._stamp = ""  # by which the others find it
        self._keys: set[str] = set()  # of the pictures so far
        self._groups = 0
        self._bar: DeltaGenerator | None = None
        self._news: DeltaGenerator | None = None  # the one element that carries all `Grown`

    def __call__(self, blocks: Sequence[Block]) -> None:
        stop_if_outdated()
        if blocks:
            self._draw_all(blocks, self._draw_or_replay)
            send_now()

    def _draw_all(self, blocks: Sequence[Block], draw: Callable[[Block], None]) -> None:
        for are_pictures, run in groupby(blocks, lambda block: isinstance(block, Picture)):
            if are_pictures:
                self._groups += 1
                self._send([one for one in run if isinstance(one, Picture)], str(self._groups))
            else:
                for block in run:
                    draw(block)

    def _draw_or_replay(self, block: Block) -> None:
        """Headings and closed folds are the same for every sentence, so each is made only once."""
        match block:
            case Heading(card=None) | Fold(blocks=None):
                if elements := _remembered.get(key := (block, next_row())):
                    return replay(elements)
                with capturing() as elements:
                    self._draw(block)
                if len(_remembered) < _MOST_REMEMBERED:
                    _remembered[key] = elements
            case _:
                self._draw(block)

    def _draw(self, block: Block) -> None:
        match block:
            case Setting(title, link, words):
                state = link["state"]
                st.html(_styles(state["lang"], state["present"], state["controls"]))
                self._shared = {"shared": {"link": link, "words": words, "title": title}}
                self._stamp = f"{hash(as_json(link)):x}"
            case Heading(title, card=Picture() as card):
                with st.container(key="tour"):
                    st.title(title, anchor=False)
                    self._send([card], card.key)
            case Heading(formula=formula):
                with st.container(key="heading"):
                    st.markdown(block.markdown, anchors=False)
                    if formula:
                        st.latex(formula, width="content")
            case Prose(markdown):
                st.markdown(markdown)
            case Note(text, is_warning):
                (st.warning if is_warning else st.info)(text)
            case Code(sources, ()):
                for source in sources:
                    st.code(source, language="python")
            case Code(sources, titles):
                for column, title, code in zip(
                    st.columns(len(titles)), titles, sources, strict=True
                ):
                    column.caption(title)
                    column.code(code, language="python", wrap_lines=True)
            case Charts(figures, columns):
                places = st.columns(columns)
                for index, (figure, buttons) in enumerate(figures):
                    with places[index % columns].container(gap=None):
                        key = f"chart-{buttons.key}"
                        st.plotly_chart(figure, key=key, config={"displayModeBar": False})
                        self._send([buttons], key)
            case Fold(name, title, blocks):  # receive.js turns a click on it into an address
                # With a key of its own, an expander would stay as it was first drawn.
                with st.container(key=f"fold-{name}").expander(title, blocks is not None):
                    self._draw_all(blocks or (), self._draw)
            case Progress(label, float(share)):
                self._bar = (self._bar or st.empty()).progress(min(share, 1.0), label)
            case Progress() if self._bar:
                self._bar.empty()
                self._bar = None
            case Grown(pictures):
                self._news = self._news or st.empty()
                self._send(pictures, f"grown-{next_row()}", self._news)

    def _send(
        self, pictures: Sequence[Picture], key: str, place: DeltaGenerator | None = None
    ) -> None:
        """Every element costs the server time, so pictures that follow one another go as one."""
        views = [
            {"script": one.view.path, "data": one.view.data, "key": one.key}
            | {"replaces": one.key in self._keys}
            for one in pictures
        ]
        self._keys.update(one.key for one in pictures)
        message, self._shared = {"views": views, "stamp": self._stamp, **self._shared}, {}
        component.show(message, key, place)


@cache
def _styles(lang: str, present: int, controls: int) -> str:
    """On one line, since Streamlit looks at each line's indentation on every rerun."""
    names = ["layout", *["presenter"] * present, *["exercise"] * (1 - controls)]
    sheets = [_HERE / "page.css", *(PACKAGE / f"web/frame/{name}.css" for name in names)]
    rules = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    loading = json.dumps(lessons.read(f"{lang}/frame")["loading"], ensure_ascii=False)
    return f"<style>.stApp {{ --loading: {loading} }} {' '.join(rules.split())}</style>"
