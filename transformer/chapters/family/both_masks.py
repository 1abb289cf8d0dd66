"""BERT's mask and GPT-2's, side by side."""

from typing import TypedDict

from torch import Tensor

from ...page.pictures.attention_parts import Others, mask_at, others_at
from ...page.pictures.labels import Label, labels
from ...runs.model import Model
from ...runs.sites import Site, depth, stacks
from ...runs.trace import Trace


class Panel(TypedDict):
    family: str
    name: str
    stands_in: bool  # our own encoder, where the published model is not downloaded
    layer: int
    head: int
    weights: Tensor  # [query, key], as is the mask
    mask: Tensor
    others: Others | None
    tokens: list[Label]


def panel(family: str, name: str, model: Model, trace: Trace, chosen: Site) -> Panel:
    """A head of the model's first stack."""
    config, kind = model.config, stacks(model.config)[0]
    site = Site(
        kind, min(chosen.layer, depth(config, kind) - 1), min(chosen.head, config.heads - 1)
    )
    return Panel(
        family=family,
        name=name,
        stands_in=model.has("cross-attention"),
        layer=site.layer + 1,
        head=site.head + 1,
        weights=trace[site.point("weights")][site.head],
        mask=mask_at(trace, site),
        others=others_at(model, trace, site),
        tokens=labels(model, trace.source_tokens or trace.target_tokens, "source"),
    )
