"""Each layer's guess, as the pictures label it."""

from typing import TypedDict

from torch import Tensor

from ...page.pictures.labels import Label, label, labels
from ...runs.model import Model
from ...text.vocabulary import Token


class Guess(TypedDict):
    token: Label
    probability: float


def guesses(model: Model, chances: Tensor, ids: Tensor) -> list[list[Guess]]:
    """[step][layer]"""
    names = labels(None, [Token(*one) for one in enumerate(model.labels)], "target")

    def guess(probability: float, number: int) -> Guess:
        token = names[number] if names else label(model, number, "target")
        return Guess(token=token, probability=probability)

    return [list(map(guess, *step)) for step in zip(chances.tolist(), ids.tolist(), strict=True)]
