"""Positions: the numbers that each kind of positions gives a place."""

import math
from typing import TypedDict

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ...model.parts.rotary import rotate, speeds
from ...model.parts.tops import ReaderConfig
from ...model.positions import sinusoids
from ...page.pictures.labels import Label, labels
from ...page.pictures.two_sentences import tokens_read
from ...page.pictures.view import View
from ...runs.excerpt import first_of
from ...runs.model import Model
from ...runs.sites import stacks
from ...runs.trace import Trace

_FINE = 8  # points of a curve between two positions


class Wave(TypedDict):
    dimension: int
    period: float  # 0 for a learned table
    curve: Tensor


class Addition(TypedDict):
    tokens: list[Label]
    sheets: dict[str, Tensor]  # each [position, d_model]
    waves: list[Wave]
    fine: int
    unlike_formula: bool  # the model should have added sinusoids, and added something else
    limit: float  # of the colour scale


class Kind(TypedDict):
    kind: str
    table: Tensor  # [position, dimension]
    alike: Tensor  # [position, position]


class Turning(TypedDict):
    q: Tensor  # [position, 2]: one pair of dimensions, as is k
    k: Tensor
    speed: float  # in degrees a position


class Kinds(TypedDict):
    turning: Turning
    panels: list[Kind]
    own: bool  # the learned table is the open model's


def period(dimension: int, d_model: int, base: float = 10_000) -> float:
    """After how many positions a dimension's wave repeats."""
    return 2 * math.pi * math.pow(base, 2 * (dimension // 2) / d_model)


def addition(model: Model, trace: Trace) -> View:
    config, stack, d_model = model.config, stacks(model.config)[0], model.config.d_model
    points = {name: f"{stack}.{name}" for name in ("embedding", "positions", "segments", "input")}
    sheets = {name: trace[point] for name, point in points.items() if point in trace}
    table, fine, first = sheets["positions"], 1, first_of(tokens_read(trace))
    # The curves between the positions come from the formula, so only where the run follows it.
    between = sinusoids(first + torch.arange((len(table) - 1) * _FINE + 1) / _FINE, d_model)
    if waving := torch.allclose(table, between[::_FINE], atol=1e-4):
        table, fine = between, _FINE
    dimensions = dict.fromkeys((0, min(1, d_model - 1), d_model // 16 * 2, d_model // 8 * 2))
    waves: list[Wave] = [
        {"dimension": n, "period": waving and period(n, d_model), "curve": table[:, n]}
        for n in (dimensions if config.positions in ("sinusoidal", "learned") else ())
    ]
    limit = 2 if model.has("scaled embeddings") else 2 * sheets["embedding"].std().item()
    read = labels(model, tokens_read(trace), "source")
    unlike = config.positions == "sinusoidal" and not waving
    data = Addition(
        tokens=read, sheets=sheets, waves=waves, fine=fine, unlike_formula=unlike, limit=limit
    )
    return View("positions/positions", data)


@torch.no_grad()
def kinds(model: Model, recorded: Tensor, seed: int) -> View:
    """Each kind's table, and how two positions compare under it.

    `recorded` is a learned table, for a model that has none of its own.
    """
    has_waves = isinstance(model.config, ReaderConfig) and model.config.waves
    learned = None if has_waves else getattr(model.network, "learned", None)
    table = recorded if learned is None else learned.weight[: len(recorded)]
    waves = sinusoids(torch.arange(len(table)), 48)
    vector = torch.randn(48, generator=torch.Generator().manual_seed(seed))
    turned = rotate(vector.expand(len(table), -1))
    panels: list[Kind] = [
        {"kind": kind, "table": rows, "alike": normalize(rows, dim=-1) @ normalize(rows, dim=-1).T}
        for kind, rows in (("sinusoidal", waves), ("learned", table), ("rotary", turned))
    ]
    return View("positions/kinds", Kinds(turning=turning(), panels=panels, own=learned is not None))


def turning(positions: int = 37, d_k: int = 16, pair: int = 1) -> Turning:
    """One q and one k at each position, as `rotate` turns them. This pair's pace suits the eye."""
    given = torch.zeros(2, positions, d_k)
    dimensions = slice(2 * pair, 2 * pair + 2)
    given[..., dimensions] = torch.tensor([[[0.96, 0.28]], [[0.8, -0.2]]])
    q, k = rotate(given)[..., dimensions]
    return Turning(q=q, k=k, speed=math.degrees(speeds(d_k)[pair]))
