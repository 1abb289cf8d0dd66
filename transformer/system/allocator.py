"""Settings of glibc's allocator. On other systems they do nothing."""

import ctypes
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # as in malloc.h


# For a process that runs long texts, and must be given this as it starts. The small blocks that
# glibc sets aside for reuse would keep large free ones from joining, which cost BERT 300 MB.
FOR_LARGE_TENSORS = {
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0:glibc.malloc.hugetlb=1"
}


def keep_freed_memory(megabytes: int = 64, largest: int = 32) -> None:
    """Getting a trace's megabytes from the system each time costs more than computing them.

    All threads also share one heap, or each would keep that much. A block of over `largest`
    megabytes goes straight back.
    """
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_MMAP_THRESHOLD, largest * 1_000_000)
        libc.mallopt(_TRIM_THRESHOLD, megabytes * 1_000_000)
        libc.mallopt(_ARENA_MAX, 1)


def return_freed_memory() -> None:
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
