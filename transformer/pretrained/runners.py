"""BERT and GPT-2 as `Model`s: the same calls and the same traces as our own translators."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from ..errors import InputError
from ..model import decoding
from ..model.attention import Cache
from ..model.config import END
from ..model.probe import UNWATCHED, Probe
from ..runner import Model, Write, checked, ids_of
from ..text.vocabulary import Token
from ..trace import Edits, Recorder, Trace
from .pieces import BytePieces, WordPieces

CONTINUATION = 12  # tokens that GPT-2 writes
_SHIFT = slice(None, -1), slice(1, None)  # what is fed, and what follows it


class _Half(Model):
    network: Any

    @property
    def limit(self) -> int:
        return min(super().limit, self.config.max_positions)

    def finished(self, ids: Sequence[int]) -> bool:
        return True  # neither has a sentence to finish

    def _batch(self, rows: Sequence[Sequence[Token]]) -> list[list[Token]]:
        width = max(map(len, rows))
        return [[*row, *[self.vocabulary.padding] * (width - len(row))] for row in rows]


class Bert(_Half):
    """What it "writes" is the input with each [MASK] filled. `target` is a second segment."""

    family = "bert"
    vocabulary: WordPieces
    guesses = True  # a folder may hold the encoder alone

    def examine(self, text: str, target: str | None, edits: Edits | None, write: Write) -> Trace:
        source = self.read(text)
        if target is not None:
            if self.config.segments < 2:
                raise InputError("This model takes one sentence only.", "这个模型只接受一个句子。")
            checked(target, self.vocabulary.source, "second sentence", "第二句", self.limit)
            both = self.vocabulary.source(text, target)
            source = checked(text, lambda _: both, "pair of sentences", "两句话合计", self.limit)
        return self.record([source], [[]], edits)[0]

    def decode(self, sources: Sequence[Sequence[Token]], beam: int = 1) -> list[Sequence[int]]:
        return [[token.id for token in self.write(source)] for source in sources]

    def write(self, source: Sequence[Token], edits: Edits | None = None, choose: Any = None) -> Any:
        return self.record([source], [[]], edits)[0].written

    @torch.no_grad()
    def record(
        self,
        sources: Sequence[Sequence[Token]],
        written: Sequence[Sequence[Token]],
        edits: Edits | None = None,
    ) -> list[Trace]:
        """An empty row of `written` is filled in from this same pass."""
        rows, probe = self._batch(sources), Recorder(edits or {})
        segments = torch.tensor([[token.segment for token in row] for row in rows])
        x = self.network(ids_of(rows), segments, probe)
        if self.guesses:
            self.network.probabilities(x, probe)
        probe.check_edits_were_used()
        traces = []
        for index, (source, row) in enumerate(zip(sources, rows, strict=True)):
            tensors = probe.row(index)
            filled = written[index] or self._filled(source, tensors)
            predicted = [*filled, *row[len(filled) :]]
            output = self.vocabulary.text(filled)
            traces.append(Trace(tensors, row, [], predicted, source, filled, output))
        return traces

    def _filled(self, source: Sequence[Token], tensors: Mapping[str, Tensor]) -> list[Token]:
        mask = self.vocabulary.mask
        return [
            self.vocabulary.token(int(tensors["logits"][at].argmax()))
            if self.guesses and token.id == mask.id and token.is_control
            else token
            for at, token in enumerate(source)
        ]


class Gpt2(_Half):
    """It writes a continuation. A run records the text itself, and `target` if there is one."""

    family = "gpt2"
    vocabulary: BytePieces

    def examine(self, text: str, target: str | None, edits: Edits | None, write: Write) -> Trace:
        source = self.read(text)
        if target is None:
            written = write(tuple(source))
            [trace] = self.record([source], [written[:1]], edits)
            trace.output = self.vocabulary.text(written)
            return trace
        more = checked(target, self.vocabulary.target, "continuation", "续写", self.limit)
        both = checked(text, lambda _: source + more, "whole text", "全文", self.limit)
        [trace] = self.record([source], [[*more, write(tuple(both))[0]]], edits)
        trace.output = self.vocabulary.text(more)
        return trace

    def decode(self, sources: Sequence[Sequence[Token]], beam: int = 1) -> list[Sequence[int]]:
        return [decoding.best_hypothesis(self.search(source, beam)).ids for source in sources]

    def writable(self, probabilities: Tensor) -> Tensor:
        return probabilities.nan_to_num().clamp_min(1e-30)

    @torch.inference_mode()
    def write(
        self,
        source: Sequence[Token],
        edits: Edits | None = None,
        choose: Callable[[Tensor], Tensor] = decoding.most_likely,
    ) -> list[Token]:
        probe, ids = Recorder(edits) if edits else UNWATCHED, ids_of([source])
        cache: Cache | None = None if edits else {}
        for _ in range(self.room(source)):
            x = self.network(ids, probe, cache)
            chances = self.network.probabilities(x if edits else x[:, -1:], probe)[:, -1]
            ids = torch.cat([ids, choose(self.writable(chances))[:, None]], dim=1)
            if ids[0, -1] == self.vocabulary.end:
                break
        return self.vocabulary.tokens(ids[0].tolist())[len(source) :]

    @torch.inference_mode()
    def search(
        self, source: Sequence[Token], width: int, edits: Edits | None = None
    ) -> list[list[decoding.Hypothesis]]:
        writer: Any = _AsTranslator(self.network, self.vocabulary.end)
        probe = Recorder(edits) if edits else UNWATCHED
        ids, room = ids_of([source]), self.room(source)
        steps = decoding.beam_search(writer, ids, room, width, probe, not edits)
        return [[h._replace(ids=tuple(map(writer.own_id, h.ids))) for h in step] for step in steps]

    @torch.no_grad()
    def record(
        self,
        sources: Sequence[Sequence[Token]],
        written: Sequence[Sequence[Token]],
        edits: Edits | None = None,
    ) -> list[Trace]:
        wholes = [[*source, *more] for source, more in zip(sources, written, strict=True)]
        fed, predicted = (self._batch([row[cut] for row in wholes]) for cut in _SHIFT)
        probe = Recorder(edits or {})
        self.network.probabilities(self.network(ids_of(fed), probe), probe)
        probe.check_edits_were_used()
        return [
            Trace(
                probe.row(i), [], fed[i], predicted[i], sources[i], new, self.vocabulary.text(new)
            )
            for i, new in enumerate(written)
        ]

    def room(self, source: Sequence[Token]) -> int:
        return min(CONTINUATION, self.config.max_positions + 1 - len(source))


class _AsTranslator:
    """GPT-2 as beam search expects a network: the prompt is the source, and ids 0 to 2 are ours."""

    def __init__(self, network: Any, end: int | None) -> None:
        self.network, self.end = network, end

    def own_id(self, token_id: int) -> Any:
        return self.end if token_id == END else token_id - END - 1

    def encode(self, source: Tensor, _probe: Probe) -> Tensor:
        return source[..., None]

    def decode(
        self, target: Tensor, prompt: Tensor, _source: Tensor, probe: Probe, cache: Cache | None
    ) -> Tensor:
        ids = torch.cat([prompt[..., 0], target[:, 1:] - END - 1], dim=1)
        return self.network(ids, probe, cache)

    def probabilities(self, x: Tensor, probe: Probe) -> Tensor:
        chances = torch.nn.functional.pad(self.network.probabilities(x, probe), (END + 1, 0))
        if self.end is not None:
            chances[..., [END, self.end + END + 1]] = chances[..., [self.end + END + 1, END]]
        return chances
