"""Questions about all the heads of a run. A long run has too many weights to send to a page."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile

import torch
from torch import Tensor

from .rounded_weights import rounded
from .sites import Site

Attention = Mapping[str, Tensor]  # a trace, or only its "weights" and "mask" points
_SQUARES = 20  # along each side of a thumbnail


def layers_of(attention: Attention, kind: str) -> list[Site]:
    every = (Site(kind, layer) for layer in count())
    return list(takewhile(lambda site: site.point("weights") in attention, every))


def weights_by_layer(attention: Attention, kind: str) -> list[Tensor]:
    """[head, query, key] for each layer. Stacking those of a long run would copy 150 MB."""
    return [attention[site.point("weights")] for site in layers_of(attention, kind)]


def given_mask(attention: Attention, site: Site) -> Tensor:
    """[query, key], true where a query may look. A learner's own attention may ignore it."""
    return attention[site.point("mask")].expand_as(attention[site.point("weights")])[site.head]


def _largest_in_blocks(x: Tensor) -> Tensor:
    """[..., row, column] → at most `_SQUARES` of each."""
    for _ in range(2):  # along the rows, and then along the columns
        block = -(-x.size(-2) // _SQUARES)
        x = torch.stack([rows.amax(-2) for rows in x.split(block, -2)], -1)
    return x


@dataclass(frozen=True)
class OneHead:
    """Its weights, and for each query the number of keys up to the last that it may look at."""

    site: Site

    def __call__(self, attention: Attention) -> dict[str, Tensor]:
        mask = given_mask(attention, self.site)
        return {
            "weights": attention[self.site.point("weights")][self.site.head],
            "reach": (mask * torch.arange(1, mask.size(1) + 1)).amax(1),
        }


@dataclass(frozen=True)
class Thumbnails:
    """Each head in blocks. A block has its largest weight, so that no strong link is lost."""

    kind: str

    def __call__(self, attention: Attention) -> dict[str, Tensor]:
        masks = [given_mask(attention, site) for site in layers_of(attention, self.kind)]
        return {
            "weights": torch.stack(
                [*map(_largest_in_blocks, weights_by_layer(attention, self.kind))]
            ),
            "mask": _largest_in_blocks(torch.stack(masks).byte()),
        }


@dataclass(frozen=True)
class OneQuery:
    """One row of every head. With no `query`, that of the strongest far link between words."""

    kind: str
    query: int | None
    words: tuple[tuple[bool, ...], tuple[bool, ...]]  # which queries are words, and which keys

    def __call__(self, attention: Attention) -> dict[str, Tensor]:
        layers, query = weights_by_layer(attention, self.kind), self.query
        if query is None:
            queries, keys = map(torch.tensor, self.words)
            far = (torch.arange(len(queries))[:, None] - torch.arange(len(keys))).abs() > 2
            strongest = torch.stack([heads.amax(0) for heads in layers]).amax(0).nan_to_num()
            merit = strongest + queries[:, None] + keys + (far | (self.kind == "cross"))
            query = int(merit.masked_fill(strongest == 0, -1).amax(1).argmax())
        masks = [
            given_mask(attention, site)[query, None] for site in layers_of(attention, self.kind)
        ]
        return {
            "query": torch.tensor(query),
            "weights": torch.stack([heads[:, query, None] for heads in layers]),
            "mask": torch.stack(masks),
        }


@dataclass(frozen=True)
class Habits:
    """Each is [layer, head], and a mean over the queries."""

    kind: str
    separators: tuple[bool, ...] = ()  # which keys are

    def __call__(self, attention: Attention) -> dict[str, Tensor]:
        layers = [self._of(heads) for heads in weights_by_layer(attention, self.kind)]
        return {name: torch.stack([layer[name] for layer in layers]) for name in layers[0]}

    def _of(self, weights: Tensor) -> dict[str, Tensor]:
        """Between two languages, distance and "previous" would mean nothing."""
        _, queries, keys = weights.shape
        found = {"entropy": torch.special.entr(weights).sum(-1).mean(-1) / torch.tensor(2).log()}
        if self.kind == "cross":
            return found | {"last": weights[..., -1].mean(-1)}
        apart = (torch.arange(queries)[:, None] - torch.arange(keys)).abs()
        found["distance"] = (weights * apart).sum(-1).mean(-1)
        found["previous"] = weights.diagonal(-1, -2, -1).sum(-1) / max(1, queries - 1)
        if self.separators:
            found["separator"] = weights[..., list(self.separators)].sum(-1).mean(-1)
        found["first"] = weights[..., 1:, 0].sum(-1) / max(1, queries - 1)
        return found


@dataclass(frozen=True)
class EveryWeight:
    """The "weights" of all layers, or their "mask", packed for a file."""

    kind: str
    point: str

    def __call__(self, attention: Attention) -> dict[str, Tensor]:
        if self.point == "weights":
            return rounded(weights_by_layer(attention, self.kind))
        return rounded([given_mask(attention, site) for site in layers_of(attention, self.kind)])


Survey = EveryWeight | OneHead | Thumbnails | OneQuery | Habits
