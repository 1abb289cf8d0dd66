"""The server's side of running requests: results are remembered, and the rest go to a worker."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Lock, RLock, Thread

from cachetools import LRUCache

from ...errors import InputError
from ...families.names import shipped_names
from ...runs.request import Abandoned, Request, Result
from ...system.child_process import ChildProcess
from ...text.vocabulary import Token
from . import worker_process

_REMEMBERED_BYTES = 40_000_000


@dataclass
class _Pending:
    future: Future[Result] = field(default_factory=Future)
    tries: int = 1
    waiters: int = 0


class _Outbox:
    """What one worker is to be told, in order, since a request may be abandoned and made anew."""

    def __init__(self, child: ChildProcess) -> None:
        self.orders: deque[Request | Abandoned] = deque()
        self._stream, self._sending = child.process.stdin, Lock()

    def send(self) -> None:
        assert self._stream
        with self._sending, suppress(OSError, ValueError):  # it has died, which its listener sees
            if orders := [self.orders.popleft() for _ in range(len(self.orders))]:
                self._stream.write(pickle.dumps(orders))
                self._stream.flush()


class ModelWorkers:
    """One process for the shipped models, and one for all others, so that those hold up nobody.

    Each starts on its first request. One that dies is replaced, and its requests are sent again.
    """

    def __init__(self) -> None:
        self.processes: dict[bool, ChildProcess] = {}  # by whether its models are shipped
        self._outboxes: dict[bool, _Outbox] = {}
        self._lock = RLock()
        self._pending: dict[Request, _Pending] = {}
        self._results: LRUCache[Request, Result] = LRUCache(_REMEMBERED_BYTES, lambda r: r.size)
        self._written: LRUCache[Request, Sequence[Token]] = LRUCache(128)  # by `at_any_length`

    def submit(self, requests: Sequence[Request]) -> list[Future[Result]]:
        """Those who ask for the same run at the same time share it."""
        futures: list[Future[Result]] = []
        new = []
        with self._lock:
            for request in requests:
                if result := self._results.get(request):
                    self._note(request, result.trace.written)
                    futures.append(Future())
                    futures[-1].set_result(result)
                    continue
                if request not in self._pending:
                    self._pending[request] = _Pending()
                    new.append(request)
                self._pending[request].waiters += 1
                futures.append(self._pending[request].future)
            outboxes = self._assign(new)
        _send(outboxes)
        return futures

    @contextmanager
    def waiting_for(self, requests: Sequence[Request]) -> Iterator[list[Future[Result]]]:
        """As `submit`. After the block, a run that nobody else waits for is abandoned."""
        futures = self.submit(requests)
        try:
            yield futures
        finally:
            outboxes = set()
            with self._lock:
                for request, future in zip(requests, futures, strict=True):
                    if future.done() or _is_shipped(request):  # those end in a moment anyway
                        continue
                    (pending := self._pending[request]).waiters -= 1
                    if not pending.waiters:
                        del self._pending[request]
                        outboxes.add(outbox := self._outboxes[False])
                        outbox.orders.append(Abandoned(request))
            _send(outboxes)

    def written(self, request: Request) -> Sequence[Token]:
        """The most that has come of this text, whoever asked for it, and at whatever length."""
        with self._lock:
            return self._written.get(request.at_any_length, ())

    def forget(self, is_unwanted: Callable[[Request], bool]) -> None:
        """Drop some of the remembered results, and with them their requests."""
        with self._lock:
            for request in [*filter(is_unwanted, self._results)]:
                del self._results[request]

    def close(self) -> None:
        with self._lock:
            for request in list(self._pending):
                self._finish(request, InputError.of("runner.worker_died"))
            while self.processes:
                self.processes.popitem()[1].process.kill()

    def _assign(self, requests: list[Request]) -> set[_Outbox]:
        outboxes = set()
        for request in requests:
            try:
                if (shipped := _is_shipped(request)) not in self.processes:
                    self._start(shipped)
            except OSError as error:
                self._finish(request, InputError.of("runner.failed", cause=str(error)))
            else:
                outboxes.add(outbox := self._outboxes[shipped])
                outbox.orders.append(request)
        return outboxes

    def _start(self, shipped: bool) -> None:
        self.processes[shipped] = child = worker_process.start(shipped)
        self._outboxes[shipped] = _Outbox(child)
        Thread(target=self._listen, args=[shipped, child], daemon=True).start()

    def _listen(self, shipped: bool, child: ChildProcess) -> None:
        assert child.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:  # the pipe is private to our own process: no file is ever unpickled
                self._hear(*pickle.load(child.process.stdout))
        with self._lock:
            self.processes.pop(shipped, None)
            lost = {r: one for r, one in self._pending.items() if _is_shipped(r) == shipped}
            for request, pending in lost.items():
                pending.tries += 1
                if pending.tries > 2:
                    self._finish(request, InputError.of("runner.worker_died"))
            outboxes = self._assign([request for request in lost if request in self._pending])
        child.close()
        _send(outboxes)

    def _hear(self, request: Request, answer: Result | InputError | Sequence[Token]) -> None:
        if not isinstance(answer, InputError):
            self._note(request, answer.trace.written if isinstance(answer, Result) else answer)
        if isinstance(answer, Result | InputError):
            self._finish(request, answer)

    def _note(self, request: Request, tokens: Sequence[Token]) -> None:
        if request.words_only and request.decoding.can_go_on:
            with self._lock:
                self._written[request.at_any_length] = max(self.written(request), tokens, key=len)

    def _finish(self, request: Request, outcome: Result | InputError) -> None:
        with self._lock:
            if isinstance(outcome, Result) and outcome.size <= _REMEMBERED_BYTES:
                self._results[request] = outcome  # even if it came too late for whoever asked
            if not (pending := self._pending.pop(request, None)):
                return
            if isinstance(outcome, InputError):
                return pending.future.set_exception(outcome)
            pending.future.set_result(outcome)


def _is_shipped(request: Request) -> bool:
    return request.model in shipped_names()


def _send(outboxes: set[_Outbox]) -> None:
    """Outside the lock, since a worker that is still starting reads nothing."""
    for outbox in outboxes:
        outbox.send()


WORKERS = ModelWorkers()
