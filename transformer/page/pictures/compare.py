"""A trained model before and after a part of it is switched off."""

from collections.abc import Sequence
from typing import TypedDict

from torch import Tensor

from ...runs.excerpt import Stretch, first_of, whole_of
from ...runs.model import Model
from ...runs.trace import Trace
from .labels import Label, labels


class Comparison(TypedDict):
    tokens: list[Label]
    before: Tensor  # each token's probability, as is after
    after: Tensor
    outputs: list[str]
    cut: list[bool]  # whether each hit the length limit


def before_and_after(
    model: Model, before: Trace, after: Trace, free: Sequence[Trace]
) -> Comparison:
    """`after` is a pass over the target of `before`, perhaps padded, so that they compare.

    `free` is what each of the two writes when left to itself.
    """
    firsts = [first_of(trace.predicted_tokens) for trace in (before, after)]
    end = min(firsts[0] + len(before.predicted), firsts[1] + len(after.predicted))
    shared = range(max(firsts), max(end, *firsts))  # of a long text, each may keep another part
    was, now = (
        trace.confidence()[shared.start - first : shared.stop - first]
        for trace, first in zip((before, after), firsts, strict=True)
    )
    return Comparison(
        tokens=labels(model, Stretch(whole_of(before).predicted_tokens, shared), "target"),
        before=was,
        after=now,
        outputs=[trace.output for trace in free],
        cut=[trace.hit_limit for trace in free],
    )
