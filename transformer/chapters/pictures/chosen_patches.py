"""Patches as an address gives them: by name, or as 1-14,20. They count from 1, row by row."""

import random
from collections.abc import Collection

from ...model.parts.patches import PictureConfig

NAMED = ("middle", "border", "half", "none")


def read_patches(text: str, config: PictureConfig, seed: int) -> set[int]:
    """Raises ValueError unless the image has them all."""
    if text in NAMED:
        return _named(config, seed)[text]
    count, found = config.patches, set[int]()
    for entry in text.split(",", count):
        first, _, last = entry.partition("-")
        if not 1 <= int(first) <= int(last or first) <= count:
            raise ValueError(entry)
        found.update(range(int(first), int(last or first) + 1))
    return found


def spelled(patches: Collection[int]) -> str:
    firsts = sorted(patch for patch in patches if patch - 1 not in patches)
    lasts = sorted(patch for patch in patches if patch + 1 not in patches)
    runs = (f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
    return ",".join(runs) or "none"


def _named(config: PictureConfig, seed: int) -> dict[str, set[int]]:
    """The border is a seventh of the image wide, which leaves about half for the middle."""
    every, columns = range(1, config.patches + 1), config.grid[1]
    down, across = (range(max(1, n // 7), n - max(1, n // 7)) for n in config.grid)
    middle = {1 + row * columns + column for row in down for column in across}
    half = {*random.Random(seed).sample(every, len(every) // 2)}
    return {"middle": middle, "border": {*every} - middle, "half": half, "none": set()}


def shuffled(count: int, percent: int, seed: int) -> tuple[int, ...]:
    """For each place, the patch that comes to lie there, from 0.

    The chosen ones stand in a ring, and each takes the next one's place, so every one moves.
    """
    ring = random.Random(seed).sample(range(count), round(count * percent / 100))
    moves = dict(zip(ring, ring[1:] + ring[:1], strict=True))
    return tuple(moves.get(place, place) for place in range(count))
