"""Rotary positions (Su et al., 2021)."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import torch
from torch import Tensor

from ..config import BASE, Config
from ..probe import Probe


def speeds(d_k: int, config: Config = BASE) -> Tensor:
    """Pair i turns by base^(−2i/d_k) a position. Llama 3 slows the slow pairs, to read further."""
    speed = 1 / config.rotary_base ** (torch.arange(0, d_k, 2) / d_k)
    slow, fast = 2 * math.pi / config.slow_wavelength, 2 * math.pi / config.fast_wavelength
    kept = ((speed - slow) / (fast - slow)).clamp(0, 1)
    return torch.lerp(speed / config.rotary_stretch, speed, kept)


def stretched(config: Config, factor: float, every_pair: bool) -> Config:
    """For a text `factor` times as long as those in training.

    Position interpolation (Chen et al., 2023) slows every pair. Llama 3 slows only those that made
    less than one turn within the trained length, and in part those that made less than four.
    """
    slow = 1 if every_pair else config.max_positions  # every wave is longer than one position
    return replace(config, rotary_stretch=factor, slow_wavelength=slow, fast_wavelength=slow / 4)


def rotate(x: Tensor, start: int | Tensor = 0, config: Config = BASE) -> Tensor:
    """Turn each pair (a, b) by θ = position · its speed: (a cos θ − b sin θ, b cos θ + a sin θ).

    A turned query and a turned key have a dot product that depends only on how far apart they are.
    `start` is the first position: one number, or one for each row of a batch.
    """
    length, d_k = x.shape[-2:]
    waves = _waves if x.requires_grad else _last_waves
    cos, sin = waves(start, length, d_k, config, x.device)  # of −θ for a, and of θ for b
    if config.rotary_halves:
        partner = x.roll(d_k // 2, -1)
    else:
        partner = x.unflatten(-1, (-1, 2)).flip(-1).flatten(-2)
    return x * cos.to(x) + partner * sin.to(x)


def rotary(
    turn: Callable[[Tensor, Tensor], Tensor], q: Tensor, k: Tensor, mask: Tensor, probe: Probe
) -> tuple[Tensor, Tensor]:
    """Only new keys come here, so each is turned once, and is cached as it was turned."""
    start = _first_position(mask, q.size(2))
    return probe("q_rotated", turn(q, start)), probe("k_rotated", turn(k, start))


@lru_cache(1)  # every layer of a pass has the very same mask, and so gets the very same answer
def _first_position(mask: Tensor, queries: int) -> Tensor:
    """A position does not count the padding on its left, which changes when rows join a batch."""
    padding = mask[:, :, -1:].int().argmax(-1)  # [batch, 1, 1]: the last query's first key
    return mask.size(-1) - queries - padding


def _waves(
    start: int | Tensor, length: int, d_k: int, config: Config, device: torch.device
) -> tuple[Tensor, Tensor]:
    positions = start + torch.arange(length, device=device)
    angle = positions[..., None] * _signed_speeds(d_k, config, device)
    return angle.cos(), angle.sin()


# What was worked out for inference cannot be part of a backward pass, so that does without this.
_last_waves = lru_cache(1)(_waves)


@lru_cache(16)
def _signed_speeds(d_k: int, config: Config, device: torch.device) -> Tensor:
    """[d_k]: each pair's speed, negative for the first of its two numbers."""
    speed = speeds(d_k, config)
    return torch.stack([-speed, speed], 0 if config.rotary_halves else 1).flatten().to(device)
