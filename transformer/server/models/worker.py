"""The process that runs models: requests in, results out. It ends when its input closes.

Its arguments are the models to open at once.
"""

import gc
import os
import pickle
import signal
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

import torch

from ...runs.batching.batcher import Batcher
from ...runs.batching.pass_queue import Outcome, PassQueue
from ...runs.model import Model
from ...runs.request import Request
from ...system import machine
from ...system.allocator import keep_freed_memory
from .open_models import open_model

_FEW = 2  # decodings. A pass beside them takes twice as long, which only a class makes up for.


def _read(stream: BinaryIO, requests: SimpleQueue[list[Request]]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(stream))
    os._exit(0)


def _write(stream: BinaryIO, outcomes: SimpleQueue[Outcome]) -> None:
    with suppress(OSError):
        while True:
            pickle.dump(outcomes.get(), stream, pickle.HIGHEST_PROTOCOL)
            stream.flush()
    os._exit(0)


def _record(passes: PassQueue, outcomes: SimpleQueue[Outcome]) -> None:
    """Beside the decoding: torch lets go of Python while it works, so a second core helps."""
    try:
        while True:
            for outcome in passes.advance():
                outcomes.put(outcome)
                del outcome  # or a trace would stay for as long as the next takes to come
    finally:
        os._exit(1)


def _transpose_storage(model: Model) -> None:
    """The same matrices, stored column by column: a product with a few rows is then faster."""
    for weights in model.network.parameters():
        if weights.dim() == 2:
            weights.data = weights.data.T.contiguous().T


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle
    is_large = not sys.argv[1:]
    keep_freed_memory(100 if is_large else 200)
    requests: SimpleQueue[list[Request]] = SimpleQueue()
    outcomes: SimpleQueue[Outcome] = SimpleQueue()
    # On Windows, waiting on standard input itself stalls imports.
    stdin, stdout, sys.stdout = os.fdopen(os.dup(0), "rb"), sys.stdout.buffer, sys.stderr
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    Thread(target=_read, args=[stdin, requests], daemon=True).start()
    Thread(target=_write, args=[stdout, outcomes], daemon=True).start()
    for name in sys.argv[1:]:
        _transpose_storage(open_model(name))
    if is_large:  # large models gain from more cores, shared between two threads
        torch.set_num_threads(min(4, (os.cpu_count() or 1) // 2 or 1))
        machine.lower_priority(machine.BELOW_NORMAL)
    gc.freeze()
    batcher = Batcher(open_model)
    Thread(target=_record, args=[batcher.passes, outcomes], daemon=True).start()
    while True:
        while not batcher.is_decoding or not requests.empty():
            for request in requests.get():
                batcher.add(request)
        if is_large and batcher.decodings <= _FEW:  # their pictures come before their words
            batcher.passes.wait_for_passes(1)
        for outcome in batcher.decode():
            outcomes.put(outcome)


if __name__ == "__main__":
    main()
