"""Running out of memory in training, as a message that names the sizes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import psutil

from ..errors import InputError
from ..system import machine

if TYPE_CHECKING:
    from ..training.settings import Settings

_SIZES = ("d_model", "d_ff", "encoder_layers", "decoder_layers", "vocab_size")


@contextmanager
def within_memory(settings: "Settings", device: str) -> Iterator[None]:
    try:
        with _failing_allocations(device == "cpu"):
            yield
    except (MemoryError, RuntimeError) as error:
        if not machine.is_out_of_memory(error):
            raise
        batch = "batch_pairs" if settings.batch_pairs else "batch_tokens"
        sizes = [f"{name}={getattr(settings, name)}" for name in (batch, *_SIZES)]
        raise InputError.of("cli.no_memory", device=device, sizes=sizes, batch=batch) from None


@contextmanager
def _failing_allocations(wanted: bool) -> Iterator[None]:
    """Linux grants more memory than it has, then kills the process. A limit makes it refuse."""
    if sys.platform != "linux" or not wanted:
        yield
        return
    own = psutil.Process()
    used, (soft, hard) = own.memory_info(), own.rlimit(psutil.RLIMIT_DATA)
    free = min(psutil.virtual_memory().available, machine.memory() - used.rss)
    limit = used.data + free + psutil.swap_memory().free
    own.rlimit(psutil.RLIMIT_DATA, (limit if soft < 0 else min(limit, soft), hard))
    try:
        yield
    finally:
        own.rlimit(psutil.RLIMIT_DATA, (soft, hard))
