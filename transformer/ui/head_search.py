"""What Find the head and the table of heads ask of the model, beyond the sentence itself."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from torch import Tensor

from .. import lessons
from ..runner import Model
from ..trace import Trace
from ..views.heads import roles, table
from ..views.heads.grid import stacked_weights
from ..views.kit.view import Data, View
from .lesson import Lesson
from .requests import request_of
from .state import State

_EXAMPLE = "bert-base-uncased"
_induction: WeakKeyDictionary[Model, Tensor] = WeakKeyDictionary()


def is_pinned(state: State) -> bool:
    """Whether the sentence on the screen is the pinned one."""
    return (state.pin, state.pin_target) == (state.text, state.target)


def pinned_trace(lesson: Lesson) -> Trace | None:
    """The run that this page would make of the pinned sentence. It says why, if there is none."""
    state = lesson.state
    if not state.pin or is_pinned(state):
        return None
    other = replace(state, text=state.pin, target=state.pin_target)
    other.opened = state.opened
    with lesson.refusals():
        return lesson.traces(request_of(other, lesson.host))[0]
    return None


def example(lesson: Lesson) -> Data:
    """A button for the lecturer's example, or one that leads to the download that it needs."""
    if _EXAMPLE not in lesson.host.published:
        label = lesson.words["example_needs"]
        return {"type": "button", "label": label, "changes": {}, "page": "family"}
    known = lessons.read("examples")["bert-family"]
    texts = {"text": known["sentences"]["wide"]["text"], "pin": known["sentences"]["tired"]["text"]}
    fresh = dict.fromkeys(("layer", "head", "off", "target", "pin_target", "rank"))
    changes = fresh | texts | known["places"]["it"] | {"model": _EXAMPLE}
    return {"type": "button", "label": lesson.words["example"], "changes": changes}


def induction_scores(lesson: Lesson) -> Tensor | None:
    """Measured once for each model, intact."""
    model = lesson.model
    if model.writes != "continuation":
        return None
    if model not in _induction:
        tokens = tuple(roles.repeated_tokens(model))
        request = replace(lesson.request, given=tokens, written=tokens[:1], off=())
        _induction[model] = roles.induction(stacked_weights(lesson.traces(request)[0], "decoder"))
    return _induction[model]


def head_table(lesson: Lesson) -> View:
    state, induces = lesson.state, induction_scores(lesson)
    copy = lessons.read("examples")["gpt2-family"]["sentences"]["repeat"]["text"]
    return table.table(lesson.model, lesson.trace, state.kind, state.model, induces, copy)
