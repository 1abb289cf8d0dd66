"""The part of a long run that a page shows.

The model reads the whole text. But BERT's whole trace of 512 tokens would take nearly 1 GB, and no
picture of single tokens has room for so many, so only the numbers of a few neighbours are kept.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ..text.vocabulary import Token
from .trace import Trace

LONG = 80  # a side with more tokens than this is cut
SHOWN = 16  # to so many


class Window(NamedTuple):
    """The first position to keep on each side, from 0. None leaves that to the run."""

    source: int | None = None
    target: int | None = None
    earliest: int = 0  # the least `target` that the view has a use for


class Spans(NamedTuple):
    """The positions kept on each side. A side that the model lacks has none."""

    source: range
    target: range


class Stretch(list[Token]):
    """Neighbouring tokens of a text, which know where in it they lie."""

    def __init__(self, whole: Sequence[Token] = (), kept: range = range(0)) -> None:
        super().__init__(whole[kept.start : kept.stop])
        self.whole, self.kept = whole, range(len(whole))[kept.start : kept.stop]


class Excerpt(Trace):
    """A trace whose tensors and labels are those of `spans` alone, counted from 0.

    A row of weights therefore adds up to less than 1. `given`, `written` and `output` are those of
    the whole run, and `whole` has all of its labels, but no tensors except a classifier's scores.

    Where an attention sublayer has more keys than are kept, `beyond` has three more of its points.
    "weights" is the kept queries' whole rows. "scaled" and "v" are those of one key that stands for
    all the others: softmax gives it their total weight, and it adds to the output what they do.
    """

    def __init__(self, tensors: Mapping[str, Tensor], whole: Trace, spans: Spans) -> None:
        has_one_label = "logits" in tensors and tensors["logits"].dim() == 1
        predicted = range(1) if has_one_label else spans.target or spans.source
        super().__init__(
            tensors,
            Stretch(whole.source_tokens, spans.source),
            Stretch(whole.target_tokens, spans.target),
            Stretch(whole.predicted_tokens, predicted),
            whole.given,
            whole.written,
            whole.output,
            whole.hit_limit,
        )
        self.whole, self.spans, self.scoring = whole, spans, whole.scoring
        self.beyond: Mapping[str, Tensor] = tensors.beyond if isinstance(tensors, Excerpt) else {}


def whole_of(trace: Trace) -> Trace:
    """For the labels of all its tokens."""
    return trace.whole if isinstance(trace, Excerpt) else trace


def spans_of(trace: Trace) -> Spans:
    """Where the trace's positions lie in the whole text."""
    if isinstance(trace, Excerpt):
        return trace.spans
    return Spans(range(len(trace.source)), range(len(trace.target)))


def span(length: int, first: int | None, telling: int) -> range:
    """With no `first`, it lies around the `telling` position."""
    if length <= LONG:
        return range(length)
    first = max(0, min(telling - SHOWN // 2 if first is None else first, length - SHOWN))
    return range(first, first + SHOWN)


def first_of(tokens: Sequence[Token]) -> int:
    """How many tokens of the text come before these."""
    return tokens.kept.start if isinstance(tokens, Stretch) else 0


def index_of(tokens: Sequence[Token], place: int) -> int:
    """Which of them is the whole text's token number `place`, from 1, or is nearest to it."""
    return max(0, min(place - 1 - first_of(tokens), len(tokens) - 1))


def outside(rows: Tensor, kept: range, axis: int = -1) -> Tensor:
    """Without the `kept` positions."""
    before, _, after = rows.tensor_split([kept.start, kept.stop], axis)
    return torch.cat([before, after], axis)
