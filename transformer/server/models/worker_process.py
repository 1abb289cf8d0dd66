"""Starting a model worker. This imports no torch, so that a worker can import its own copy on a
second core while the server is still importing one."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...families.names import shipped_names
from ...system.allocator import FOR_LARGE_TENSORS
from ...system.child_process import ChildProcess

_started_early: list[ChildProcess] = []


def start(for_shipped: bool) -> ChildProcess:
    """The worker for the shipped models opens them all at once."""
    if for_shipped and _started_early:
        return _started_early.pop()
    if for_shipped:
        return ChildProcess("-m", f"{__package__}.worker", *shipped_names())
    return ChildProcess("-m", f"{__package__}.worker", variables=FOR_LARGE_TENSORS)


@contextmanager
def started_early() -> Iterator[None]:
    _started_early.append(start(for_shipped=True))
    try:
        yield
    finally:
        while _started_early:  # the server was refused before it took the worker
            _started_early.pop().close()
