"""What the Train page shows of this browser and this server."""

from .. import storage
from ..text.plain_text import MAX_MEGABYTES
from ..text.tasks import TASKS
from ..training.recipes import Recipe
from ..views.kit.view import Data, View
from ..views.train import training
from . import controls
from .lesson import Lesson
from .pickers import opening
from .state import HOME_MODEL, HOME_TEXT


def start_from(lesson: Lesson) -> Data:
    return controls.choice(lesson, "start", ("", *HOME_MODEL.values()))


def corpus(lesson: Lesson) -> View:
    megabytes = lesson.host.limits.corpus_megabytes
    return View(
        "train/corpus",
        {"megabytes": megabytes, "paths": not lesson.host.is_classroom},
        needs_app=True,
    )


def text(lesson: Lesson) -> View:
    megabytes = min(lesson.host.limits.corpus_megabytes, MAX_MEGABYTES)
    return View("train/text", {"megabytes": megabytes}, needs_app=True)


def recipe(lesson: Lesson) -> Recipe:
    """What Start would ask for."""
    state = lesson.state
    if state.view == "task":
        return Recipe(state.task, state.set)
    if state.view == "corpus":
        return Recipe("corpus", state.set, state.start)
    texts = _texts(lesson)
    task = state.learns if state.learns in texts else texts[0]
    base = lesson.host.source(state.start) if state.view == "tune" else ""
    return Recipe(task, state.set, base, tunes=bool(base))


def _texts(lesson: Lesson) -> list[str]:
    """What there is to learn from. The first is in the reader's language, or the model's."""
    state = lesson.state
    if state.view == "text":
        return list(
            dict.fromkeys([HOME_TEXT.get(state.lang, "shakespeare"), *HOME_TEXT.values(), "text"])
        )
    base = lesson.host.open(state.start)
    if base.has("encoder"):
        return ["corpus"]
    return ["five-characters" if base.card.languages[0] == "zh" else "forecasts", "text"]


def _title(lesson: Lesson, name: str) -> str:
    """What the model menu calls a model."""
    if own := lesson.host.own.get(name):
        return own.title[lesson.state.lang]
    return lesson.words["start"].get(name) or lesson.words["shipped"].get(name, [name])[0]


def choose_base(lesson: Lesson) -> Data:
    options = [(name, _title(lesson, name)) for name in lesson.host.tunable()]
    control = controls.choice(lesson, "start", ())
    return control | {"type": "menu", "options": options, "clears": ["learns"]}


def live(lesson: Lesson, recipe: Recipe) -> View:
    lesson.host.expect_training()
    view = lesson.state.view
    names = [*TASKS] if view == "task" else [] if recipe.task == "corpus" else _texts(lesson)
    tasks = {name: lesson.words["task"][name] for name in names}
    start = lesson.state.start if recipe.base else ""
    title, minutes = start and _title(lesson, start), lesson.host.limits.minutes
    return training.live(recipe, start, title, tasks, minutes, opening(""))


def kept(lesson: Lesson) -> View:
    """The list itself is asked for by the view, since it changes without a rerun."""
    limits = lesson.host.limits
    facts = {"megabytes": limits.model_megabytes, "most": limits.models}
    return View(
        "train/kept",
        facts | {"days": lesson.host.keep_days, "opening": opening("")},
        needs_app=True,
    )


def recorded(lesson: Lesson) -> View:
    """The curves in each shipped model's file, and in the open model's."""
    names = [name for name in lesson.host.names() if name in storage.shipped()]
    cards = {name: lesson.host.open(name).card for name in names}
    if lesson.state.model not in cards and lesson.model.card.history:
        cards = {lesson.state.model: lesson.model.card} | cards
    return training.histories((_title(lesson, name), card) for name, card in cards.items())
