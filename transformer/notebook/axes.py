"""What lies along each axis of a trace's tensors."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..runs.trace import Trace, no_such_point
from ..text.vocabulary import Vocabulary

Array = np.ndarray[Any, Any]
_BETWEEN_TOKENS = ("scores", "scaled", "position_bias", "mask", "weights")
_LAST_AXIS = {"router": "expert", "chosen": "choice", "shares": "choice"}
_spellings: WeakKeyDictionary[Vocabulary, list[str]] = WeakKeyDictionary()


class Axis(NamedTuple):
    name: str  # also a key of [axes] in notebook.toml
    labels: Sequence[str] | range  # a range, where the places have only numbers


def labelled(trace: Trace, name: str) -> tuple[Array, list[Axis]]:
    """The numbers at one point, and their axes. A mask takes the shape of its weights."""
    if not isinstance(name, str) or name not in trace:
        raise no_such_point(name, trace)
    tensor, (sublayer, _, point) = trace[name].detach().cpu(), name.rpartition(".")
    if point == "mask":
        tensor = tensor.expand_as(trace[f"{sublayer}.weights"])
    numbers = (tensor.float() if tensor.is_floating_point() else tensor).numpy()
    return numbers, _axes(trace, name, numbers.shape)


def _axes(trace: Trace, name: str, shape: tuple[int, ...]) -> list[Axis]:
    point = name.rpartition(".")[2]
    tokens = trace.source if name.startswith("encoder.") else trace.target or trace.source
    queries, keys = (
        Axis("query", tokens),
        Axis("key", trace.source if ".cross." in name else tokens),
    )
    last = Axis(_LAST_AXIS.get(point, "dimension"), range(shape[-1]))
    if name in ("logits", "probabilities"):
        last = _scored(trace, shape[-1])
    if point == "pixels":
        return [Axis("colour", [*"RGB"]), Axis("row", range(shape[1])), Axis("column", last.labels)]
    if len(shape) < 3:  # an image's patches are its tokens, but for the first
        return [Axis("token", tokens[-shape[0] :]), last][-len(shape) :]
    heads = Axis("head", range(shape[0]))
    if point in _BETWEEN_TOKENS:
        return [heads, queries, keys]
    return [heads, keys if point.partition("_")[0] in ("k", "v") else queries, last]


def _scored(trace: Trace, size: int) -> Axis:
    """Spelling a large vocabulary as the trace's own tokens are takes a second, so it is kept."""
    if trace.labels:
        return Axis("label", trace.labels)
    if (vocabulary := trace.vocabulary) is None:
        return Axis("vocabulary", range(size))
    if vocabulary not in _spellings:
        _spellings[vocabulary] = [vocabulary.token(at).text for at in range(size)]
    return Axis("vocabulary", _spellings[vocabulary])
