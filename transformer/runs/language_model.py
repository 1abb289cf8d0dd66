"""A decoder alone as a `Model`: the same calls and the same traces as a translator."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..messages import Message
from ..model import decoding
from ..model.attention import Cache
from ..model.decoding import Drafts
from ..model.parts.continuations import Continuations, possible
from ..model.probe import UNWATCHED, Probe
from ..text.vocabulary import Token
from .model import Lengths, Model, Reading, Rows, checked, ids_of
from .trace import Edits, Trace

LIKELIEST = Token(-2, "")  # as the last token written: whichever the recorded pass predicts


class LanguageModel(Model):
    """It writes a continuation. A run records the text itself, and `target` if there is one.

    Its vocabulary pads with `NO_TOKEN`, and has an `end`: the id that stops the writing, or None.
    """

    family, writes = "gpt2", "continuation"
    continuation: ClassVar[int] = 12  # tokens that it writes
    network: Any  # a `DecoderOnly`
    vocabulary: Any

    def traces(
        self, readings: Sequence[Reading], edits: Edits | None, max_new_tokens: int | None
    ) -> list[Trace]:
        """A trace ends with its text. Writing on costs far more, and waits until it is read."""
        if edits:
            return super().traces(readings, edits, max_new_tokens)
        sources = [source for source, _ in readings]
        traces = self.record_each(sources, [written or [LIKELIEST] for _, written in readings])
        free = [t for t, (_, written) in zip(traces, readings, strict=True) if written is None]
        for batch in self.decoded_together([trace.given for trace in free]):
            later = _WrittenLater(self, [free[at] for at in batch], max_new_tokens)
            for row, at in enumerate(batch):
                free[at].output = partial(later.output, row)
                free[at].hit_limit = partial(later.hit_limit, row)
        return traces

    @property
    def limit(self) -> int:
        return min(super().limit, self.config.max_positions)

    @property
    def ends(self) -> Collection[int]:
        return () if self.vocabulary.end is None else (self.vocabulary.end,)

    def read_both(self, text: str, target: str | None) -> tuple[list[Token], list[Token] | None]:
        source = self.read(text)
        if target is None:
            return source, None
        what = Message("runner.continuation")
        more = checked(target, self.vocabulary.target, what, self.limit)
        checked(text, lambda _: source + more, Message("runner.whole"), self.limit)
        return source, [*more, LIKELIEST]

    def tokens_after(self, source: Sequence[Token], ids: Sequence[int]) -> list[Token]:
        """A character may begin in the prompt's last bytes."""
        whole: list[Token] = self.vocabulary.tokens([*(token.id for token in source), *ids])
        return whole[len(source) :]

    def usual_length(self, source: Sequence[Token]) -> int:
        return self.continuation

    def room_to_write(self, source: Sequence[Token]) -> int:
        """The last token that it writes is never fed, and so needs no position."""
        return self.config.max_positions + 1 - len(source)

    def was_cut_short(self, ids: Sequence[int], max_new_tokens: int | None = None) -> bool:
        """Its usual few tokens are a sample, and lack nothing."""
        return not self.finished(ids) if max_new_tokens is None else ids[-1] not in self.ends

    def finished(self, ids: Sequence[int]) -> bool:
        return True  # it has no sentence to finish

    def writable(self, probabilities: Tensor) -> Tensor:
        return possible(probabilities)

    def drafts(self, sources: Rows, probe: Probe = UNWATCHED, use_cache: bool = True) -> Drafts:
        prompts = [[token.id for token in source] for source in sources]
        return Continuations(self.network, prompts, probe, use_cache)

    def to_record(self, decoded: Sequence[Token]) -> Sequence[Token]:
        return decoded[:1]

    def to_score(self, source: Sequence[Token], edits: Edits | None) -> list[Token]:
        return [LIKELIEST]

    def axes(self, given: Sequence[Token], written: Sequence[Token]) -> Rows:
        whole = [*given, *written]
        return [], whole[:-1], whole[1:]

    def _forward(self, encoded: Rows, decoded: Rows, probe: Probe) -> None:
        self.network.probabilities(self.network(ids_of(decoded).to(self.device), probe), probe)

    def trace_of(
        self,
        tensors: Mapping[str, Tensor],
        given: Sequence[Token],
        written: Sequence[Token],
        lengths: Lengths,
    ) -> Trace:
        if written[-1] != LIKELIEST:
            return super().trace_of(tensors, given, written, lengths)
        fed = [*given, *written[:-1]]
        last = self.tokens_after(fed, [int(tensors["probabilities"][len(fed) - 1].argmax())])
        trace = super().trace_of(tensors, given, [*written[:-1], *last], lengths)
        trace.output = self.vocabulary.text(written[:-1])
        return trace


class _WrittenLater:
    """The continuations of some traces, which are all written when one is first asked for.

    The traces have worked out the prompts' keys and values, so the cache begins with those.
    """

    def __init__(
        self, model: LanguageModel, traces: Sequence[Trace], max_new_tokens: int | None
    ) -> None:
        self._model, self._most = model, max_new_tokens
        self._sources, self._cache = [trace.given for trace in traces], _cache_of(model, traces)
        self._written: list[Sequence[int]] = []

    def output(self, row: int) -> str:
        tokens = self._model.tokens_after(self._sources[row], self._ids(row))
        text: str = self._model.vocabulary.text(tokens)
        return text

    def hit_limit(self, row: int) -> bool:
        return self._model.was_cut_short(self._ids(row), self._most)

    @torch.inference_mode()
    def _ids(self, row: int) -> Sequence[int]:
        if not self._written:
            drafts = self._model.drafts(self._sources)
            drafts.cache = dict(self._cache)  # a copy, so that it can begin again if interrupted
            searches = [self._model.search(source, 1, self._most) for source in self._sources]
            list(decoding.write(drafts, searches))
            self._written, self._cache = [search.best() for search in searches], {}
        return self._written[row]


def _cache_of(model: LanguageModel, traces: Sequence[Trace]) -> Cache:
    """Of all but each prompt's last token, which the first step feeds. Padded on the left."""
    width = max(len(trace.given) for trace in traces)

    def stacked(name: str) -> Tensor:
        rows = (pad(trace[name], (0, 0, width - len(trace.given), 0)) for trace in traces)
        return torch.stack([row[:, :-1] for row in rows])

    cache: Cache = {}
    for index, layer in enumerate(model.network.decoder):
        at = f"decoder.{index}.self."
        keys = next(at + form for form in ("k_rotated", "k_normed", "k") if at + form in traces[0])
        cache[layer.self_attention.sublayer] = stacked(keys), stacked(at + "v")
    return cache
