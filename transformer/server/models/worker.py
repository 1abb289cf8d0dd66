"""The process that runs models: requests in, results out. It ends when its input closes.

The server starts two. One is given the names of the shipped models, and opens them at once. The
other is given none and runs all the rest, so that a large model never holds up a class.
"""

import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

import torch

from ...families.lookups import shorten_lookups
from ...runs.batching.batcher import Batcher
from ...runs.batching.pass_queue import Outcome
from ...runs.model import Model
from ...runs.request import Abandoned, Request
from ...system import machine
from ...system.allocator import keep_freed_memory
from ...text.vocabulary import Token
from .open_models import open_model

# When requests keep coming, new ones are taken only this often, in seconds. They then share their
# steps and their recorded pass, which costs each a third of what running it alone does.
_GATHERING = 0.16
Answer = Outcome | tuple[Request, Sequence[Token]]  # or what has been written for it so far


def _read(stream: BinaryIO, requests: SimpleQueue[list[Request | Abandoned]]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(stream))
    os._exit(0)


def _write(stream: BinaryIO, outcomes: SimpleQueue[Answer]) -> None:
    with suppress(OSError):
        while True:
            pickle.dump(outcomes.get(), stream, pickle.HIGHEST_PROTOCOL)
            stream.flush()
    os._exit(0)


def _tune(model: Model) -> None:
    """For a small model at a few rows a step. Its numbers and its code stay the same."""
    for weights in model.network.parameters():
        if weights.dim() == 2:  # stored column by column, it multiplies a few rows faster
            weights.data = weights.data.T.contiguous().T
    shorten_lookups(model.network)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle
    is_large = not sys.argv[1:]
    keep_freed_memory(*((100, 8) if is_large else (200, 32)))
    requests: SimpleQueue[list[Request | Abandoned]] = SimpleQueue()
    outcomes: SimpleQueue[Answer] = SimpleQueue()
    # On Windows, waiting on standard input itself stalls imports.
    stdin, stdout, sys.stdout = os.fdopen(os.dup(0), "rb"), sys.stdout.buffer, sys.stderr
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    Thread(target=_read, args=[stdin, requests], daemon=True).start()
    Thread(target=_write, args=[stdout, outcomes], daemon=True).start()
    for name in sys.argv[1:]:
        _tune(open_model(name))
    if is_large:  # only large matrices gain from more cores
        torch.set_num_threads(min(4, os.cpu_count() or 1))
        machine.lower_priority(machine.BELOW_NORMAL)
    gc.freeze()
    batcher, next_intake = Batcher(open_model), 0.0
    while True:
        if not batcher.busy and not requests.empty():  # a request to an idle worker never waits
            time.sleep(max(0, next_intake - time.monotonic()))
        if not batcher.busy or time.monotonic() >= next_intake:
            while not batcher.busy or not requests.empty():
                for request in requests.get():
                    if isinstance(request, Abandoned):
                        batcher.abandon(request.request)
                    else:
                        batcher.add(request)
            next_intake = time.monotonic() + (0 if is_large else _GATHERING)
        # A large decoder's picture needs one pass, so it goes before the dozen that write words.
        for outcome in batcher.advance(records_first=is_large):
            outcomes.put(outcome)
            del outcome  # or a trace would stay in memory until the next one comes
        for so_far in batcher.written_so_far():
            outcomes.put(so_far)


if __name__ == "__main__":
    main()
