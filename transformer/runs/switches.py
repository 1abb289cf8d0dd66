"""The parts that a learner can switch off in a trained model, and the edits that do it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from ..model.attention import causal_mask
from ..model.config import Config
from .sites import KINDS, SUBLAYERS, Site, depth, sites, stacks
from .trace import Edit

# The sublayers that each part has, and how many of kind, layer and head can narrow it.
_PARTS: dict[str, tuple[tuple[str, ...], int]] = {
    "scale": (KINDS, 3),
    "head": (KINDS, 3),
    "residual": (SUBLAYERS, 2),
    "norm": (SUBLAYERS, 2),
    "ffn": (("encoder-ffn", "decoder-ffn"), 2),
    "padding": (KINDS, 0),
    "causal": (("decoder",), 0),
    "positions": ((), 0),
}


class Switch(NamedTuple):
    """`part[.kind[.layer[.head]]]`, as in a link: it counts from 1, and 0 stands for all."""

    part: str
    kind: str = ""
    layer: int = 0
    head: int = 0

    def __str__(self) -> str:
        return ".".join(str(field) for field in self if field)

    @classmethod
    def parse(cls, text: str, config: Config) -> "Switch":
        part, *place = text.split(".")
        if part not in _PARTS or len(place) > _PARTS[part][1]:
            raise ValueError(text)
        if not place:
            return cls(part)
        kind, numbers = place[0], [int(number) for number in place[1:]]
        if kind not in _PARTS[part][0] or not depth(config, kind):
            raise ValueError(text)
        limits = zip(numbers, (depth(config, kind), config.heads), strict=False)
        if not all(1 <= number <= limit for number, limit in limits):
            raise ValueError(text)
        return cls(part, kind, *numbers)

    def widening(self) -> list["Switch"]:
        """This switch, then the same for its whole layer, then for the whole model."""
        return list(dict.fromkeys([self, self._replace(head=0), Switch(self.part)]))

    def covers(self, site: Site) -> bool:
        kinds = [self.kind] if self.kind else _PARTS[self.part][0]
        in_layer = site.kind in kinds and self.layer in (0, site.layer + 1)
        return in_layer and self.head in (0, site.head + 1)


# This one is never in a link. It gives our encoder a causal mask, so that the encoder can stand in
# for GPT-2 where that is not downloaded.
LOOKING_AHEAD = Switch("looking ahead")


def is_in(config: Config, part: str) -> bool:
    """Whether the model was built with this part, so that there is something to switch off."""
    built = {
        "scale": config.scaling,
        "residual": config.residuals,
        "norm": config.norm != "none",
        "causal": config.causal_mask and config.decoder_layers > 0,
        "positions": config.positions != "none",
    }
    return built.get(part, True)


def edits_for(switches: Iterable[Switch], config: Config) -> dict[str, Edit]:
    """Each edit works on one row or on a batch. All but the masks' act on each position alone."""
    edits: dict[str, Edit] = {}
    factors: dict[str, Tensor] = defaultdict(lambda: torch.ones(config.heads, 1, 1))
    masks: dict[str, set[str]] = defaultdict(set)
    for switch in switches:
        heads = switch.head - 1 if switch.head else slice(None)
        if switch == LOOKING_AHEAD:
            edits |= {site.point("mask"): _hide_later for site in sites(config, "encoder")}
            continue
        any_head = switch._replace(head=0)
        if switch.part == "positions":
            edits |= _without_positions(config)
        for site in filter(any_head.covers, sites(config, *SUBLAYERS)):
            match switch.part:
                case "scale":
                    factors[site.point("scaled")][heads] = (
                        math.sqrt(config.d_k) if config.scaling else 1
                    )
                case "head":
                    factors[site.point("heads")][heads] = 0
                case "residual":
                    edits[site.point("sum")] = site.point("out")
                case "norm":
                    edits[site.point("norm")] = site.point(
                        "input" if config.norm == "pre" else "sum"
                    )
                case "ffn":
                    edits[site.point("out")] = torch.zeros_like
                case "padding" if site.kind != "decoder":
                    edits[site.point("mask")] = torch.ones_like
                case _:  # the decoder's mask is two masks in one
                    masks[site.point("mask")].add(switch.part)
    edits |= {name: partial(torch.mul, other=factor) for name, factor in factors.items()}
    never = set() if config.causal_mask else {"causal"}
    return edits | {name: _decoder_mask_without(parts | never) for name, parts in masks.items()}


def _hide_later(mask: Tensor) -> Tensor:
    return mask & causal_mask(mask.size(-1))


def _without_positions(config: Config) -> dict[str, Edit]:
    if config.positions == "rotary":
        places = sites(config, "encoder", "decoder")
        before = "_normed" if config.qk_norm else ""
        return {s.point(f"{x}_rotated"): s.point(x + before) for s in places for x in "qk"}
    if config.positions == "relative":
        places = sites(config, "encoder", "decoder")
        return {site.point("position_bias"): torch.zeros_like for site in places}
    return {f"{stack}.positions": torch.zeros_like for stack in stacks(config)}


def _decoder_mask_without(parts: set[str]) -> Callable[[Tensor], Tensor]:
    def edit(mask: Tensor) -> Tensor:
        kept = torch.ones_like(mask)
        if "padding" not in parts:
            kept &= mask[..., -1:, :]  # the last query has no future: its row is the padding mask
        if "causal" not in parts:
            kept &= causal_mask(mask.size(-1))
        return kept

    return edit
