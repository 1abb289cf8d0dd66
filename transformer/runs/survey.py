"""What a page may ask about all the heads of a long run, whose weights are too many to send."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile

import torch
from torch import Tensor
from torch.nn.functional import max_pool2d

from .sites import Site

Attention = Mapping[str, Tensor]  # the "weights" and "mask" points of a whole trace
_SQUARES = 32  # along each side of a thumbnail


def layers_of(attention: Attention, kind: str) -> list[Site]:
    every = (Site(kind, layer) for layer in count())
    return list(takewhile(lambda site: site.point("weights") in attention, every))


def _mask(attention: Attention, site: Site) -> Tensor:
    return attention[site.point("mask")].expand_as(attention[site.point("weights")])[site.head]


@dataclass(frozen=True)
class OneHead:
    """[query, key]: its weights, and its mask."""

    site: Site

    def __call__(self, attention: Attention) -> dict[str, Tensor]:
        weights = attention[self.site.point("weights")][self.site.head]
        return {"weights": weights, "mask": _mask(attention, self.site)}


@dataclass(frozen=True)
class Thumbnails:
    """[layer, head, row, column]: the largest weight in each block, so that no link is lost."""

    kind: str

    def __call__(self, attention: Attention) -> dict[str, Tensor]:
        layers = layers_of(attention, self.kind)
        block = [-(-size // _SQUARES) for size in attention[layers[0].point("weights")].shape[1:]]
        weights = [attention[site.point("weights")] for site in layers]
        return {"weights": torch.stack([max_pool2d(x, block, ceil_mode=True) for x in weights])}


Survey = OneHead | Thumbnails
