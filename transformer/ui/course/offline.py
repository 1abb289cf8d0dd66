"""A lesson as one HTML file. Each step's own page script is run, and its pictures are kept."""

import json
import runpy
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError
from ...messages import Message
from ...views.kit import charts
from ...views.kit.html_file import document
from ...views.kit.view import Data, View
from .. import notes, tour
from ..frame import STAND_IN
from ..host import Host
from ..lesson import Lesson
from ..state import State, read_state
from .links import Stop, stops
from .plan import LessonPlan, Link
from .shelf import TOUR

MOST_PAIRS = 100_000  # of tokens, in all the pictures of one file
MOST_MEGABYTES = 60  # of those pictures' numbers, before they are compressed
_LIVE_PAGES = ("train", "homework")
_LIVE_VIEWS = ("family/downloads",)


@dataclass
class Recording(Lesson):
    """Keeps the pictures that a page's script shows, and drops what would need a server."""

    views: list[Data] = field(default_factory=list)

    def show(self, view: View, key: str = "") -> None:
        is_idle = view.script == "kit/compare" and not view.data["result"]
        if not is_idle and view.script not in _LIVE_VIEWS:
            self.views.append({"script": view.script, "data": view.packed(half=True)})

    def charts(self, figures: Mapping[str, Data], columns: int) -> None:
        self.show(View("kit/plots", {"plots": [*map(charts.as_plot, figures.values())]}))

    def controls(self, *controls: Data, key: str = "") -> None:
        pass

    def why_not(self, name: str, page: str, changes: Data) -> None:
        self.refusal = self.words[name][0]

    def say(self, name: str, **values: object) -> None:
        pass

    def ask_for(self, name: str, placeholder: str = "") -> str:
        return getattr(self.state, name)

    def fold(self, name: str) -> Iterator[None]:
        if name in self.state.open.split(","):
            yield

    @contextmanager
    def refusals(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.refusal = error.worded(self.state.lang)

    def code_beside(self, *code: Callable[..., object]) -> None:
        pass

    def close(self, *code: Callable[..., object]) -> None:
        pass


def lesson_file(
    plan: LessonPlan,
    lang: str,
    folder: Path,
    host: Host,
    turn: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> tuple[str, list[Message]]:
    """The file, and what to say of the steps that have no picture. `folder` has the pages.

    Each picture waits for a `turn` of its own, so that others' pages are drawn in between.
    """
    scenes, gaps, credits, size, every = [], {}, [], 0, stops(plan, TOUR)
    wanted = [
        (number, stop, _query(stop["link"] | reveal | {"lang": lang, "tour": number}))
        for number, stop in enumerate(every, 1)
        for reveal in ([{}, stop["reveal"]] if stop["reveal"] else [{}])
    ]
    _refuse_if_long(wanted, host)
    for number, stop, query in wanted:
        with turn():
            lesson, output = record(stop, query, folder, host)
            if not lesson.views:
                cause = lesson.refusal or Message("lesson.needs_download").worded(lang)
                gaps[number] = Message("lesson.undrawn", step=number, cause=cause)
                lesson.show(View("course/notice", {"text": cause}))
            elif lesson.has_sentence:
                credits.append(lesson.model.card.credit)
            lesson.state.tour, pictures, lesson.views = number, lesson.views, []
            lesson.show(tour.card_of(lesson, plan, TOUR, _within_reach(every, number), query))
            if output and lesson.state.switches:
                lesson.show(notes.view(lesson, []))
        scene = {
            "title": lesson.words["title"],
            "output": output,
            "state": lesson.state.parameters(),
            "query": query,
            "words": lesson.words["draws"],
            "views": lesson.views + pictures,
        }
        if (size := size + len(json.dumps(scene))) > MOST_MEGABYTES * 10**6:
            raise InputError.of("lesson.export_large", step=number, megabytes=MOST_MEGABYTES)
        scenes.append(scene)
    return document(scenes, " · ".join(dict.fromkeys(filter(None, credits)))), [*gaps.values()]


def _refuse_if_long(wanted: list[tuple[int, Stop, dict[str, str]]], host: Host) -> None:
    """Before any model runs. A picture of attention has a number for each pair of tokens."""
    pairs = 0
    for number, stop, query in wanted:
        state, _ = _state(stop["page"], query, host)
        with suppress(InputError):  # a sentence that the model refuses has no picture
            request = host.request(state.model, query.get("text", ""), state.target)
            pairs += max(len(request.given), len(request.written or ())) ** 2
        if pairs > MOST_PAIRS:
            raise InputError.of("lesson.export_long", step=number, most=MOST_PAIRS)


def _within_reach(every: list[Stop], number: int) -> list[Stop]:
    """A card leads only to the steps near it, and to the first. If each carried every address, a
    file would grow with the square of its steps."""
    far = Stop(page="", link={}, reveal={}, spot="none")
    return [stop if at == 1 or abs(at - number) <= 2 else far for at, stop in enumerate(every, 1)]


def _state(page: str, query: dict[str, str], host: Host) -> tuple[State, Data]:
    view = {name: value for name, value in query.items() if name != "tour"}
    state, corrections = read_state(view, page, query["lang"], host)
    state.text = query.get("text", state.opening)
    return state, corrections


def _query(link: Link) -> dict[str, str]:
    return {name: str(value) for name, value in link.items()}


def record(
    stop: Stop, query: dict[str, str], folder: Path, host: Host
) -> tuple[Recording, str | None]:
    """With the model's output, if the step is about a sentence."""
    page, lang = stop["page"], query["lang"]
    state, corrections = _state(page, query, host)
    lesson = Recording(page, state, {}, print, host)
    token = STAND_IN.set(lesson)
    try:
        if page in _LIVE_PAGES:
            raise InputError.of("lesson.needs_server")
        if state.trouble or "model" in corrections:
            raise InputError.of("lesson.needs_model", model=state.asked)
        runpy.run_path(str(folder / f"{page or 'start'}.py"))
        return lesson, lesson.trace.output if lesson.has_sentence and lesson.views else None
    except InputError as error:
        lesson.refusal = error.worded(lang)
        return lesson, None
    finally:
        STAND_IN.reset(token)
