"""The Heads page in a notebook, for a trace of ours or for any model's attentions."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import torch
from torch import Tensor

from ..chapters.heads.atlas import atlas, grids_of
from ..chapters.heads.grid import Grid, parking
from ..errors import InputError
from ..page.pictures.labels import Sentence, labels
from ..runs.trace import Trace
from .attentions import Layers, is_from_generate, read_layers
from .drawing import Drawing
from .raw_tokens import readable

MOST_WEIGHTS = 150_000_000  # beyond which a browser cannot hold the page


def of_trace(trace: Trace, view: str = "grid", **state: Any) -> Drawing:
    """`state` may choose a `kind`, and a `layer`, `head`, `query` or `key`, which count from 1."""
    picture = atlas([grids_of(None, trace)])
    text = "".join(" " * token.opens_word + token.text for token in trace.given).strip()
    opening = {"view": view, "text": text, "kind": [*picture.data["texts"][0]][-1]}
    opening |= dict.fromkeys(("layer", "head"))  # so that Find the head opens on its best
    return Drawing("heads", "find", [picture], opening | state, trace.output)


def of_attentions(attentions: Any, tokens: Any, key_tokens: Any, row: int | None) -> Drawing:
    is_cross = key_tokens is not None
    queries = _token_lists(tokens)
    keys = _token_lists(key_tokens) if is_cross else queries
    layers = read_layers(attentions, is_cross, row is not None or len(queries) > 1)
    size, height, width = _common_shape(layers)
    rows = _chosen_rows(size, row, len(queries), len(keys))
    heads = sum(layer.size(1) for layer in layers if layer is not None)
    if (count := len(rows) * heads * height * width) > MOST_WEIGHTS:
        raise InputError.of("notebook.too_many", count=count, most=MOST_WEIGHTS)

    texts = []
    for at in rows:
        asking, read = (lists[at if len(lists) > 1 else 0] for lists in (queries, keys))
        if is_from_generate(attentions) and len(asking) == height + 1:
            asking = asking[:-1]  # the last token written was never fed
        _check_counts(len(asking), len(read) if is_cross else None, height, width)
        grid = _grid(layers, at, asking, read if is_cross else None)
        texts.append({grid["kind"]: grid})
    # An array of four axes was read as layers, but it may have been one layer of a batch.
    notes = ["first_axis"] * (getattr(attentions, "ndim", 0) == 4 and len(layers) > 1)
    opening = {"view": "grid", "layer": None}
    return Drawing("heads", "find", [atlas(texts, notes=notes)], opening, rewording="any_model")


def _token_lists(given: Any) -> list[list[str]]:
    """One list of labels, or one for each row of a batch."""
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, str | bytes) or not isinstance(given, Iterable) or hasattr(given, "keys"):
        raise InputError.of("notebook.not_tokens", kind=type(given).__name__)
    items = list(given)
    is_nested = items and all(isinstance(item, list | tuple) for item in items)
    return [[str(label) for label in one] for one in (items if is_nested else [items])]


def _common_shape(layers: Layers) -> tuple[int, int, int]:
    """The rows of the batch, the queries and the keys, in which all layers must agree."""
    shapes = {at: list(layer.shape) for at, layer in enumerate(layers) if layer is not None}
    first, (size, _, height, width) = next(iter(shapes.items()))
    for at, shape in shapes.items():
        if [shape[0], *shape[2:]] != [size, height, width]:
            one, other = str(shapes[first]), str(shape)
            raise InputError.of("notebook.uneven", first=first, one=one, layer=at, other=other)
    return size, height, width


def _chosen_rows(size: int, row: int | None, *lists: int) -> list[int]:
    """`lists` counts the lists of tokens that were given, on each side."""
    for count in lists:
        if count not in (1, size):
            raise InputError.of("notebook.token_lists", lists=count, rows=size)
    if row is None and max(lists) != size:
        raise InputError.of("notebook.which_row", rows=size)
    if row is not None and (not isinstance(row, Integral) or not 0 <= row < size):
        raise InputError.of("notebook.row", last=size - 1, row=repr(row))
    return list(range(size)) if row is None else [int(row)]


def _check_counts(queries: int, keys: int | None, height: int, width: int) -> None:
    if keys is None and height != width:
        raise InputError.of("notebook.needs_keys", tokens=queries, queries=height, keys=width)
    if keys is None and queries != height:
        raise InputError.of("notebook.count", tokens=queries, size=height)
    if keys is not None and (queries, keys) != (height, width):
        raise InputError.of(
            "notebook.cross_count", queries=height, keys=width, tokens=queries, key_tokens=keys
        )


def _grid(layers: Layers, row: int, queries: list[str], keys: list[str] | None) -> Grid:
    """Layers with fewer heads than the others are filled up with zeros, which are not drawn."""
    counts = [0 if layer is None else layer.size(1) for layer in layers]
    weights = torch.zeros(len(layers), max(counts), len(queries), len(keys or queries))
    for at, layer in enumerate(layers):
        if layer is not None:
            weights[at, : counts[at]] = layer[row]
    # No mask comes with the weights, so a cell counts as masked if it is 0 in all a layer's heads.
    mask = torch.stack([layer.any(0) for layer in weights])
    mask[[not count for count in counts]] = mask.any(0)
    kind = "cross" if keys is not None else "decoder" if _is_causal(mask) else "encoder"
    asking, read = readable(queries), readable(keys or queries)
    tokens = Sentence(
        source=[] if kind == "decoder" else labels(None, read, "source"),
        target=[] if kind == "encoder" else labels(None, asking, "target"),
        predicted=[],
    )
    grid = Grid(weights=weights, mask=mask, tokens=tokens, kind=kind, parking=parking(read))
    return grid if len(set(counts)) == 1 else grid | {"counts": counts}


def _is_causal(mask: Tensor) -> bool:
    return not mask.triu(1).any()
