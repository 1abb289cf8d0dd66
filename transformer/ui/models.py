"""The models and decodings that all browsers share."""

from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Lock

from .. import storage
from ..runner import Model
from ..switches import Switch, edits_for
from ..text.vocabulary import Token
from ..trace import Trace

_loading = Lock()
_load = cache(storage.load)


def shipped_model(name: str) -> Model:
    """The app opens shipped models only: nothing in an address can name a file."""
    if name not in storage.shipped():
        raise KeyError(name)
    with _loading:
        return _load(name)


@lru_cache(2048)
def decoded(model: Model, source: tuple[Token, ...], off: tuple[Switch, ...]) -> Sequence[Token]:
    """Decoding is the slow part of a run, and its result is small. Traces are the reverse."""
    return model.write(source, edits_for(off, model.config))


def run(model: Model, text: str, target: str = "", off: tuple[Switch, ...] = ()) -> Trace:
    source = tuple(model.read(text))
    written = model.read_target(target) if target.strip() else decoded(model, source, off)
    return model.record([source], [written], edits_for(off, model.config))[0]
