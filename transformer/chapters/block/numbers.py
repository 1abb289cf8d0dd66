"""Add & Norm at first sight: a few numbers through Add & Norm, and their size through the stack."""

from typing import TypedDict

import torch
from torch import Tensor

from ...page.pictures.labels import Label, labels
from ...page.pictures.two_sentences import SHOWN, inner, longest, tokens_read
from ...page.pictures.view import View
from ...runs.excerpt import index_of
from ...runs.model import Model
from ...runs.sites import sites, stacks
from ...runs.switches import Switch
from ...runs.trace import Trace
from .sublayers import missing_parts


class Sublayer(TypedDict):
    kind: str
    layer: int  # from 1
    missing: list[str]  # of "residual", "norm" and "ffn"


class Numbers(TypedDict):
    tokens: list[Label]
    chosen: int
    sublayers: list[Sublayer]
    stages: list[str]  # in the order computed
    numbers: Tensor  # [sublayer, stage, the first dimensions]
    sizes: Tensor  # [sublayer, stage]
    with_norm: Tensor | None  # [sublayer]: the size where the norm's result goes on
    without_norm: Tensor
    norm_first: bool
    d_model: int


def size(vectors: Tensor) -> Tensor:
    """The root mean square of each vector's numbers, which a norm sets to 1 before its γ."""
    return vectors.double().square().mean(-1).sqrt()


def in_numbers(
    model: Model, trace: Trace, normed: Trace, bare: Trace, token: int, off: tuple[Switch, ...]
) -> View:
    """`normed` and `bare` are `trace` with every norm on, and with every norm off."""
    config, stack, tokens = model.config, stacks(model.config)[0], tokens_read(trace)
    chosen = index_of(tokens, token) if token else longest(tokens, inner(tokens)[::-1])
    places = sites(config, stack, f"{stack}-ffn")
    first = config.norm == "pre"
    stages = ["input", "norm", "out", "sum"] if first else ["input", "out", "sum", "norm"]

    def through(run: Trace, stage: str) -> Tensor:
        return torch.stack([run[site.point(stage)][chosen] for site in places])

    vectors = torch.stack([through(trace, stage) for stage in stages], dim=1)
    data = Numbers(
        tokens=labels(model, tokens, "source"),
        chosen=chosen,
        sublayers=[
            {"kind": s.kind, "layer": s.layer + 1, "missing": [*missing_parts(config, s, off)]}
            for s in places
        ],
        stages=stages,
        numbers=vectors[..., :SHOWN],
        sizes=size(vectors),
        with_norm=None if config.norm == "none" else size(through(normed, "norm")),
        without_norm=size(through(bare, "norm")),
        norm_first=first,
        d_model=config.d_model,
    )
    return View("block/numbers", data)
