"""What a page script works with: the state, the trace, and ways to say and show things."""

import inspect
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from textwrap import dedent

from .. import lessons
from ..errors import InputError
from ..messages import fill
from ..model.config import BASE
from ..runs.model import Model
from ..runs.request import Request, Result
from ..runs.studies import Findings
from ..runs.switches import Switch, is_in
from ..runs.trace import Trace
from . import continuations
from .blocks import Block, Charts, Code, Fold, Heading, Note, Picture, Progress, Prose, Screen
from .host import Host, needs_full_app
from .pictures import tops
from .pictures.charts import as_plot
from .pictures.compare import Comparison, before_and_after
from .pictures.view import Data, View
from .requests import request_of, together
from .sections import PAPER
from .state import HOME_MODEL, State
from .state.parameters import MODEL, dependents
from .windows import is_long, placed
from .words import traits, words_for
from .writing import Output, Writing

_QUICK = 0.4  # seconds, within which a study shows no progress bar


@dataclass
class Page:
    slug: str
    state: State
    corrections: Data
    screen: Screen | None
    host: Host
    has_sentence: bool = True
    refusal: str = ""  # why the sentence could not be run
    blocks: list[Block] = field(default_factory=list)
    output: Output | None = None  # of a published model that writes
    writings: list[Writing] = field(default_factory=list)  # the texts that the page follows
    _growing: dict[str, Callable[[], View]] = field(default_factory=dict)  # their views, by key
    _drawn: int = 0  # how many of the blocks the screen has been given
    _shows_progress: bool = False
    _results: dict[Request, Result] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        return self.state.opened

    @cached_property
    def request(self) -> Request:
        """What the address asks for."""
        return request_of(self.state, self.host)

    @property
    def intact(self) -> Request:
        """The same with nothing switched off."""
        request = self.request
        is_brief = request.written is None and not request.alone  # only its probabilities are shown
        return replace(request, off=(), brief=is_brief) if request.off else request

    @property
    def baseline(self) -> Request:
        """`intact`, for comparing alone: of a short translation, that needs only its confidence."""
        intact = self.intact
        is_translation = self.model.writes == "translation" and intact.window is None
        return replace(intact, confidence_only=is_translation and intact.brief)

    @property
    def trace(self) -> Trace:
        return self.traces(self.request)[0]

    def results(self, *requests: Request) -> list[Result]:
        """Ask for several at once, so that they share a batch. None runs twice for one screen."""
        new = [r for r in dict.fromkeys(requests) if r not in self._results]
        if self._takes_a_while(new):
            with self.progress(self.words["note"]["long_runs"]) as report:
                for done, request in enumerate(new):
                    report(done / len(new))
                    self.results(request)
        elif new:
            found = continuations.results(self.host, self.state, self.output, new)
            self._results.update(zip(new, found, strict=True))
            if self.screen:
                self.screen(())  # which stops here if the learner has moved on meanwhile
        return [self._results[request] for request in requests]

    @property
    def written(self) -> str:
        """The model's output, as far as it has come."""
        return self.output.writing.text if self.output else self.summary(self.trace)

    def summary(self, trace: Trace) -> str:
        return tops.summary(self.model, trace, self.words)

    def _takes_a_while(self, requests: list[Request]) -> bool:
        """Long texts share no batch, so a bar can count them. It stands under the frame."""
        is_slow = sum(2 if one.study else 1 for one in requests if is_long(one)) > 1
        has_frame = any(isinstance(block, Heading) for block in self.blocks)
        return is_slow and has_frame and not self._shows_progress

    def traces(self, *requests: Request) -> list[Trace]:
        return [result.trace for result in self.results(*requests)]

    def findings(self, *studies: Request) -> list[Findings]:
        return [result.findings for result in self.results(*studies)]

    def request_for(self, text: str, target: str = "") -> Request:
        """Another sentence, through the model as it is switched now."""
        plain = self.host.request(self.state.model, text, target, self.state.task_prefix)
        request = replace(plain, off=self.state.switches)
        return placed(self.state, request) if text == self.state.text else request

    def run_like(self, request: Request, like: Request) -> Trace:
        """The run of `request` over the words of `like`, so that the two compare."""
        if like.written is None:
            return self.traces(*together(request, like))[-1]
        own, other = self.traces(request, like)
        if list(own.written) == list(other.written):
            return own
        return self.traces(replace(request, written=tuple(other.written)))[0]

    def compare(self, before: Request, after: Request) -> Comparison | Data | None:
        """How likely each finds the words of `before`, and what each writes when left to itself.

        For a model that only reads, what its top gives, if it has one.
        """
        if tops.has_top(self.model):
            first, second = self.traces(before, after)
            return tops.before_and_after(self.model, first, second, self.words)
        if not self.model.has("output layer"):
            return None
        free = (replace(r, written=None) if r.written else r for r in (before, after))
        second, (first, *written) = self.run_like(after, before), self.traces(before, *free)
        return before_and_after(self.model, first, second, written)

    @cached_property
    def words(self) -> Data:
        words = words_for(self.state.lang, self.slug, self.state.view, traits(self.model))
        if (heads := self.model.config.heads) == BASE.heads or "title_for_heads" not in words:
            return words
        return words | {"title": words["title_for_heads"][heads > 1].format(heads=heads)}

    def draw_now(self, *passing: Progress) -> None:
        """Give the screen the blocks so far, since the rest will take a while."""
        if self.screen:
            new, self._drawn = self.blocks[self._drawn :], len(self.blocks)
            self.screen([*new, *passing])

    def show(
        self, view: View, key: str = "", whole: Callable[[], list[View]] | None = None
    ) -> None:
        self.blocks.append(Picture(view, key or view.name, whole))

    def follow(self, writing: Writing) -> Writing:
        """The page will not wait for this text, but show it as it comes."""
        self.writings.append(writing)
        return writing

    def show_growing(self, view: Callable[[], View]) -> None:
        """A view of texts that the page follows. It is made afresh whenever they have grown."""
        self.show(first := view())
        if self.writings:
            self._growing[first.name] = view

    @property
    def is_writing(self) -> bool:
        return not all(writing.is_over for writing in self.writings)

    def write_on(self) -> Generator[None]:
        """Yields as it begins, and whenever a text has grown, until all are over."""
        if not (going := [writing for writing in self.writings if not writing.is_over]):
            return
        yield
        try:
            with closing(self.host.write([writing.request for writing in going])) as news:
                for texts in news:
                    for writing, tokens in zip(going, texts, strict=True):
                        writing.hear(tokens)
                    yield
        except InputError as error:
            for writing in going:
                writing.trouble = None if writing.is_over else error
            yield

    def let_go(self) -> None:
        """Some views refer back to the page, whose traces would then wait for a full collection."""
        self.blocks = []
        self._growing.clear()
        self._results.clear()

    def bring_up_to_date(self) -> None:
        pictures = self.grown()
        if self._drawn:  # the screen has them as they were
            self.blocks += pictures

    def grown(self) -> list[Picture]:
        """The growing views as they are now. Each also takes its place among the blocks."""
        now = {key: Picture(view(), key) for key, view in self._growing.items()}
        self.blocks[:] = [now.get(b.key, b) if isinstance(b, Picture) else b for b in self.blocks]
        return [*now.values()]

    def controls(self, *controls: Data, key: str = "") -> None:
        """Any that the host cannot serve is left out. If prose announced them, a note says why."""
        given = [*filter(None, controls)]
        usable = [one for one in given if self.host.can(one.get("needs"))]
        if given and not usable and isinstance(self.blocks[-1], Prose):
            self.blocks.append(Note(needs_full_app(given[0]["needs"]).worded(self.state.lang)))
        else:
            self.show(View("web/controls/controls", {"controls": usable}, needs_app=True), key)

    def charts(self, figures: Mapping[str, Data], columns: int) -> None:
        """Plotly figures, row by row. Each gets the buttons that our own drawings have."""
        with_buttons = [
            (figure, Picture(View("web/save/chart", {"key": key, "plot": as_plot(figure)}), key))
            for key, figure in figures.items()
        ]
        self.blocks.append(Charts(with_buttons, columns))

    def why_not(self, name: str, slug: str, changes: Data) -> None:
        """Say why a view means nothing for this model, and offer what does."""
        reason, label = self.words[name]
        self.blocks.append(Note(reason))
        offer = {"type": "button", "label": label, "changes": changes, "page": slug}
        self.controls(offer, key="instead")

    def say(self, name: str, **values: object) -> None:
        """Our own prose, as Markdown. Never pass it anything that a learner typed."""
        self.blocks.append(Prose(fill(self.words[name], **values) if values else self.words[name]))

    def ask_for(self, name: str, placeholder: str = "") -> str:
        """A text box for the parameter `name`."""
        box = {"name": name, "label": self.words[f"{name}_box"], "placeholder": placeholder}
        self.show(View("web/controls/text_box", box, needs_app=True), f"box-{name}")
        return getattr(self.state, name)

    def fold(self, name: str) -> Iterator[None]:
        """`for _ in page.fold("why"):` runs its body only while the fold is open."""
        title = self.words[f"{name}_title"]
        if name in self.state.open.split(","):
            first = len(self.blocks)
            yield
            self.blocks[first:] = [Fold(name, title, self.blocks[first:])]
        elif self.state.controls and not self.state.present:
            self.blocks.append(Fold(name, title, None))

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Show why an input cannot be used, and go on with the page."""
        try:
            yield
        except InputError as error:
            self.refuse(error)

    def refuse(self, error: InputError) -> None:
        self.blocks.append(Note(error.worded(self.state.lang), is_warning=True))

    @contextmanager
    def progress(self, at_once: str = "") -> Iterator[Callable[[float], None]]:
        """For a study of many passes. Yields a function to call with the share that is done.

        With words to show `at_once`, it does not wait to see whether the work is quick.
        """
        label, began = at_once or self.words["working"], time.monotonic()

        def report(share: float | None) -> None:
            if at_once or time.monotonic() - began > _QUICK:
                self.draw_now(Progress(label, share))

        self._shows_progress = True
        try:
            yield report
        finally:
            self._shows_progress = False
            report(None)

    def offer_switches(
        self, *rows: Sequence[Switch], result: Comparison | Data | None = None
    ) -> None:
        """A row of switches for each part, narrowest first; and what they have done."""
        state, scopes = self.state, self.words["scope"]
        switches = [
            {
                "label": self.words["part"][row[0].part],
                "scopes": [(str(switch), scopes[_scope(switch)]) for switch in row],
            }
            for row in rows
            if is_in(self.model.config, row[0].part)
        ]
        if result is None and state.switches:
            result = self.compare(self.baseline, self.request)
        if not result and not (switches and state.controls):
            return
        about = "" if state.present or not state.controls else self.words["break"]
        data = {
            "title": self.words["break_title"],
            "about": about,
            "switches": switches,
            "result": result,
        }
        self.show(View("web/draw/compare", data, needs_app=not result))

    def code_beside(self, *code: Callable[..., object]) -> None:
        """The real source of each, in a column under its title in the page's `code_columns`."""
        if not self.state.present:
            sources = [dedent(_source(function)) for function in code]
            self.blocks.append(Code(sources, self.words["code_columns"]))

    def close(self, *code: Callable[..., object]) -> None:
        """How every page ends: more depth, the real code, and questions to predict."""
        for _ in self.fold("deeper"):
            self.say("deeper")
        for _ in self.fold("code"):
            self.blocks.append(Code([*map(_source, code)]))
        if self.state.present or not self.state.controls or not self.words.get("question"):
            return
        of_view = "question" in self.words["views"].get(self.state.view, {})
        place = f"{self.slug}-{self.state.view}" if of_view else self.slug
        questions = [
            question | {"id": f"{place}-{number}", "changes": self._proof(question["link"])}
            for number, question in enumerate(self.words["question"])
        ]
        self.show(View("web/frame/quiz", {"questions": questions}, needs_app=True))

    def _proof(self, link: Data) -> Data:
        """The chapters' questions are about the paper's model, so a shipped translator answers."""
        of_the_paper = self.slug in PAPER or "example" in link
        if self.state.model in HOME_MODEL.values() or not of_the_paper:
            return resolve(link, self.state.model)
        leaving = dict.fromkeys(dependents(MODEL))
        return leaving | resolve({"example": "first"} | link, lessons.home_model(self.state.lang))


def resolve(link: Data, model: str) -> Data:
    """A link in the lesson data → parameters. `example` and `at` name entries of examples.toml."""
    known = lessons.read("examples").get(model, {})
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


@cache
def _source(code: Callable[..., object]) -> str:
    return inspect.getsource(code)


def _scope(switch: Switch) -> str:
    if switch.head:
        return "head"
    if switch.layer:
        return "sublayer" if switch.part in ("residual", "norm") else "layer"
    return "kind" if switch.kind else "all"
