"""Runs whatever is waiting in batches: first the decoding, then one recorded pass.

Most of a decoding step's cost is the same for one row as for twenty, which is why requests share
it. Rounding depends on a batch's other rows, by about 1e-5, so a request may ask to run `alone`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

import torch
from cachetools import LRUCache

from ...errors import InputError
from ...text.vocabulary import Token
from ..model import MAX_TOKENS, Model
from ..request import Request, Result
from ..rounded_models import rounded_model
from ..stepped_models import stepped_model
from .batch import Batch, Decoded
from .pass_queue import Outcome, PassQueue, failed

_MOST_ROWS = 96  # decoded together
# One round of decoding. Most sentences end within it, and a long one holds up nobody for longer.
_STEPS, _SECONDS = 16, 0.1


class Batcher:
    """`add` requests at any time, and call `advance` while it is `busy`."""

    def __init__(self, open_model: Callable[[str], Model]) -> None:
        self._open = open_model
        self._waiting: list[Request] = []
        self._readers: dict[Request, list[Request]] = {}  # who waits for each decoding
        self._batches: dict[Hashable, Batch] = {}  # by `_lane`
        self._passes = PassQueue(self._model)
        # Decodings are remembered: each is most of a run's cost, and takes only a few ids.
        self._remembered: LRUCache[Request, Decoded] = LRUCache(2048)
        # The most that has been written of each text, so that a longer request goes on from there.
        self._begun: LRUCache[Request, Sequence[int]] = LRUCache(256)

    @property
    def busy(self) -> bool:
        return bool(self._readers) or self._passes.busy

    def add(self, request: Request) -> None:
        if request.written is not None:
            self._passes.add(request, Decoded(request.written, []))
        elif decoded := self._remembered.get(to_decode := request.to_decode):
            self._passes.add(request, decoded)
        elif to_decode in self._readers:
            self._readers[to_decode].append(request)
        else:
            self._readers[to_decode] = [request]
            self._waiting.append(to_decode)

    def abandon(self, request: Request) -> None:
        """It gets no outcome, and its decoding stops unless another request waits for that too."""
        self._passes.drop(request)
        if request not in (readers := self._readers.get(decoding := request.to_decode, [])):
            return
        readers.remove(request)
        if readers:
            return
        del self._readers[decoding]
        if decoding in self._waiting:
            return self._waiting.remove(decoding)
        batch = self._batches[lane := _lane(decoding)]
        batch.drop(decoding)
        if not batch.searches:
            del self._batches[lane]

    def written_so_far(self) -> Iterator[tuple[Request, Sequence[Token]]]:
        """For each request that is being decoded, and that wants the words alone."""
        for batch in self._batches.values():
            for decoding, search in batch.searches.items():
                if decoding.decoding.can_go_on:
                    for request in self._readers[decoding]:
                        if request.words_only:
                            yield request, batch.model.tokens_after(request.given, search.best())

    def results(self, requests: Sequence[Request]) -> list[Result]:
        """All of these, now and in this thread."""
        for request in requests:
            self.add(request)
        outcomes: dict[Request, Result | InputError] = {}
        while self.busy:
            outcomes.update(self.advance())
        return [_raise_if_refused(outcomes[request]) for request in requests]

    @torch.inference_mode()
    def advance(self, records_first: bool = False) -> Iterator[Outcome]:
        """A round of decoding, the passes that are then due, and one study.

        With `records_first`, requests whose words are known do not wait for that round.
        A failure ends only the requests that it touched.
        """
        if records_first:
            yield from self._passes.record()
        lanes = dict.fromkeys([*self._batches, *map(_lane, self._waiting)])
        for lane in lanes:
            yield from self._admit(lane)
            yield from self._decode(lane, _SECONDS / len(lanes))
        yield from self._passes.record()
        yield from self._passes.study(others_wait=bool(self._readers))

    @torch.inference_mode(False)  # weights that are loaded in that mode can pass no gradient
    def _model(self, request: Request) -> Model:
        model = self._open(request.model)
        if request.descent:
            return stepped_model(model, request.descent)
        return rounded_model(model, request.rounding) if request.rounding else model

    def _admit(self, lane: Hashable) -> Iterator[Outcome]:
        """Only a batch with a cache can be joined. For any other, requests wait until it ends."""
        running = self._batches.get(lane)
        if running and not running.is_cached:
            return
        requests, rows = [], running.rows if running else 0
        for request in self._waiting:
            if (
                _lane(request) == lane
                and (rows := rows + max(1, request.decoding.beam)) <= _MOST_ROWS
            ):
                requests.append(request)
        for group, begun in self._groups(requests):
            if (running := self._batches.get(lane)) and not running.is_cached:
                return
            self._waiting = [request for request in self._waiting if request not in group]
            try:
                batch = Batch(self._model(group[0]), group, begun)
            except Exception as error:
                yield from self._failed_decoding(group, error)
                continue
            self._collect(batch)
            if batch.searches and running:
                running.join(batch)
            elif batch.searches:
                self._batches[lane] = batch

    def _groups(self, requests: list[Request]) -> list[tuple[list[Request], Sequence[int]]]:
        """Those that take their first step together. Padding to a long text would cost too much."""
        begun = {r: self._begun.get(r.at_any_length, ()) for r in requests if r.decoding.can_go_on}
        single = [r for r in requests if begun.get(r) or len(r.given) > MAX_TOKENS]
        others = [request for request in requests if request not in single]
        return [(others, ())] * bool(others) + [([r], begun.get(r, ())) for r in single]

    def _decode(self, lane: Hashable, seconds: float) -> Iterator[Outcome]:
        if not (batch := self._batches.pop(lane, None)):
            return
        try:
            batch.advance(_STEPS, seconds)
        except Exception as error:
            yield from self._failed_decoding(batch.searches, error)
            return
        self._collect(batch)
        if batch.searches:
            self._batches[lane] = batch

    def _collect(self, batch: Batch) -> None:
        for request, search in batch.searches.items():
            if request.decoding.can_go_on:
                known = self._begun.get(text := request.at_any_length, ())
                self._begun[text] = max(known, tuple(search.best()), key=len)
        finished = batch.take_finished()
        self._remembered.update(finished)
        for decoding, decoded in finished.items():
            for request in self._readers.pop(decoding):
                self._passes.add(request, decoded)

    def _failed_decoding(self, decodings: Iterable[Request], error: Exception) -> list[Outcome]:
        return failed([r for request in decodings for r in self._readers.pop(request)], error)


def _lane(request: Request) -> Hashable:
    """Requests of one lane can be decoded in one batch.

    Nobody can join a batch that has no cache, so a text that may be long does not occupy one.
    """
    if not request.shares_a_batch or (request.decoding.most and not request.keeps_the_cache):
        return request
    return request.weights, request.keeps_the_cache


def _raise_if_refused(outcome: Result | InputError) -> Result:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
