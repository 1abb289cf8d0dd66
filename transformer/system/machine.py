"""This machine's memory, and a process's share of its processor."""

import re
import sys
from contextlib import suppress
from pathlib import Path

import psutil

BELOW_NORMAL: int = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)
IDLE: int = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)
# Only CUDA has an exception class for it. The CPU and MPS raise a plain RuntimeError.
_NO_MEMORY = re.compile("out of memory|not enough memory|can't allocate memory|bad_alloc")


def memory() -> int:
    """In bytes. In a container, its own limit."""
    total: int = psutil.virtual_memory().total
    for file in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            total = min(total, int(Path("/sys/fs/cgroup", file).read_text()))
    return total


def is_out_of_memory(error: Exception) -> bool:
    is_torchs = isinstance(error, RuntimeError) and _NO_MEMORY.search(str(error))
    return isinstance(error, MemoryError) or bool(is_torchs)


def lower_priority(level: int) -> None:
    """A process that was started lower stays there, as does one that may not change."""
    with suppress(psutil.AccessDenied):
        own = psutil.Process()
        own.nice(level if sys.platform == "win32" else max(level, own.nice()))
