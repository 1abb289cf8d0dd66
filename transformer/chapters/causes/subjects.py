"""What is explained, as the pictures name it and offer others."""

from collections.abc import Sequence

from ...page.pictures.labels import Label, label, labels
from ...page.pictures.view import Data
from ...runs.causes import Case
from ...runs.model import Model
from ...text.vocabulary import Token


def named(model: Model, numbers: Sequence[int]) -> list[Label]:
    """Some of a classifier's labels."""
    return labels(None, [Token(number, model.labels[number]) for number in numbers], "target")


def about(case: Case, step: int, choice: int) -> Data:
    """What subjects.js needs. `choice` is a label's number, or a token's id."""
    model = case.model
    tokens = labels(model, case.steps, "target")
    if model.has("output layer") and case.steps[step].id != choice:
        tokens[step] = label(model, choice, "target")
    every = named(model, range(len(model.labels)))
    return {"tokens": tokens, "step": step, "labels": every, "label": choice if every else None}
