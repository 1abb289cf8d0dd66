"""What Find the head and the table of heads ask of the model, beyond the sentence itself."""

from copy import copy
from dataclasses import replace
from weakref import WeakKeyDictionary

from torch import Tensor

from ... import lessons
from ...page.offers import downloads
from ...page.page import Page
from ...page.pictures.view import Data, View
from ...page.requests import request_of
from ...page.state import State
from ...runs.model import Model
from ...runs.request import Request
from . import roles, table
from .grid import stacked_weights
from .long_text import surveyed

_EXAMPLE = "bert-base-uncased"
_induction: WeakKeyDictionary[Model, Tensor] = WeakKeyDictionary()


def is_pinned(state: State) -> bool:
    """Whether the sentence on the screen is the pinned one."""
    return (state.pin, state.pin_target) == (state.text, state.target)


def pinned_request(page: Page) -> Request | None:
    """The run that this page would make of the pinned sentence. It says why, if there is none."""
    state = page.state
    if not state.pin or is_pinned(state):
        return None
    other = copy(state)
    other.text, other.target = state.pin, state.pin_target
    with page.refusals():
        page.traces(request := request_of(other, page.host))
        return request
    return None


def example(page: Page) -> Data:
    """A button for the lecturer's example, or one that leads to the download that it needs."""
    if _EXAMPLE not in page.host.published:
        return downloads(page) | {"label": page.words["example_needs"]}
    known = lessons.read("examples")["bert-family"]
    texts = {"text": known["sentences"]["wide"]["text"], "pin": known["sentences"]["tired"]["text"]}
    fresh = dict.fromkeys(("layer", "head", "off", "target", "pin_target", "rank"))
    changes = fresh | texts | known["places"]["it"] | {"model": _EXAMPLE}
    return {"type": "button", "label": page.words["example"], "changes": changes}


def induction_scores(page: Page) -> Tensor | None:
    """Measured once for each model, intact."""
    model = page.model
    if model.writes != "continuation":
        return None
    if model not in _induction:
        tokens = tuple(roles.repeated_tokens(model))
        request = replace(page.request, given=tokens, written=tokens[:1], off=())
        _induction[model] = roles.induction(stacked_weights(page.traces(request)[0], "decoder"))
    return _induction[model]


def head_table(page: Page) -> View:
    state, induces = page.state, induction_scores(page)
    copy = lessons.read("examples")["gpt2-family"]["sentences"]["repeat"]["text"]
    [found] = surveyed(page, page.request, table.habits(page.model, page.trace, state.kind))
    return table.table(page.model, found, state.kind, state.model, induces, copy)
