"""The Heads page for a file or a notebook, which must hold all that a reader may choose."""

from ...page.pictures.rounded import rounded
from ...page.pictures.view import Data, View
from ...runs.model import Model
from ...runs.sites import KINDS, Site
from ...runs.trace import Trace
from .grid import Grid, all_heads

Grids = dict[str, Grid]  # of one text, by kind
_MOST_EXACT = 200_000  # weights of one kind, which take 1 MB. More are rounded.


def atlas(model: Model | None, trace: Trace, pinned: Trace | None = None) -> View:
    return atlas_of([_grids(model, trace)], None if pinned is None else _grids(model, pinned))


def atlas_of(texts: list[Grids], pinned: Grids | None = None) -> View:
    largest = (max(grid["weights"].numel() for grid in grids.values()) for grids in texts)
    is_rounded = sum(largest) > _MOST_EXACT
    *shown, other = (_rounded(one) if is_rounded else one for one in (*texts, pinned or {}))
    data = {"tabs": ["grid", "find"], "texts": shown, "pinned": other, "rounded": is_rounded}
    return View("heads/atlas", data)


def saved_heads(model: Model, trace: Trace, pinned: Trace | None) -> list[View]:
    return [atlas(model, trace, pinned)]


def _grids(model: Model | None, trace: Trace) -> Grids:
    kinds = [kind for kind in KINDS if Site(kind).point("weights") in trace]
    return {kind: all_heads(model, trace, kind) for kind in kinds}


def _rounded(grids: Grids) -> Data:
    return {
        kind: {**grid, "weights": rounded(grid["weights"]), "mask": rounded(grid["mask"])}
        for kind, grid in grids.items()
    }
