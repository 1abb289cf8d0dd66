"""Running a list of texts: reading each, and sharing batches among them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from io import IOBase
from itertools import groupby
from typing import Any, TypeGuard, TypeVar

from ..errors import InputError

Read = TypeVar("Read")


def is_many(given: object) -> TypeGuard[Iterable[Any]]:
    """A list, a tuple, a column of a table and the like. A whole table would yield its headings."""
    is_one = isinstance(given, str | bytes | bytearray | IOBase | Mapping)
    return isinstance(given, Iterable) and not is_one and getattr(given, "ndim", 1) == 1


def read_each(
    read: Callable[[Any, Any], Read], texts: Iterable[Any], targets: object
) -> list[Read]:
    """A refusal says which text it is about."""
    texts, readings = list(texts), []
    if not (targets is None or is_many(targets)):
        raise InputError.of("runner.targets_kind", kind=type(targets).__name__)
    listed = list(targets) if is_many(targets) else [None] * len(texts)
    if len(listed) != len(texts):
        raise InputError.of("runner.targets_count", texts=len(texts), targets=len(listed))
    for index, pair in enumerate(zip(texts, listed, strict=True)):
        try:
            readings.append(read(*pair))
        except InputError as error:
            place = {"number": index + 1, "count": len(texts), "index": index}
            raise InputError.of("runner.which_text", **place, cause=error) from None
    return readings


def batches(
    lengths: Sequence[tuple[int, ...]], rows: int, positions: int, pads: bool = True
) -> Iterator[list[int]]:
    """The indices of rows of like length: at most so many `rows`, and `positions` with padding.

    An edit must see a row just as its trace shows it, and so runs in a batch that `pads` none.
    """
    order = sorted(range(len(lengths)), key=lambda at: (sum(lengths[at]), lengths[at]))
    kind: Callable[[int], Hashable] = lambda at: None if pads else lengths[at]  # noqa: E731
    for _, alike in groupby(order, kind):
        batch: list[int] = []
        for at in alike:
            if batch and (len(batch) == rows or sum(lengths[at]) * (len(batch) + 1) > positions):
                yield batch
                batch = []
            batch.append(at)
        yield batch
