"""What a page script works with: the state, the trace, and ways to say and show things."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from .. import lessons
from ..errors import InputError
from ..figures.compare import before_and_after
from ..figures.view import Data, View
from ..runner import Model
from ..switches import Switch, edits_for
from ..trace import Edits, Trace
from . import models
from .boxes import text_box
from .state import LOCAL, State


@dataclass
class Lesson:
    page: str
    state: State
    corrections: dict[str, Any]
    component: Callable[..., object]

    @property
    def model(self) -> Model:
        return models.shipped_model(self.state.model)

    @property
    def edits(self) -> Edits:
        return edits_for(self.state.switches, self.model.config)

    @cached_property
    def trace(self) -> Trace:
        """The learner's sentence, through the model as it is switched now."""
        return models.run(self.model, self.state.text, self.state.target, self.state.switches)

    @cached_property
    def words(self) -> Data:
        """The frame's words, the page's over them, and the open view's over those."""
        names = ("frame", self.page or "start")
        files = [lessons.read(f"{self.state.lang}/{name}") for name in names]
        layers = [*files, files[1].get("views", {}).get(self.state.view, {})]
        drawn = {key: value for layer in layers for key, value in layer.get("draws", {}).items()}
        return {key: value for layer in layers for key, value in layer.items()} | {"draws": drawn}

    @cached_property
    def _link(self) -> Data:
        query = {name: value[:200] for name, value in st.query_params.items()}
        return {
            "state": asdict(self.state),
            "query": query,
            "page": self.page,
            "corrections": self.corrections,
            "local": LOCAL,
        }

    def show(self, view: View, key: str = "") -> None:
        data = {
            "name": view.name,
            "data": view.packed(),
            "link": self._link,
            "words": self.words["draws"],
        }
        self.component(data=data, key=f"view-{key or view.name}")

    def controls(self, *controls: Data, key: str = "") -> None:
        self.show(View("controls", {"controls": controls}), key)

    def chart(self, figure: Data, key: str) -> None:
        st.plotly_chart(figure, key=key, config={"displayModeBar": False})

    def say(self, name: str, **values: object) -> None:
        """Our own prose, as Markdown. Never pass it anything that a learner typed."""
        st.markdown(self.words[name].format(**values) if values else self.words[name])

    def ask_for(self, name: str, placeholder: str = "") -> str:
        """A text box for the parameter `name`."""
        with st.container(key="asks"):
            return text_box(name, self.words[f"{name}_box"], placeholder=placeholder)

    def fold(self, name: str) -> Iterator[None]:
        """`for _ in lesson.fold("why"):` runs its body only while the fold is open."""
        if self.state.present:
            return
        fold = st.expander(
            self.words[f"{name}_title"], key=f"fold-{self.page}-{name}", on_change="rerun"
        )
        if fold.open:
            with fold:
                yield

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Show why an input cannot be used, and go on with the page."""
        try:
            yield
        except InputError as error:
            st.warning(error.worded(self.state.lang))

    def offer_switches(self, *rows: Sequence[Switch], result: Data | None = None) -> None:
        """A row of switches for each part, narrowest first; and what they have done."""
        state, scopes = self.state, self.words["scope"]
        switches = [
            {
                "label": self.words["part"][row[0].part],
                "scopes": [(str(switch), scopes[_scope(switch)]) for switch in row],
            }
            for row in rows
        ]
        if result is None and state.switches:
            result = self._effect()
        about = "" if state.present else self.words["break"]
        data = {
            "title": self.words["break_title"],
            "about": about,
            "switches": switches,
            "result": result,
        }
        self.show(View("compare", data))

    def _effect(self) -> Data:
        model, state = self.model, self.state
        intact = models.run(model, state.text, state.target)
        source = tuple(intact.source_tokens)
        [edited] = model.record([source], [intact.predicted_tokens], self.edits)
        return before_and_after(
            model,
            intact,
            edited,
            [models.decoded(model, source, off) for off in ((), state.switches)],
        )

    def close(self, *code: Callable[..., object]) -> None:
        """How every page ends: more depth, the real code, and questions to predict."""
        if self.state.present:
            return
        for _ in self.fold("deeper"):
            self.say("deeper")
        for _ in self.fold("code"):
            for function in code:
                st.code(inspect.getsource(function), language="python")
        questions = [
            question
            | {
                "id": f"{self.page}-{number}",
                "changes": resolve(question["link"], self.state.model),
            }
            for number, question in enumerate(self.words["question"])
        ]
        self.show(View("quiz", {"questions": questions}))


def resolve(link: Data, model: str) -> Data:
    """A link in the lesson data → parameters. `example` and `at` name entries of examples.toml."""
    known = lessons.read("examples")[model]
    changes = {name: value for name, value in link.items() if name not in ("example", "at")}
    if "example" in link:
        changes |= {
            "model": model,
            "text": known["sentences"][link["example"]]["text"],
            "target": None,
        }
    if "at" in link:
        changes |= known["places"][link["at"]]
    return changes


def _scope(switch: Switch) -> str:
    if switch.head:
        return "head"
    if switch.layer:
        return "sublayer" if switch.part in ("residual", "norm") else "layer"
    return "kind" if switch.kind else "all"
