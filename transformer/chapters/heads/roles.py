"""Two habits that heads of many trained models have, found by measurement.

An attention sink parks its weight on the first token (Xiao et al., 2023). An induction head looks
for an earlier copy of the current token, and reads what followed it (Olsson et al., 2022).
"""

import random

from torch import Tensor

from ...runs.model import Model
from ...text.vocabulary import Token

INDUCTION, SINK = 0.4, 0.7  # the share of its weight that earns a head each name
_PERIOD = 12


def repeated_tokens(model: Model) -> list[Token]:
    """A first token, then random ones twice over. Only copying can predict the second round."""
    vocabulary, size = model.vocabulary, len(model.vocabulary)
    # A large vocabulary opens with single bytes, and ends with pieces that are hardly ever seen.
    ids = range(size // 50, size // 5) if size > 1000 else range(size)
    ordinary = [token_id for token_id in ids if token_id not in vocabulary.controls]
    count = min(_PERIOD + 1, len(ordinary), (model.limit + 1) // 2)
    drawn = random.Random(0).sample(ordinary, count)
    return [vocabulary.token(token_id) for token_id in drawn + drawn[1:]]


def induction(weights: Tensor) -> Tensor:
    """[layer, head], from the weights on `repeated_tokens`: the share on the token to copy."""
    period = weights.size(-1) // 2
    return weights.diagonal(1 - period, -2, -1)[..., 2:].mean(-1)  # the second round's queries


def role(induces: float, parks: float) -> str:
    """With nothing to copy, an induction head rests on the first token too."""
    return "induction" if induces >= INDUCTION else "sink" if parks >= SINK else ""
