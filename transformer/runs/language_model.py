"""A decoder alone as a `Model`: the same calls and the same traces as a translator."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar

from torch import Tensor

from ..messages import Message
from ..model.decoding import Drafts
from ..model.parts.continuations import Continuations, possible
from ..model.probe import UNWATCHED, Probe
from ..text.vocabulary import Token
from .model import Lengths, Model, Rows, check_max_new_tokens, checked, ids_of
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

    def run(
        self,
        text: str,
        target: str | None = None,
        edits: Edits | None = None,
        max_new_tokens: int | None = None,
    ) -> Trace:
        """The trace ends with the text, and writing on from there costs several times as much."""
        if target is not None or edits:
            return super().run(text, target, edits, max_new_tokens)
        check_max_new_tokens(max_new_tokens)
        [trace] = self.record([source := self.read(text)], [[LIKELIEST]])
        written = cache(lambda: self.write(source, max_new_tokens=max_new_tokens))
        trace.output = lambda: self.vocabulary.text(written())
        trace.hit_limit = lambda: self.was_cut_short([t.id for t in written()], max_new_tokens)
        return trace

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
