"""Copies of models with their weights rounded, of which the newest few are kept."""

from copy import copy
from threading import Lock

from cachetools import LRUCache, cached

from ..errors import InputError
from ..model.parts.rounding import Rounding, round_network
from .model import Model

BITS = (8, 4, 3, 2)
GROUPS = {"tensor": 0, "group": 64}
MOST_WEIGHTS = 8_200_000  # one screen shows four copies, and those of both translators must fit


def count_weights(model: Model) -> int:
    return sum(weights.numel() for weights in model.network.parameters())


_ROOM = 4 * MOST_WEIGHTS
_least_room = 0  # that one copy counts as taking


def keep_at_most(copies: int) -> None:
    """For a host that is short of memory. Others keep as many copies as there is room for."""
    global _least_room
    _least_room = _ROOM // copies


@cached(LRUCache(_ROOM, lambda twin: max(count_weights(twin), _least_room)), lock=Lock())
def rounded_model(model: Model, rounding: Rounding) -> Model:
    if (count := count_weights(model)) > MOST_WEIGHTS:
        raise InputError.of("bits.too_large", count=f"{count:,}", most=f"{MOST_WEIGHTS:,}")
    twin = copy(model)
    twin.network = round_network(model.network, rounding)
    return twin
