"""A model whose two slow parts need no Python, so that they can use another core.

Decoding goes to a helper process. The recorded pass is the network's own, replayed by TorchScript.
Under edits, or if either fails, it runs as any other model does.
"""

import json
import os
import subprocess
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from itertools import zip_longest
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor

from ..model import decoding
from ..runner import Model
from ..text.vocabulary import Token
from ..trace import Edits, Recorder

# Seconds between batches. A typist seldom waits for it, and a class shares each batch's cost.
_APART = 0.18


class Helper:
    """greedy.py, running. It ends when its input closes, so it cannot outlive the server."""

    def __init__(self) -> None:
        threads = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
        self.process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("greedy.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(threads, "1"),
        )
        self._asking = Lock()

    def ask(self, order: dict[str, Any], weights: bytes = b"") -> Any:
        """None if the helper has died."""
        assert self.process.stdin and self.process.stdout
        with self._asking, suppress(OSError, ValueError):
            self.process.stdin.write(json.dumps(order).encode() + b"\n" + weights)
            self.process.stdin.flush()
            return json.loads(self.process.stdout.readline())
        return None

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass


class QuickModel(Model):
    def __init__(
        self, model: Model, helper: Helper, aside: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """`aside` is entered while the work is elsewhere. `model` is the paper's own design."""
        super().__init__(model.network, model.vocabulary, model.card)
        self._helper, self._aside = helper, aside
        self._waiting: deque[tuple[Sequence[Token], Future[list[int] | None]]] = deque()
        self._sending, self._sent = Lock(), 0.0
        positions = self.network.positions(torch.arange(self.limit + 1))
        weights = save(self.network.state_dict() | {"positions": positions})
        helper.ask({"model": id(self), "heads": self.config.heads, "bytes": len(weights)}, weights)
        self._names, self._replay = _traced(model)

    def write(
        self,
        source: Sequence[Token],
        edits: Edits | None = None,
        choose: Callable[[Tensor], Tensor] = decoding.most_likely,
    ) -> list[Token]:
        if not edits and choose is decoding.most_likely:
            with self._aside():
                ids = self._decode(source)
            if ids:
                return self.vocabulary.tokens(ids)
        return super().write(source, edits, choose)

    def _decode(self, source: Sequence[Token]) -> list[int] | None:
        """All who arrive before the helper's next batch go in it together."""
        mine: Future[list[int] | None] = Future()
        self._waiting.append((source, mine))
        with self._sending:
            if not mine.done():
                time.sleep(max(0, self._sent + _APART - time.monotonic()))
                self._sent = time.monotonic()
                batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
                sources = [[token.id for token in row] for row, _ in batch]
                limit = max(self.room(row) for row, _ in batch)
                answers = self._helper.ask({"model": id(self), "sources": sources, "limit": limit})
                for (row, future), ids in zip_longest(batch, answers or ()):
                    future.set_result(ids and ids[: self.room(row)])
        return mine.result()

    def forward(self, source: Tensor, fed: Tensor, edits: Edits | None) -> Recorder:
        if edits or not self._replay:
            return super().forward(source, fed, edits)
        with self._aside(), torch.jit.optimized_execution(False):  # type: ignore[attr-defined]
            tensors = self._replay(source, fed)
        return Recorder({}, dict(zip(self._names, tensors, strict=True)))


def _traced(model: Model) -> tuple[list[str], Any]:
    names: list[str] = []

    def every_tensor(source: Tensor, fed: Tensor) -> tuple[Tensor, ...]:
        tensors = model.forward(source, fed, None).tensors
        names[:] = tensors
        return tuple(tensors.values())

    model.network.requires_grad_(False)
    example = torch.full((2, 3), 3), torch.full((2, 4), 3)
    with warnings.catch_warnings(action="ignore"):  # that √d_k is taken for a constant, as it is
        trace = getattr(torch.jit, "trace", None)  # a later torch may drop it
        return names, trace and trace(every_tensor, example, check_trace=False)
