"""Coding exercises: write a part of the Transformer, and see it run in a trained model.

    print(practice.stub("attention"))
    practice.check(attention)

docs/practice.md has the rest. Torch is imported only by the functions that need it.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..messages import language_for, terminal_language
from .exercise import Function, exercises, find, resembled
from .verdict import Verdict

if TYPE_CHECKING:
    from ..runs.model import Model
    from .attempt import Attempt

__all__ = ["Verdict", "check", "hint", "model_with", "names", "reference", "stub"]


def names() -> list[str]:
    return list(exercises())


def stub(name: str, lang: str | None = None) -> str:
    return find(name).stub(_language(lang))


def hint(name: str, number: int = 1, lang: str | None = None) -> str:
    """Counted from 1. Each gives more away."""
    hints = find(name).words(_language(lang))["hints"]
    if number not in range(1, len(hints) + 1):
        raise InputError.of("practice.no_hint", count=len(hints))
    return hints[number - 1]


def reference(name: str) -> str:
    return find(name).reference


def check(
    answer: Function | str | os.PathLike[str], name: str | None = None, lang: str | None = None
) -> Verdict:
    """Judge a file, or a function. `name` is the exercise, for a function named otherwise."""
    if isinstance(answer, str | os.PathLike):
        from .process import check_file

        return check_file(Path(answer), _language(lang))
    from .judge import judge
    from .trials import add_trial

    verdict = judge(attempt := _attempt(answer, name), _language(lang))
    if verdict.runs:
        add_trial(verdict, attempt)
    return verdict


def model_with(function: Function, name: str | None = None) -> "Model":
    """A shipped model that runs this function, right or wrong, in place of its own part."""
    from .fitting import fitted

    attempt = _attempt(function, name)
    return fitted(attempt.exercise, attempt)


def _attempt(function: Function, name: str | None) -> "Attempt":
    from torch import nn

    from .attempt import Attempt

    if not callable(function):
        raise InputError.of("practice.not_callable", kind=type(function).__name__)
    if isinstance(function, type | nn.Module) and not name:
        kind = function if isinstance(function, type) else type(function)
        if not (exercise := resembled(kind.__name__)):
            raise InputError.of("practice.only_unknown_class", kind=kind.__name__)
        return Attempt(exercise, function)
    return Attempt(find(name or getattr(function, "__name__", "")), function)


def _language(lang: str | None) -> str:
    return language_for(lang) if lang else terminal_language()
