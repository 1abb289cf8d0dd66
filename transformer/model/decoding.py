"""Section 6.1: from next-token probabilities to a sentence."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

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


def generate(
    network: Transformer,
    source: Tensor,
    limit: int,
    choose: Callable[[Tensor], Tensor] = most_likely,
    probe: Probe = UNWATCHED,
    use_cache: bool = True,
) -> list[list[int]]:
    """Write one token at a time, and feed each back in. Greedy by default.

    A row of the result ends in </s>, unless `limit` tokens did not finish the sentence.
    """
    memory = network.encode(source, probe)
    target = torch.full((len(source), 1), START, device=source.device)
    cache: Cache | None = {} if use_cache else None
    while target.size(1) <= limit and not (target == END).any(1).all():
        x = network.decode(target, memory, source, probe, cache)
        token = choose(writable(network.probabilities(x, probe)[:, -1]))
        target = torch.cat([target, token[:, None]], dim=1)
    rows = target[:, 1:].tolist()
    return [row[: row.index(END) + 1] if END in row else row for row in rows]


class Hypothesis(NamedTuple):
    ids: tuple[int, ...]
    log_probability: float
    finished: bool = False

    def score(self, alpha: float = 0.6) -> float:
        """Every token costs probability, so long sentences get an allowance (Wu et al., 2016)."""
        return self.log_probability / math.pow((5 + len(self.ids)) / 6, alpha)


def beam_search(
    network: Transformer,
    source: Tensor,
    limit: int,
    width: int,
    probe: Probe = UNWATCHED,
    use_cache: bool = True,
) -> list[list[Hypothesis]]:
    """What the search kept at each step, for one sentence. A finished hypothesis keeps its seat."""
    memory = network.encode(source, probe)
    cache: Cache | None = {} if use_cache else None
    alive = [Hypothesis((), 0.0)]
    steps: list[list[Hypothesis]] = []
    while alive and len(steps) < limit:
        target = torch.tensor([[START, *h.ids] for h in alive], device=source.device)
        x = network.decode(target, memory.expand(len(alive), -1, -1), source, probe, cache)
        so_far = x.new_tensor([h.log_probability for h in alive])
        totals = so_far[:, None] + writable(network.probabilities(x, probe)[:, -1]).log()
        best = totals.flatten().topk(min(width, int(totals.isfinite().sum())))
        parents, tokens = best.indices // totals.size(1), best.indices % totals.size(1)
        kept = zip(parents.tolist(), tokens.tolist(), best.values.tolist(), strict=True)
        steps.append([Hypothesis((*alive[p].ids, t), total, t == END) for p, t, total in kept])
        alive = [h for h in steps[-1] if not h.finished]
        width -= len(steps[-1]) - len(alive)
        if cache:  # each survivor inherits its parent's keys and values
            rows = parents[tokens != END]
            cache = {block: (k[rows], v[rows]) for block, (k, v) in cache.items()}
    return steps


def best_hypothesis(steps: list[list[Hypothesis]]) -> Hypothesis:
    finished = [h for step in steps for h in step if h.finished]
    return max(finished or steps[-1], key=Hypothesis.score)
