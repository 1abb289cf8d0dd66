"""A trained model before and after a part of it is switched off."""

from collections.abc import Sequence
from typing import TypedDict

from torch import Tensor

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
    return Comparison(
        tokens=labels(model, before.predicted_tokens, "target"),
        before=before.confidence(),
        after=after.confidence()[: len(before.predicted)],
        outputs=[trace.output for trace in free],
        cut=[trace.hit_limit for trace in free],
    )
