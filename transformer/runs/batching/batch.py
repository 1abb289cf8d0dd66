"""Requests to one model that are being decoded together. More can join at any step.

Each row has its own switches and its own way of decoding. A switch acts on each position alone,
so the cache stays valid under it. Only the switches of the two masks turn the cache off.
"""

import time
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from ...model.decoding import Beam, Hypothesis, Search, write
from ...model.probe import UNWATCHED, Probe
from ...text.vocabulary import Token
from ..model import Model
from ..request import Request
from .row_switches import DecodingSwitches


class Decoded(NamedTuple):
    tokens: Sequence[Token]
    beam: list[list[Hypothesis]]
    chances: Sequence[float] = ()  # of the tokens that were taken one by one


class Batch:
    def __init__(self, model: Model, requests: list[Request], begun: Sequence[int] = ()) -> None:
        """Reads the sources, and takes the first step.

        A single request may have `begun` with some tokens, which that step reads all at once.
        """
        self.model = model
        self.searches = {
            r: r.decoding.search(model.most_to_write(r.given, r.decoding.most), model.ends, begun)
            for r in requests
        }
        if not self.rows:
            return
        sources = [model.padded(r.given, r.padded_to.source) for r in requests]
        self._drafts = model.drafts(sources, self._probe(), requests[0].keeps_the_cache)
        for token in begun:
            self._drafts.extend([0], [token])
        self.advance(steps=1, seconds=0)

    @property
    def rows(self) -> int:
        return sum(search.rows for search in self.searches.values())

    @property
    def is_cached(self) -> bool:
        return bool(self._drafts.cache)

    def advance(self, steps: int, seconds: float) -> None:
        """At least one step, and then more until either the `steps` or the `seconds` run out."""
        searches: list[Search] = [*self.searches.values()]
        enough = time.monotonic() + seconds
        for _ in islice(write(self._drafts, searches), steps):
            if time.monotonic() > enough:
                break

    def drop(self, request: Request) -> None:
        """Take its rows out, though it has not finished."""
        owners = [r for r, search in self.searches.items() for _ in range(search.rows)]
        del self.searches[request]
        if kept := [row for row, owner in enumerate(owners) if owner != request]:
            self._drafts.extend(kept, [0] * len(kept))
            self._drafts.target = self._drafts.target[:, :-1]  # no token was to be added

    def take_finished(self) -> dict[Request, Decoded]:
        finished = {}
        for request in [request for request, search in self.searches.items() if not search.rows]:
            search = self.searches.pop(request)
            beam = search.steps if isinstance(search, Beam) else []
            tokens = self.model.tokens_after(request.given, search.best())
            chances = [] if isinstance(search, Beam) else search.chances
            finished[request] = Decoded(tokens, beam, chances)
        return finished

    def join(self, other: "Batch") -> None:
        """Take over its rows. Whichever are shorter get padding on the left, which masks hide."""
        self.searches |= other.searches
        own, new, padding = self._drafts, other._drafts, self.model.vocabulary.padding.id
        assert own.cache and new.cache
        # Columns that only finished rows had any use for are dropped first.
        source, target = (_used(ids != padding) for ids in (own.source, own.target))
        own.source = _stacked(own.source[:, source], new.source, 1, padding)
        own.target = _stacked(own.target[:, target], new.target, 1, padding)
        own.memory = own.source[:, :0]  # the cache holds all that is still needed of it
        crossing = [getattr(layer, "cross_attention", None) for layer in self.model.network.decoder]
        reads_source = {wrapped.sublayer for wrapped in crossing if wrapped}
        for block, pair in own.cache.items():
            used = source if block in reads_source else target
            k, v = (
                _stacked(a[:, :, used], b, 2) for a, b in zip(pair, new.cache[block], strict=True)
            )
            own.cache[block] = k, v
        own.probe = self._probe()

    def _probe(self) -> Probe:
        by_row = [r.switches for r, search in self.searches.items() for _ in range(search.rows)]
        return DecodingSwitches(by_row, self.model.config) if any(by_row) else UNWATCHED


def _used(is_token: Tensor) -> slice:
    """From the first column that has a token to the last."""
    columns = is_token.any(0).nonzero().flatten().tolist() or [0]
    return slice(columns[0], columns[-1] + 1)


def _stacked(upper: Tensor, lower: Tensor, axis: int, filler: int = 0) -> Tensor:
    """The rows of both, the shorter padded at the start of `axis`."""
    length, after = max(upper.size(axis), lower.size(axis)), (0, 0) * (upper.dim() - axis - 1)
    short = ((rows, length - rows.size(axis)) for rows in (upper, lower))
    return torch.cat([pad(rows, (*after, n, 0), value=filler) if n else rows for rows, n in short])
