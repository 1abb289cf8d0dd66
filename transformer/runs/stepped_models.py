"""Private copies of models after one step of gradient descent. The newest few are kept."""

from copy import copy, deepcopy
from dataclasses import dataclass
from threading import Lock

import torch
from cachetools import LRUCache, cached

from ..errors import InputError
from ..text.vocabulary import Token
from .gradients import loss_at, tracking
from .model import Model
from .rounded_models import MOST_WEIGHTS, count_weights
from .switches import Switch, edits_for
from .trace import Recorder


@dataclass(frozen=True)
class Descent:
    """One step on the loss of one token."""

    given: tuple[Token, ...]
    written: tuple[Token, ...]
    off: tuple[Switch, ...]
    step: int
    rate: float


@tracking()
def descend(model: Model, descent: Descent) -> None:
    """weight ← weight − rate · ∂ loss / ∂ weight"""
    given, written = descent.given, descent.written
    probe = Recorder(edits_for(descent.off, model.config))
    lengths = model.run_network([given], [written], probe)
    loss_at(model.trace_of(probe.row(0), given, written, lengths), descent.step).backward()
    with torch.no_grad():
        for weight in model.network.parameters():
            if weight.grad is not None:
                weight.sub_(descent.rate * weight.grad)


@cached(LRUCache(2 * MOST_WEIGHTS, count_weights), lock=Lock())
@tracking()
def stepped_model(model: Model, descent: Descent) -> Model:
    if (count := count_weights(model)) > MOST_WEIGHTS:
        raise InputError.of(
            "runner.too_large_to_step", count=f"{count:,}", most=f"{MOST_WEIGHTS:,}"
        )
    twin = copy(model)
    twin.network = deepcopy(model.network).float().requires_grad_()
    descend(twin, descent)
    twin.network.zero_grad()
    return twin
