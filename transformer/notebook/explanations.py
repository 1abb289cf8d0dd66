"""What the studies return: numbers, a table of them, and the page's own picture."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd
from torch import Tensor

from .drawing import Drawing


@dataclass(repr=False, eq=False)
class Explanation:
    """Positions, layers and heads count from 0 here, as in a trace. The picture counts from 1."""

    _summary: str
    _table: pd.DataFrame
    _draw: Callable[[], Drawing] = field(kw_only=True)

    def frame(self) -> pd.DataFrame:
        """The numbers, with their labels."""
        return self._table.copy()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as one HTML file that needs no network."""
        self._draw().save(path)

    def __repr__(self) -> str:
        return f"<{self._summary}>"

    def _repr_html_(self) -> str:
        return self._draw()._repr_html_()


@dataclass(repr=False, eq=False)
class Attribution(Explanation):
    """What each input did for one token, label or likeness. More than 0 means that it helped."""

    tokens: list[str]  # the inputs
    values: Tensor  # [input]; NaN for one that was not hidden
    attention: Tensor  # [input], as a mean over all heads
    explains: str  # the token or the label
    step: int
    measure: str  # "log p", "log-odds", "score" or "likeness"
    value: float  # of the measure, for the real text


@dataclass(repr=False, eq=False)
class IntegratedGradients(Attribution):
    """`values` add up to `value` − `baseline`."""

    baseline: float  # the measure, with the inputs blank
    points: int  # at which the way was sampled
    is_rough: bool  # whether more were needed


@dataclass(repr=False, eq=False)
class PatchedHeads(Explanation):
    """A share of 1 moves the measure all the way from `start` to `end`."""

    shares: dict[str, Tensor]  # [layer, head], for "encoder", "decoder" and "cross"
    explains: str
    step: int
    measure: str  # as an `Attribution` has it, or "lead": of one token's logit over its rival's
    start: float  # the measure for the text
    end: float  # and for the other


@dataclass(repr=False, eq=False)
class LayerGuesses(Explanation):
    tokens: list[str]  # those whose vectors are read out
    steps: list[int]
    guesses: list[list[str]]  # [step][layer]
    ids: Tensor  # [step, layer]
    probabilities: Tensor  # [step, layer]


@dataclass(repr=False, eq=False)
class FoundHeads(Explanation):
    weights: Tensor  # [layer, head], from the query to the key
    kind: str
    query: int
    key: int
