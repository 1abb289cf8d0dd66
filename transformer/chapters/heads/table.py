"""What sets the heads apart, as a table."""

import json
from functools import lru_cache
from typing import TypedDict

import torch
from torch import Tensor

from ...families.names import ASSETS
from ...page.pictures.view import Data, View
from ...runs.excerpt import whole_of
from ...runs.model import Model
from ...runs.survey import Habits
from ...runs.trace import Trace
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


def habits(model: Model, trace: Trace, kind: str) -> Habits:
    tokens = whole_of(trace).source_tokens
    ends = (token.is_control and token.text in ("[SEP]", "</s>") for token in tokens)
    return Habits(kind, tuple(ends) if model.has("separator") else ())


def table(
    model: Model,
    found: dict[str, Tensor],
    kind: str,
    name: str,
    induces: Tensor | None = None,
    copy: str = "",
) -> View:
    """`found` has the heads' `habits`, and `induces` each one's induction score, if it has one."""
    layers, heads = found["entropy"].shape
    columns = {
        "layer": torch.arange(1, layers + 1)[:, None].expand(-1, heads),
        "head": torch.arange(1, heads + 1).expand(layers, -1),
        **found,
    }
    if kind == "encoder" and model.has("cross-attention"):  # whose first token is only a word
        del columns["first"]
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
