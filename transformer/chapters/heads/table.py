"""What sets the heads apart, as a table."""

import json
from functools import lru_cache
from typing import TypedDict

import torch
from torch import Tensor

from ...families.names import ASSETS
from ...page.pictures.view import Data, View
from ...runs.model import Model
from ...runs.trace import Trace
from .grid import stacked_weights
from .roles import INDUCTION, SINK, role


class Table(TypedDict):
    kind: str
    columns: list[str]
    rows: list[list[float]]  # one for each head
    roles: list[str]  # of each row: "induction", "sink" or ""
    sought: dict[str, float]  # the roles that were looked for, and the least share for each
    copy: str  # a text that the model has to copy from


@lru_cache(16)
def recorded(name: str) -> Data:
    """What `python -m benchmarks.heads` measured for a shipped translator; else nothing."""
    files = {file.name: file for file in ASSETS.glob("*.heads.json")}
    file = files.get(f"{name}.heads.json")
    return json.loads(file.read_text(encoding="utf-8")) if file else {}


def measures(model: Model, trace: Trace, kind: str) -> dict[str, Tensor]:
    """Each is [layer, head]. Between two languages, distance and "previous" would mean nothing."""
    weights = stacked_weights(trace, kind)
    layers, heads, queries, keys = weights.shape
    columns = {
        "layer": torch.arange(1, layers + 1)[:, None].expand(-1, heads),
        "head": torch.arange(1, heads + 1).expand(layers, -1),
        "entropy": torch.special.entr(weights).sum(-1).mean(-1) / torch.tensor(2).log(),
    }
    if kind == "cross":
        return columns | {"last": weights[..., -1].mean(-1)}
    apart = (torch.arange(queries)[:, None] - torch.arange(keys)).abs()
    columns["distance"] = (weights * apart).sum(-1).mean(-1)
    columns["previous"] = weights.diagonal(-1, -2, -1).sum(-1) / max(1, queries - 1)
    if model.has("separator"):
        ends = [
            token.is_control and token.text in ("[SEP]", "</s>") for token in trace.source_tokens
        ]
        columns["separator"] = weights[..., ends].sum(-1).mean(-1)
    if kind == "decoder" or not model.has("cross-attention"):
        columns["first"] = weights[..., 1:, 0].sum(-1) / max(1, queries - 1)
    return columns


def table(
    model: Model, trace: Trace, kind: str, name: str, induces: Tensor | None = None, copy: str = ""
) -> View:
    """`induces` is each head's induction score, for a model that goes on with a text."""
    columns = measures(model, trace, kind)
    nothing = torch.zeros_like(columns["entropy"])
    parks = columns.get("first", nothing) + columns.get("separator", nothing)
    sought = {}
    if induces is not None:
        columns["induction"], sought["induction"] = induces, INDUCTION
    if "first" in columns:
        sought["sink"] = SINK
    for column, by_kind in recorded(name).get("heads", {}).items():
        if kind in by_kind:
            columns[column] = torch.tensor(by_kind[kind])
    scores = (one.flatten().tolist() for one in (columns.get("induction", nothing), parks))
    data = Table(
        kind=kind,
        columns=list(columns),
        rows=torch.stack([one.flatten().float() for one in columns.values()], dim=1).tolist(),
        roles=list(map(role, *scores)),
        sought=sought,
        copy=copy,
    )
    return View("heads/table", data)
