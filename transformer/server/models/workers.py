"""The server's side of running requests: results are remembered, and the rest go to a worker."""

import pickle
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from threading import RLock, Thread

from cachetools import LRUCache

from ...errors import InputError
from ...families.names import shipped_names
from ...runs.request import Request, Result
from ...system.child_process import ChildProcess
from . import worker_process

_REMEMBERED_BYTES = 40_000_000


@dataclass
class _Pending:
    future: Future[Result] = field(default_factory=Future)
    tries: int = 1


class ModelWorkers:
    """One process for the shipped models, and one for all others, so that those hold up nobody.

    Each starts on its first request. One that dies is replaced, and its requests are sent again.
    """

    def __init__(self) -> None:
        self.processes: dict[bool, ChildProcess] = {}  # by whether its models are shipped
        self._lock = RLock()
        self._pending: dict[Request, _Pending] = {}
        self._results: LRUCache[Request, Result] = LRUCache(_REMEMBERED_BYTES, lambda r: r.size)

    def submit(self, requests: Sequence[Request]) -> list[Future[Result]]:
        """Those who ask for the same run at the same time share it."""
        futures: list[Future[Result]] = []
        new = []
        with self._lock:
            for request in requests:
                if result := self._results.get(request):
                    futures.append(Future())
                    futures[-1].set_result(result)
                    continue
                if request not in self._pending:
                    self._pending[request] = _Pending()
                    new.append(request)
                futures.append(self._pending[request].future)
            deliveries = self._assign(new)
        _deliver(deliveries)
        return futures

    def close(self) -> None:
        with self._lock:
            for request in list(self._pending):
                self._finish(request, InputError.of("runner.worker_died"))
            while self.processes:
                self.processes.popitem()[1].process.kill()

    def _assign(self, requests: list[Request]) -> dict[ChildProcess, list[Request]]:
        deliveries: dict[ChildProcess, list[Request]] = {}
        for request in requests:
            try:
                child = self.processes.get(shipped := _is_shipped(request)) or self._start(shipped)
            except OSError as error:
                self._finish(request, InputError.of("runner.failed", cause=str(error)))
            else:
                deliveries.setdefault(child, []).append(request)
        return deliveries

    def _start(self, shipped: bool) -> ChildProcess:
        self.processes[shipped] = child = worker_process.start(shipped)
        Thread(target=self._listen, args=[shipped, child], daemon=True).start()
        return child

    def _listen(self, shipped: bool, child: ChildProcess) -> None:
        assert child.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:  # the pipe is private to our own process: no file is ever unpickled
                self._finish(*pickle.load(child.process.stdout))
        with self._lock:
            self.processes.pop(shipped, None)
            lost = {r: one for r, one in self._pending.items() if _is_shipped(r) == shipped}
            for request, pending in lost.items():
                pending.tries += 1
                if pending.tries > 2:
                    self._finish(request, InputError.of("runner.worker_died"))
            deliveries = self._assign([request for request in lost if request in self._pending])
        child.close()
        _deliver(deliveries)

    def _finish(self, request: Request, outcome: Result | InputError) -> None:
        with self._lock:
            if not (pending := self._pending.pop(request, None)):
                return
            if isinstance(outcome, InputError):
                return pending.future.set_exception(outcome)
            if outcome.size <= _REMEMBERED_BYTES:
                self._results[request] = outcome
            pending.future.set_result(outcome)


def _is_shipped(request: Request) -> bool:
    return request.model in shipped_names()


def _deliver(deliveries: dict[ChildProcess, list[Request]]) -> None:
    """Outside the lock, since a worker that is still starting reads nothing."""
    for child, requests in deliveries.items():
        assert child.process.stdin
        with suppress(OSError, ValueError):  # it has died, which its listener finds out
            child.process.stdin.write(pickle.dumps(requests))
            child.process.stdin.flush()


WORKERS = ModelWorkers()
