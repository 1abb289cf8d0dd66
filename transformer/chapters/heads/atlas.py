"""The Heads page for a file or a notebook, which must hold all that a reader may choose."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor

from ...page.page import Page
from ...page.pictures.view import Data, View
from ...runs.excerpt import Excerpt
from ...runs.model import Model
from ...runs.request import Request
from ...runs.rounded_weights import rounded
from ...runs.sites import KINDS, Site
from ...runs.survey import EveryWeight
from ...runs.trace import Trace
from .grid import all_heads
from .long_text import labelled, surveyed

Grids = Mapping[str, Mapping[str, Any]]  # of one text: a `Grid` for each kind
_MOST_EXACT = 50_000  # weights of one kind, which take 0.25 MB. More are rounded.
_POINTS = ("weights", "mask")


def atlas(texts: Sequence[Grids], pinned: Grids | None = None, notes: Sequence[str] = ()) -> View:
    """`notes` name words that are shown above the picture."""
    sizes = (max(grid["weights"].numel() for grid in grids.values()) for grids in texts)
    if sum(sizes) <= _MOST_EXACT:
        return _view(texts, pinned, notes)
    return _view([*map(_rounded, texts)], pinned and _rounded(pinned), [*notes, "rounded_weights"])


def grids_of(model: Model | None, trace: Trace) -> Grids:
    return {kind: all_heads(model, trace, kind) for kind in _kinds(trace)}


def saved_heads(page: Page, pinned: Request | None) -> list[View]:
    requests = [page.request, *filter(None, [pinned])]
    traces = page.traces(*requests)
    if any(isinstance(trace, Excerpt) for trace in traces):
        now, *other = (_from_the_worker(page, request) for request in requests)
        return [_view([now], other[0] if other else None, ["rounded_weights"])]
    now, *other = (grids_of(page.model, trace) for trace in traces)
    return [atlas([now], other[0] if other else None)]


def _view(texts: Sequence[Grids], pinned: Grids | None, notes: Sequence[str]) -> View:
    data = {"tabs": ["grid", "find"], "texts": texts, "pinned": pinned or {}, "notes": notes}
    return View("heads/atlas", data)


def _kinds(trace: Trace) -> list[str]:
    return [kind for kind in KINDS if Site(kind).point("weights") in trace]


def _rounded(grids: Grids) -> Grids:
    return {
        kind: {**grid, **{point: _as_data(rounded([*grid[point]])) for point in _POINTS}}
        for kind, grid in grids.items()
    }


def _from_the_worker(page: Page, request: Request) -> Grids:
    """It has a long run's weights, and rounds them before they are sent."""
    [trace], grids = page.traces(request), {}
    for kind in _kinds(trace):
        found = surveyed(page, request, *(EveryWeight(kind, point) for point in _POINTS))
        packed = dict(zip(_POINTS, map(_as_data, found), strict=True))
        grids[kind] = labelled(page.model, trace, kind) | packed
    return grids


def _as_data(packed: Mapping[str, Tensor]) -> Data:
    codes = base64.b64encode(packed["codes"].numpy().tobytes()).decode()
    numbers = {name: packed[name].tolist() for name in ("shape", "steps")}
    return numbers | {"byte_codes": codes, "others": packed["others"]}
