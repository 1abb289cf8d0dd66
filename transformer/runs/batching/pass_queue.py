"""Requests whose words are known, waiting for their recorded pass."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from ...errors import InputError
from ..model import Model
from ..request import Request, Result
from .batch import Decoded
from .batch_size import most_positions
from .recorded_pass import from_decoding, no_trace, record, study

Outcome = tuple[Request, Result | InputError]


class PassQueue:
    def __init__(self, model_for: Callable[[Request], Model]) -> None:
        self._model_for = model_for
        self._waiting: dict[Request, Decoded] = {}
        self._studies: deque[Request] = deque()
        self._next_study_at = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._studies)

    def add(self, request: Request, decoded: Decoded) -> None:
        if request.study:
            self._studies.append(request)
        else:
            self._waiting[request] = decoded

    def drop(self, request: Request) -> None:
        self._waiting.pop(request, None)
        if request in self._studies:
            self._studies.remove(request)

    def record(self) -> Iterator[Outcome]:
        """All that are waiting, in as few passes as they fit in."""
        for request in [request for request in self._waiting if request.words_only]:
            yield request, Result(no_trace(request, self._waiting.pop(request).tokens), 2000)
        for request in [request for request in self._waiting if request.confidence_only]:
            with suppress(Exception):  # recording it will fail too, and say why
                known = from_decoding(self._model_for(request), request, self._waiting[request])
                if known:
                    del self._waiting[request]
                    yield request, known
        while self._waiting:
            together = self._next()
            try:
                yield from record(self._model_for(next(iter(together))), together).items()
            except Exception as error:
                yield from failed(together, error)

    def study(self, others_wait: bool) -> Iterator[Outcome]:
        """One study. While `others_wait`, studies get at most half of the time."""
        began = time.monotonic()
        if not self._studies or (others_wait and began < self._next_study_at):
            return
        request = self._studies.popleft()
        try:
            yield request, study(self._model_for(request), request)
        except Exception as error:
            yield from failed([request], error)
        ended = time.monotonic()
        self._next_study_at = ended + (ended - began)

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
