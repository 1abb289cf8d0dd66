"""Section 6.1: from next-token probabilities to a sentence."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from .attention import Cache
from .config import END, PAD, START
from .network import Transformer
from .probe import UNWATCHED, Probe


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    """Sentences of different lengths as one [batch, position] tensor."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[PAD] * (width - len(row))] for row in rows])


def writable(probabilities: Tensor) -> Tensor:
    """<pad> and <s> are only ever fed, so they get no chance. All others keep some."""
    fed_only = torch.tensor([PAD, START], device=probabilities.device)
    return probabilities.nan_to_num().clamp_min(1e-30).index_fill(-1, fed_only, 0)


def most_likely(probabilities: Tensor) -> Tensor:
    return probabilities.argmax(-1)


class Drafts:
    """The targets being written, a row each, and what the network keeps between its steps."""

    def __init__(
        self, network: Transformer, source: Tensor, probe: Probe = UNWATCHED, use_cache: bool = True
    ) -> None:
        self.network, self.source, self.probe = network, source, probe
        self.memory = network.encode(source, probe)
        self.target = torch.full((len(source), 1), START, device=source.device)
        self.cache: Cache | None = {} if use_cache else None

    def probabilities(self) -> Tensor:
        """Of each row's next token: [row, vocabulary]."""
        x = self.network.decode(self.target, self.memory, self.source, self.probe, self.cache)
        return writable(self.network.probabilities(x, self.probe)[:, -1])

    def extend(self, parents: list[int], tokens: list[int]) -> None:
        """The new rows: each is the row `parent` with one more token."""
        if parents != list(range(len(self.target))):
            take = partial(torch.index_select, dim=0, index=self.target.new_tensor(parents))
            self.source, self.memory = take(self.source), take(self.memory)
            self.target, self.probe = take(self.target), self.probe.rows(parents)
            if self.cache:  # a row inherits its parent's keys and values
                self.cache = {block: (take(k), take(v)) for block, (k, v) in self.cache.items()}
        self.target = torch.cat([self.target, self.target.new_tensor(tokens)[:, None]], dim=1)


class Search(Protocol):
    """A way of choosing tokens. It has `rows` drafts, and none once it is over."""

    rows: int

    def step(self, probabilities: Tensor) -> list[tuple[int, int]]:
        """The (parent row, token) of each draft that goes on."""

    def best(self) -> Sequence[int]:
        """The tokens that it has settled on, once it is over."""


def write(drafts: Drafts, searches: Sequence[Search]) -> Iterator[None]:
    """Predict a token, feed it back in, and repeat. Yields after each step.

    The searches share one batch, which each leaves when it is over.
    """
    while going := [search for search in searches if search.rows]:
        probabilities, first = drafts.probabilities().cpu(), 0  # one wait for a GPU, for all rows
        parents, tokens = [], []
        for search in going:
            last = first + search.rows
            for parent, token in search.step(probabilities[first:last]):
                parents.append(first + parent)
                tokens.append(token)
            first = last
        if tokens:
            drafts.extend(parents, tokens)
        yield


class TokenByToken:
    """Keeps whichever token `choose` picks: greedy decoding, or sampling.

    What it writes ends in </s>, unless `limit` tokens did not finish the sentence.
    """

    def __init__(
        self,
        limit: int,
        choose: Callable[[Tensor], Tensor] = most_likely,
        ends: Collection[int] = (END,),
    ) -> None:
        self.limit, self.choose, self.ends, self.rows = limit, choose, ends, int(limit > 0)
        self.written: list[int] = []
        self.chances: list[float] = []  # the probability of each token that it took

    def step(self, probabilities: Tensor) -> list[tuple[int, int]]:
        self.written.append(token := int(self.choose(probabilities)))
        self.chances.append(probabilities[0, token].item())
        if token in self.ends or len(self.written) == self.limit:
            self.rows = 0
        return [(0, token)] if self.rows else []

    def best(self) -> Sequence[int]:
        return self.written


class Hypothesis(NamedTuple):
    ids: tuple[int, ...]
    log_probability: float
    finished: bool = False

    def score(self, alpha: float = 0.6) -> float:
        """Every token costs probability, so long sentences get an allowance (Wu et al., 2016)."""
        return self.log_probability / math.pow((5 + len(self.ids)) / 6, alpha)


class Beam:
    """Keeps the `width` likeliest drafts of one sentence. Each that finishes narrows the beam."""

    def __init__(self, limit: int, width: int, ends: Collection[int] = (END,)) -> None:
        self.limit, self.width, self.ends, self.rows = limit, width, ends, int(limit > 0)
        self.alive = [Hypothesis((), 0.0)]
        self.steps: list[list[Hypothesis]] = []  # what it kept at each step

    def step(self, probabilities: Tensor) -> list[tuple[int, int]]:
        # Only a draft's `width` likeliest tokens can be among the `width` best candidates of all.
        top = probabilities.topk(min(self.width, probabilities.size(1)))
        logs, tokens = top.values.log().tolist(), top.indices.tolist()
        candidates = [
            (parent, Hypothesis((*h.ids, token), h.log_probability + log, token in self.ends))
            for parent, h in enumerate(self.alive)
            for log, token in zip(logs[parent], tokens[parent], strict=True)
            if log > -math.inf
        ]
        kept = sorted(candidates, key=lambda pair: -pair[1].log_probability)[: self.width]
        self.steps.append([h for _, h in kept])
        self.width -= sum(h.finished for _, h in kept)
        going = [(p, h) for p, h in kept if not h.finished and len(self.steps) < self.limit]
        self.alive, self.rows = [h for _, h in going], len(going)
        return [(parent, h.ids[-1]) for parent, h in going]

    def best(self) -> Sequence[int]:
        return best_hypothesis(self.steps).ids


def best_hypothesis(steps: list[list[Hypothesis]]) -> Hypothesis:
    finished = [h for step in steps for h in step if h.finished]
    return max(finished or steps[-1], key=Hypothesis.score)
