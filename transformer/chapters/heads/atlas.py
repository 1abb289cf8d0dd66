"""The Heads page for a file or a notebook, which must hold all that a reader may choose."""

from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.sites import KINDS, Site
from ...runs.trace import Trace
from .grid import Grid, all_heads

Grids = dict[str, Grid]  # of one text, by kind


def atlas(model: Model | None, trace: Trace, pinned: Trace | None = None) -> View:
    return atlas_of([_grids(model, trace)], None if pinned is None else _grids(model, pinned))


def atlas_of(texts: list[Grids], pinned: Grids | None = None) -> View:
    return View("heads/atlas", {"tabs": ["grid", "find"], "texts": texts, "pinned": pinned or {}})


def saved_heads(model: Model, trace: Trace, pinned: Trace | None) -> list[View]:
    return [atlas(model, trace, pinned)]


def _grids(model: Model | None, trace: Trace) -> Grids:
    kinds = [kind for kind in KINDS if Site(kind).point("weights") in trace]
    return {kind: all_heads(model, trace, kind) for kind in kinds}
