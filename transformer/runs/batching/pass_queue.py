"""Requests whose words are known, waiting for their recorded pass."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from threading import Condition

import torch

from ...errors import InputError
from ..model import Model
from ..request import Request, Result
from .batch import Decoded
from .batch_size import most_positions
from .recorded_pass import no_trace, record, study

Outcome = tuple[Request, Result | InputError]


class PassQueue:
    """Any thread may `add`, while one calls `advance`."""

    def __init__(self, model_for: Callable[[Request], Model]) -> None:
        self._model_for = model_for
        self._arrivals: SimpleQueue[dict[Request, Decoded]] = SimpleQueue()
        self._waiting: dict[Request, Decoded] = {}
        self._studies: deque[Request] = deque()
        self._passes: set[Request] = set()  # that were added, and are not yet recorded
        self._changed = Condition()

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._studies) or not self._arrivals.empty()

    def add(self, decodings: dict[Request, Decoded]) -> None:
        if decodings:
            with self._changed:
                self._passes |= {r for r in decodings if not (r.study or r.words_only)}
            self._arrivals.put(decodings)

    def wait_for_passes(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._passes, seconds)

    @torch.inference_mode()
    def advance(self) -> Iterator[Outcome]:
        """All that have come, and then one study. With none, it waits for one."""
        is_idle = not (self._waiting or self._studies)
        while is_idle or not self._arrivals.empty():
            is_idle = False
            for request, decoded in self._arrivals.get().items():
                if request.study:
                    self._studies.append(request)
                elif request.words_only:
                    yield request, Result(no_trace(request, decoded.tokens), 2000)
                else:
                    self._waiting[request] = decoded
        while self._waiting:
            together = self._next()
            try:
                yield from record(self._model_for(next(iter(together))), together).items()
            except Exception as error:
                yield from failed(together, error)
            with self._changed:
                self._passes -= together.keys()
                self._changed.notify_all()
        if self._studies:
            request = self._studies.popleft()
            try:
                yield request, study(self._model_for(request), request)
            except Exception as error:
                yield from failed([request], error)

    def _next(self) -> dict[Request, Decoded]:
        """The shortest, and as many of the next shortest as fit."""
        sizes = {r: max(len(r.given), len(one.tokens)) for r, one in self._waiting.items()}
        first, *others = sorted(sizes, key=sizes.__getitem__)
        requests, most = [first], 0
        with suppress(Exception):  # recording it will fail too, and say why
            most = most_positions(self._model_for(first).config)
        for other in others:
            if _can_share(first, other) and sizes[other] * (len(requests) + 1) <= most:
                requests.append(other)
        return {request: self._waiting.pop(request) for request in requests}


def _can_share(one: Request, other: Request) -> bool:
    return one.weights == other.weights and one.shares_a_batch and other.shares_a_batch


def failed(requests: Iterable[Request], error: Exception) -> list[Outcome]:
    if not isinstance(error, InputError):
        error = InputError.of("runner.failed", cause=repr(error)[:200])
    return [(request, error) for request in requests]
