"""The model's `attention(q, k, v, mask, probe)`, made of a learner's function."""

import math

import torch
from torch import Tensor

from ..model.probe import UNWATCHED, Probe
from .exercise import Function

_TILE = 4


def same_batch(*tensors: Tensor) -> list[Tensor]:
    """One target may be read against many sources, which only broadcasting would allow."""
    return [x.expand(max(map(len, tensors)), *x.shape[1:]) for x in tensors]


def queries_for(scaled: Tensor, q: Tensor, usual: Tensor) -> Tensor:
    """The queries that give these scaled scores, which a switch may have made unlike the usual."""
    return q * (scaled.norm(dim=-1, keepdim=True) / usual.norm(dim=-1, keepdim=True)).nan_to_num(1)


def weights_of(attend: Function, v: Tensor) -> Tensor:
    """`attend(v)` hides its weights, but they are its output when the values are one-hot."""
    keys, d_k = v.shape[-2:]
    one_hot = torch.eye(keys, math.ceil(keys / d_k) * d_k).split(d_k, -1)
    return torch.cat([attend(one.expand_as(v)) for one in one_hot], -1)[..., :keys]


def _first_steps(q: Tensor, k: Tensor, mask: Tensor, probe: Probe) -> tuple[Tensor, ...]:
    """Records the paper's scores. Returns them scaled, the queries that would give those if a
    switch has changed them, and the whole mask."""
    usual = probe("scores", q @ k.mT) / math.sqrt(k.size(-1))
    scaled = probe("scaled", usual)
    q = q if scaled is usual else queries_for(scaled, q, usual)
    mask = probe("mask", mask).expand_as(scaled)
    return scaled, q, mask | ~mask.any(-1, keepdim=True)  # only a <pad> has no key, and is not read


def _last_steps(attend: Function, v: Tensor, probe: Probe) -> Tensor:
    if probe is UNWATCHED:
        return attend(v)
    weights = weights_of(attend, v)
    edit = (probe("weights", weights) - weights).nan_to_num()
    return probe("heads", attend(v) + edit @ v.repeat_interleave(edit.size(1) // v.size(1), 1))


def whole(part: Function, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe) -> Tensor:
    _, q, mask = _first_steps(q, k, mask, probe)
    return _last_steps(lambda values: part(q, k, values, mask), v, probe)


def with_softmax(
    part: Function, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe
) -> Tensor:
    scaled, _, mask = _first_steps(q, k, mask, probe)
    return probe("heads", probe("weights", part(scaled.masked_fill(~mask, -math.inf))) @ v)


def in_groups(
    part: Function, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe
) -> Tensor:
    _, q, mask = _first_steps(q, k.repeat_interleave(q.size(1) // k.size(1), 1), mask, probe)
    return _last_steps(lambda values: part(q, k, values, mask), v, probe)


def in_tiles(part: Function, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe) -> Tensor:
    scaled, _, mask = _first_steps(q, k, mask, probe)
    scores = scaled.masked_fill(~mask, -1e9).flatten(0, 1)

    def one_head(scores: Tensor, values: Tensor) -> Tensor:
        nothing = torch.zeros(len(scores), 1)
        running = nothing - math.inf, nothing, torch.zeros(len(scores), values.size(1))
        for tile in zip(scores.split(_TILE, 1), values.split(_TILE), strict=True):
            running = part(*running, *tile)
        return running[2] / running[1]

    def attend(values: Tensor) -> Tensor:
        return torch.stack([*map(one_head, scores, values.flatten(0, 1))]).view(q.shape)

    return _last_steps(attend, v, probe)


def step_by_step(
    part: Function, q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe
) -> Tensor:
    """Their cache is filled anew from the first token, so that a fault in it is carried along."""
    _, q, mask = _first_steps(q, k, mask, probe)
    early = k.size(2) - q.size(2)  # with the model's own cache, q is the last position alone
    q = torch.nn.functional.pad(q, (0, 0, early, 0))

    def attend(values: Tensor) -> Tensor:
        output = torch.zeros_like(q)
        for row in range(len(q)):
            cache = [k[row, None, :, :0], values[row, None, :, :0]]
            for place in mask[row, 0, -1].nonzero().flatten().tolist():  # all but padding
                new = (x[row, None, :, place, None] for x in (q, k, values))
                result, *cache = part(*new, *cache)
                output[row, :, place] = result[0, :, 0]
        return output[:, :, early:]

    return _last_steps(attend, v, probe)
