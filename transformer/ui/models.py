"""Running a model for a page. Decodings are remembered, and are shared by all browsers."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ..runner import Model
from ..switches import Switch, edits_for
from ..text.vocabulary import Token
from ..trace import Trace

Result = TypeVar("Result")
_MOST = 512  # for each model
# By weak keys, so that remembering a result never keeps a large model in memory.
_results: WeakKeyDictionary[Model, dict[Hashable, Any]] = WeakKeyDictionary()
_changing = Lock()


def remembered(model: Model, key: Hashable, work: Callable[[], Result]) -> Result:
    with _changing, suppress(KeyError):
        known = _results.setdefault(model, {})
        known[key] = result = known.pop(key)
        return result
    result = work()
    with _changing:
        known[key] = result
        if len(known) > _MOST:
            del known[next(iter(known))]
    return result


def decoded(model: Model, source: Sequence[Token], off: tuple[Switch, ...]) -> Sequence[Token]:
    """Decoding is the slow part of a run, and its result is small. Traces are the reverse."""
    key = (tuple(source), off)
    return remembered(model, key, lambda: model.write(source, edits_for(off, model.config)))


def run(model: Model, text: str, target: str = "", off: tuple[Switch, ...] = ()) -> Trace:
    own, edits = target if target.strip() else None, edits_for(off, model.config)
    return model.examine(text, own, edits, lambda source: decoded(model, source, off))
