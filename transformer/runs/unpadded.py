"""Where the padding lies in each point of a batch, and a row without it."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from torch import Tensor

Side = TypeVar("Side", int, range)
_BY_KEY = ("scores", "position_bias", "scaled", "mask", "weights")  # a column for each key


def sides_of(name: str, source: Side, target: Side) -> tuple[Side, Side | None]:
    """Which side's positions lie along a point's last two axes. Most have none along the last."""
    point = name.rpartition(".")[2]
    queries = source if name.startswith("encoder") or not target else target
    keys = source if ".cross." in name else queries
    rows = keys if point in ("k", "v", "k_normed", "k_rotated") else queries
    return rows, keys if point in _BY_KEY else None


class Unpadded(Mapping[str, Tensor]):
    """One row of a padded batch. A tensor is cut to the row's own lengths when it is asked for."""

    def __init__(self, row: Mapping[str, Tensor], source: int, target: int) -> None:
        self._row, self._lengths = row, (source, target)

    def __getitem__(self, name: str) -> Tensor:
        tensor, (rows, columns) = self._row[name], sides_of(name, *self._lengths)
        return tensor[..., :rows, :columns] if tensor.dim() > 1 else tensor  # as `pooled` is

    def __iter__(self) -> Iterator[str]:
        return iter(self._row)

    def __len__(self) -> int:
        return len(self._row)
