"""A model with fewer bits: what it writes, how large it is, and the rounding itself."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import TypedDict

from torch import Tensor

from ...families.names import ASSETS
from ...model.parts.rounding import Rounding, quantise, rounded, stored_bytes
from ...page.pictures.attention_parts import projections
from ...page.pictures.view import Data, View
from ...runs.model import Model
from ...runs.rounded_models import BITS, GROUPS
from ...runs.sites import Site

_DRAWN = 128  # weights


class Sample(TypedDict):
    """The first weights of a matrix after rounding, and the levels of their groups."""

    after: Tensor
    lows: Tensor
    steps: Tensor
    error: float  # root mean square over the whole matrix, as a share of its weights'


class Row(TypedDict):
    bits: int
    bytes: int
    output: str
    bleu: float | None
    sample: Sample | None  # none for the intact model


class Rounded(TypedDict):
    rows: list[Row]
    before: Tensor
    span: list[float]  # the matrix's lowest and highest weight
    group: int
    site: Data
    pairs: int
    command: str


@lru_cache(16)
def recorded(name: str) -> Data:
    """What `python -m benchmarks.bits` measured for a shipped translator; else nothing."""
    file = {file.name: file for file in ASSETS.glob("*.bits.json")}.get(f"{name}.bits.json")
    return json.loads(file.read_text(encoding="utf-8")) if file else {}


def roundings(scope: str) -> list[Rounding]:
    return [Rounding(bits, GROUPS[scope]) for bits in BITS]


def levels(model: Model, name: str, scope: str, site: Site, outputs: Sequence[str]) -> View:
    """`outputs` are the intact model's, then one for each of `roundings(scope)`."""
    weights, record = projections(model, site)["w_q"].T.detach(), recorded(name)
    size = sum(numbers.nbytes for numbers in model.network.parameters())
    rows = [Row(bits=32, bytes=size, output=outputs[0], bleu=record.get("intact"), sample=None)]
    rows += [
        Row(
            bits=rounding.bits,
            bytes=stored_bytes(model.network, rounding),
            output=output,
            bleu=record["bleu"][scope][str(rounding.bits)] if record else None,
            sample=_sample(weights, rounding),
        )
        for rounding, output in zip(roundings(scope), outputs[1:], strict=True)
    ]
    data = Rounded(
        rows=rows,
        before=weights.flatten()[:_DRAWN],
        span=[float(end) for end in weights.aminmax()],
        group=GROUPS[scope],
        site={"kind": site.kind, "layer": site.layer + 1},
        pairs=record.get("pairs", 0),
        command=record.get("command", ""),
    )
    return View("bits/levels", data)


def _sample(weights: Tensor, rounding: Rounding) -> Sample:
    (_, low, step), after = quantise(weights, rounding), rounded(weights, rounding)
    groups = _DRAWN // (rounding.group or _DRAWN)
    return Sample(
        after=after.flatten()[:_DRAWN],
        lows=low.flatten()[:groups],
        steps=step.flatten()[:groups],
        error=float((after - weights).norm() / weights.norm()),
    )
