"""The model that `serve --practice FILE` offers: a shipped one, with that file's function in it.

Only the command line names the file. A request carries a digest of it, so that a saved change
gives new results, and only the model worker runs it.
"""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

import torch

from ...errors import InputError
from ...messages import Message
from ...practice.attempt import Attempt
from ...practice.exercise import Exercise, exercises
from ...practice.fitting import check_has_a_place, fitted
from ...practice.learner_file import answered, read
from ...runs.model import Model

NAME = "practice"  # in links
PREFIX = f"{NAME}:"  # in requests
_VARIABLE = "ATTENTION_LAB_PRACTICE"  # EXERCISE:FILE, which the worker inherits


def choose(file: Path) -> Exercise:
    check_has_a_place(exercise := answered(read(file), file))
    os.environ[_VARIABLE] = f"{exercise.name}:{file.resolve()}"
    return exercise


def chosen() -> tuple[Exercise, Path]:
    name, _, file = os.environ[_VARIABLE].partition(":")
    return exercises()[name], Path(file)


def is_named(name: str) -> bool:
    return name == NAME and _VARIABLE in os.environ


def source() -> str:
    try:
        return PREFIX + hashlib.sha256(chosen()[1].read_bytes()).hexdigest()
    except OSError:  # the worker will say that it is gone
        return PREFIX


def about() -> Message:
    exercise, file = chosen()
    return Message(
        "practice.opened", model=exercise.model, function=exercise.function, name=file.name
    )


@lru_cache(1)
@torch.inference_mode(False)
def opened(_source: str) -> Model:
    exercise, file = chosen()
    if answered(code := read(file), file) is not exercise:
        raise InputError.of("practice.other_exercise", name=file.name, exercise=exercise.name)
    return fitted(exercise, Attempt.from_file(exercise, code, file))
