"""A trace's tensors in a form that is quick to hand to another process."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..model import Lengths
from ..unpadded import sides_of

Array = NDArray[Any]
Layout = dict[str, tuple[int, int, int, tuple[int, ...]]]  # each name's array, start, end and shape
# A tensor with this many numbers a row is sent as it is: packing it would only copy it again.
_LARGE = 10_000


class Packed(Mapping[str, Tensor]):
    """One row of a batch. A tensor is cut to the row's own `lengths` when it is asked for."""

    def __init__(self, arrays: list[Array], layout: Layout, lengths: Lengths) -> None:
        self.arrays, self.layout, self.lengths = arrays, layout, lengths

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in self.arrays)

    def __getitem__(self, name: str) -> Tensor:
        index, start, end, shape = self.layout[name]
        if len(shape) == 1:  # of a whole text, such as a classifier's logits
            return torch.from_numpy(self.arrays[index][start:end])
        rows, columns = sides_of(name, *self.lengths)
        numbers = self.arrays[index][start:end].reshape(shape)[..., :rows, :columns]
        return torch.from_numpy(numbers != 0 if name.endswith(".mask") else numbers)

    def __contains__(self, name: object) -> bool:
        return name in self.layout

    def __iter__(self) -> Iterator[str]:
        return iter(self.layout)

    def __len__(self) -> int:
        return len(self.layout)


def pack(tensors: Mapping[str, Tensor], lengths: Sequence[Lengths]) -> list[Packed]:
    """The batch's first rows, one for each of `lengths`. A tensor with two names is stored once.

    All small tensors share the first array. A large matrix, such as the logits, drops its padding.
    """
    small, large, places, layout, end = [], list[list[Array]](), {}, {}, 0
    for name, tensor in tensors.items() if lengths else ():
        if id(tensor) not in places:
            array = tensor.numpy()[: len(lengths)]
            count, shape = array.size // len(array), array.shape[1:]
            if count >= _LARGE and array.flags.c_contiguous:
                rows = list(array)
                if len(shape) == 2:
                    kept = (sides_of(name, *own)[0] for own in lengths)
                    rows = [row[:length] for row, length in zip(rows, kept, strict=True)]
                    shape = (-1, shape[1])
                large.append([row.reshape(-1) for row in rows])
                places[id(tensor)] = len(large), 0, count, shape
            else:
                small.append((array, end, end + count))
                places[id(tensor)], end = (0, end, end + count, shape), end + count
        layout[name] = places[id(tensor)]
    numbers = np.empty((len(lengths), end), np.float32)
    for array, start, end in small:
        numbers[:, start:end].reshape(array.shape, copy=False)[...] = array
    return [
        Packed([numbers[row], *(rows[row] for rows in large)], layout, own)
        for row, own in enumerate(lengths)
    ]
