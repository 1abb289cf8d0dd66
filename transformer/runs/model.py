"""A network with its vocabulary: text in, text and traces out."""

import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, ClassVar, NamedTuple, overload

import torch
from torch import Tensor

from ..errors import InputError
from ..messages import Message
from ..model import decoding
from ..model.config import END, START, UNKNOWN, Config
from ..model.decoding import Beam, Drafts, Search, TokenByToken
from ..model.network import Transformer
from ..model.parts.products import fixed_weights
from ..model.probe import UNWATCHED, Probe
from ..text.vocabulary import Token, Vocabulary
from .card import Card
from .gradients import Gradients, as_node, backward, tracking
from .many_texts import batches, is_many, read_each
from .trace import Edits, Recorder, Trace
from .unpadded import Unpadded

MAX_TOKENS, MAX_PUBLISHED_TOKENS = 64, 512  # that a model of ours reads, and a published one
MAX_CHARACTERS = 100_000  # longer text is refused without being counted in tokens
MAX_BEAM = 64
_BATCH, _BEAM_ROWS = 64, 256  # the most sentences that are decoded together, and their drafts
_RECORDED = 256  # positions in one recorded pass; more are no quicker
Rows = Sequence[Sequence[Token]]
Reading = tuple[list[Token], list[Token] | None]  # as `read_both` gives it


class Lengths(NamedTuple):
    """Positions along a trace's two axes."""

    source: int = 0
    target: int = 0


UNPADDED = Lengths()


@dataclass(eq=False)
class Model:
    """What `transformer.load` returns. Running it changes nothing, so threads may share one."""

    family: ClassVar[str] = "transformer"  # names its words and examples; pages ask `has` instead
    writes: ClassVar[str] = "translation"  # or "continuation", or "gaps"
    network: Transformer = field(repr=False)
    vocabulary: Vocabulary = field(repr=False)
    card: Card = field(default_factory=Card, repr=False)
    not_run: Message | None = field(default=None, repr=False)  # names a top that is left out

    def __post_init__(self) -> None:
        self.network.eval()

    @property
    def config(self) -> Config:
        return self.network.config

    @overload
    def run(  # type: ignore[overload-overlap]  # a str is also an iterable of them
        self,
        text: str,
        target: str | None = None,
        edits: Edits | None = None,
        max_new_tokens: int | None = None,
    ) -> Trace: ...

    @overload
    def run(
        self,
        text: Iterable[str],
        target: Iterable[str | None] | None = None,
        edits: Edits | None = None,
        max_new_tokens: int | None = None,
    ) -> list[Trace]: ...

    def run(
        self,
        text: Any,
        target: Any = None,
        edits: Edits | None = None,
        max_new_tokens: int | None = None,
    ) -> Trace | list[Trace]:
        """Decode greedily, or take `target`, then record one pass over the result.

        A list of texts, with or without a list of targets, gives a trace for each.
        """
        check_max_new_tokens(max_new_tokens)
        if is_many(text):
            return self.traces(read_each(self.read_both, text, target), edits, max_new_tokens)
        return self.traces([self.read_both(text, target)], edits, max_new_tokens)[0]

    def translate(
        self, texts: Iterable[str], beam: int = 1, max_new_tokens: int | None = None
    ) -> list[str]:
        """One translation for each text."""
        check_beam(beam)
        check_max_new_tokens(max_new_tokens)
        sources = [self.read(text) for text in ([texts] if isinstance(texts, str) else texts)]
        return [self.spell(ids) for ids in self.decode(sources, beam, max_new_tokens)]

    def gradients(
        self,
        text: str,
        target: str | None = None,
        step: int | None = None,
        edits: Edits | None = None,
    ) -> Gradients:
        """The gradient of −log p(`predicted[step]`), or of its sum, at each point of that run."""
        source, written = self.read_both(text, target)
        written = self.to_score(source, edits) if written is None else written
        return self.differentiate(source, written, step, edits)

    # The rest serves the app and the command line. First, what the model has.

    def has(self, feature: str) -> bool:
        return self.features()[feature]

    def features(self) -> dict[str, bool]:
        config = self.config
        return {
            "encoder": config.encoder_layers > 0,
            "decoder": config.decoder_layers > 0,
            "cross-attention": config.encoder_layers > 0 and config.decoder_layers > 0,
            "output layer": True,
            "labels": False,  # for the whole text, or else:
            "token labels": False,
            "pooled": False,
            "pictures": False,  # it reads an image, and no text
            "scaled embeddings": config.scaled_embeddings,
            "card": True,  # which says what it learned from, and how well
            "separator": False,
            "chat template": False,
            "task prefix": False,
        }

    @property
    def labels(self) -> tuple[str, ...]:
        """A classifier's, in the order of its logits."""
        return ()

    @property
    def device(self) -> torch.device:
        return self.network.embedding.weight.device

    @property
    def limit(self) -> int:
        return MAX_TOKENS

    @property
    def ends(self) -> Collection[int]:
        """The tokens that end what it writes."""
        return (END,)

    # Text and tokens.

    def read(self, text: str) -> list[Token]:
        return checked(text, self._source_tokens, Message("runner.sentence"), self.limit)

    def task_prefix(self, text: str, chosen: str | None = None) -> str:
        """What the app puts before `text`, for a model that is told its task in words."""
        return ""

    def with_own_mask(self, text: str) -> str:
        """The app's examples and pages write a gap as [MASK], whatever the model calls it."""
        return text

    def prefixes(self) -> tuple[str, Sequence[str]]:
        """The task prefix that it gets unless another is chosen, and those that it offers."""
        return "", ()

    def read_target(self, text: str) -> list[Token]:
        what = Message("runner.translation")
        tokens = checked(text, self._target_tokens, what, self.limit)
        return [*tokens, self.vocabulary.token(END)]

    def _source_tokens(self, text: str) -> list[Token]:
        return self.vocabulary.source(self.card.as_read(text))

    def _target_tokens(self, text: str) -> list[Token]:
        return self.vocabulary.target(self.card.as_read(text))

    def read_both(self, text: str, target: str | None) -> tuple[list[Token], list[Token] | None]:
        """What is given, and what is written after it. None leaves that to decoding."""
        return self.read(text), None if target is None else self.read_target(target)

    def spell(self, ids: Sequence[int]) -> str:
        return self.vocabulary.text(self.vocabulary.tokens(ids))

    def tokens_after(self, source: Sequence[Token], ids: Sequence[int]) -> list[Token]:
        return self.vocabulary.tokens(ids)

    # Decoding.

    def most_to_write(self, source: Sequence[Token], max_new_tokens: int | None = None) -> int:
        """How many tokens decoding may write, </s> included."""
        wanted = self.usual_length(source) if max_new_tokens is None else int(max_new_tokens)
        return min(wanted, self.room_to_write(source))

    def usual_length(self, source: Sequence[Token]) -> int:
        """The most tokens that it writes when no number is asked for."""
        return min(self.limit, 2 * len(source) + 12)

    def room_to_write(self, source: Sequence[Token]) -> int:
        """How many tokens it has positions for. A learned table ends, and a formula does not."""
        return self.config.max_positions if self.config.positions == "learned" else sys.maxsize

    def was_cut_short(self, ids: Sequence[int], max_new_tokens: int | None = None) -> bool:
        """Whether a limit, and not the model, ended a decoding."""
        return not self.finished(ids)

    def finished(self, ids: Sequence[int]) -> bool:
        return ids[-1] in self.ends

    def writable(self, probabilities: Tensor) -> Tensor:
        return decoding.writable(probabilities)

    def drafts(self, sources: Rows, probe: Probe = UNWATCHED, use_cache: bool = True) -> Drafts:
        return Drafts(self.network, ids_of(sources).to(self.device), probe, use_cache)

    def decode(
        self, sources: Rows, beam: int = 1, max_new_tokens: int | None = None
    ) -> list[Sequence[int]]:
        """Many sentences at once. A result that does not end in </s> hit the length limit."""
        return self._decode(sources, beam, max_new_tokens, None)

    def _decode(
        self, sources: Rows, beam: int, max_new_tokens: int | None, edits: Edits | None
    ) -> list[Sequence[int]]:
        results: dict[int, Sequence[int]] = {}
        for batch in self.decoded_together(sources, beam, pads=not edits):
            rows = [sources[at] for at in batch]
            searches = [self.search(row, beam, max_new_tokens) for row in rows]
            self._write_to_the_end(rows, searches, edits)
            results |= {at: search.best() for at, search in zip(batch, searches, strict=True)}
        return [results[at] for at in range(len(sources))]

    def decoded_together(self, sources: Rows, beam: int = 1, pads: bool = True) -> list[list[int]]:
        """The indices of the sources, batch by batch."""
        lengths, rows = [(len(source),) for source in sources], min(_BATCH, _BEAM_ROWS // beam)
        return list(batches(lengths, rows, rows * MAX_TOKENS, pads))

    def search(self, source: Sequence[Token], beam: int, max_new_tokens: int | None) -> Search:
        limit = self.most_to_write(source, max_new_tokens)
        return Beam(limit, beam, self.ends) if beam > 1 else TokenByToken(limit, ends=self.ends)

    def write(
        self,
        source: Sequence[Token],
        edits: Edits | None = None,
        choose: Callable[[Tensor], Tensor] = decoding.most_likely,
        max_new_tokens: int | None = None,
    ) -> list[Token]:
        path = TokenByToken(self.most_to_write(source, max_new_tokens), choose, self.ends)
        self._write_to_the_end([source], [path], edits)
        return self.tokens_after(source, path.best())

    @torch.inference_mode()
    def _write_to_the_end(
        self, sources: Rows, searches: Sequence[Search], edits: Edits | None = None
    ) -> None:
        """A caller's edit must see whole tensors, so it turns the cache off."""
        drafts = self.drafts(sources, Recorder(edits) if edits else UNWATCHED, not edits)
        list(decoding.write(drafts, searches))

    # Recording.

    def traces(
        self, readings: Sequence[Reading], edits: Edits | None, max_new_tokens: int | None
    ) -> list[Trace]:
        """A trace for each. What was given no target is decoded first."""
        free = {at: source for at, (source, written) in enumerate(readings) if written is None}
        found = self._decode([*free.values()], 1, max_new_tokens, edits)
        ids = dict(zip(free, found, strict=True))
        decoded = {at: self.tokens_after(free[at], ids[at]) for at in free}
        traces = self.record_each(
            [source for source, _ in readings],
            [
                self.to_record(decoded[at]) if written is None else written
                for at, (_, written) in enumerate(readings)
            ],
            edits,
        )
        for at in free:
            traces[at].output = self.vocabulary.text(decoded[at])
            traces[at].hit_limit = self.was_cut_short(ids[at], max_new_tokens)
        return traces

    @torch.no_grad()
    def record_each(self, sources: Rows, written: Rows, edits: Edits | None = None) -> list[Trace]:
        """A trace for each row, as if it had run alone, from as few passes as are worth it."""
        axes = map(self.axes, sources, written)
        lengths = [Lengths(len(encoded), len(decoded)) for encoded, decoded, _ in axes]
        traces = {}
        for batch in batches(lengths, _BATCH, _RECORDED, pads=not edits):
            probe = Recorder(edits or {})
            self.run_network([sources[at] for at in batch], [written[at] for at in batch], probe)
            probe.check_edits_were_used()
            for row, at in enumerate(batch):
                own = probe.row(row) if len(batch) == 1 else Unpadded(probe.row(row), *lengths[at])
                traces[at] = self.trace_of(own, sources[at], written[at], lengths[at])
        return [traces[at] for at in range(len(sources))]

    def to_record(self, decoded: Sequence[Token]) -> Sequence[Token]:
        """How much of a decoding a trace covers."""
        return decoded

    @torch.no_grad()
    def record(self, sources: Rows, written: Rows, edits: Edits | None = None) -> list[Trace]:
        """One pass over a padded batch, and a padded trace for each of its rows."""
        lengths = self.run_network(sources, written, probe := Recorder(edits or {}))
        probe.check_edits_were_used()
        rows = enumerate(zip(sources, written, strict=True))
        return [self.trace_of(probe.row(row), *tokens, lengths) for row, tokens in rows]

    def to_score(self, source: Sequence[Token], edits: Edits | None) -> list[Token]:
        """What a trace covers when no target is given."""
        return self.write(source, edits)

    @tracking()
    @fixed_weights()
    def differentiate(
        self,
        given: Sequence[Token],
        written: Sequence[Token],
        step: int | None = None,
        edits: Edits | None = None,
    ) -> Gradients:
        """One pass forward, and one back."""
        if not (self.has("output layer") or self.has("labels")):
            raise InputError.of("runner.no_loss")
        probe = Recorder(edits or {}, then=as_node)
        lengths = self.run_network([given], [written], probe)
        probe.check_edits_were_used()
        return backward(probe, self.trace_of(probe.row(0), given, written, lengths), step)

    def axes(self, given: Sequence[Token], written: Sequence[Token]) -> Rows:
        """The tokens that the encoder is fed, that the decoder is fed, and that are predicted."""
        return given, [self.vocabulary.token(START), *written[:-1]], written

    def run_network(
        self, sources: Rows, written: Rows, probe: Probe, least: Lengths = UNPADDED
    ) -> Lengths:
        """One pass over a batch, padded to `least` or to its longest row."""
        encoded, decoded, _ = zip(*map(self.axes, sources, written), strict=True)
        lengths = Lengths(
            max(least.source, *map(len, encoded)), max(least.target, *map(len, decoded))
        )
        self._forward(
            [self.padded(row, lengths.source) for row in encoded],
            [self.padded(row, lengths.target) for row in decoded],
            probe,
        )
        return lengths

    def _forward(self, encoded: Rows, decoded: Rows, probe: Probe) -> None:
        logits = self.network(ids_of(encoded), ids_of(decoded), probe)
        probe("probabilities", logits.softmax(-1))

    def hidden(self, token: Token) -> Token:
        """What the model is fed in place of a token that it must guess."""
        return self.vocabulary.token(UNKNOWN)

    def padded(self, tokens: Sequence[Token], length: int) -> list[Token]:
        return [*tokens, *[self.vocabulary.padding] * (length - len(tokens))]

    def trace_of(
        self,
        tensors: Mapping[str, Tensor],
        given: Sequence[Token],
        written: Sequence[Token],
        lengths: Lengths,
    ) -> Trace:
        source, target, predicted = self.axes(given, written)
        trace = Trace(
            tensors,
            self.padded(source, lengths.source),
            self.padded(target, lengths.target),
            self.padded(predicted, lengths.target or lengths.source),
            given,
            written,
            output=self.vocabulary.text(written),
            hit_limit=not self.finished([token.id for token in written]),
        )
        trace.vocabulary = self.vocabulary
        return trace

    @torch.no_grad()
    def read_out(self, vectors: Tensor) -> Tensor:
        """What the last linear map and softmax make of vectors from inside the decoder."""
        last_norm = getattr(self.network, "decoder_norm", torch.nn.Identity())  # under pre-norm
        return self.network.probabilities(last_norm(vectors))


def check_beam(beam: int) -> None:
    if not isinstance(beam, int) or not 1 <= beam <= MAX_BEAM:
        raise InputError.of("runner.beam", most=MAX_BEAM, beam=repr(beam))


def check_max_new_tokens(count: object) -> None:
    is_count = isinstance(count, Integral) and not isinstance(count, bool) and int(count) >= 1
    if not (count is None or is_count):
        raise InputError.of("runner.max_new_tokens", count=repr(count)[:40])


def check_heads(d_model: int, heads: int) -> None:
    if d_model % heads:
        raise InputError.of("runner.heads", d_model=d_model, heads=heads)


def ids_of(rows: Rows) -> Tensor:
    return decoding.padded([[token.id for token in row] for row in rows])


def checked(
    text: str, split: Callable[[str], list[Token]], name: Message, limit: int
) -> list[Token]:
    """The tokens of a text that is neither empty nor too long. A refusal calls it `name`."""
    if type(text).__module__.startswith("PIL."):
        raise InputError.of("images.reads_text")
    if not isinstance(text, str):
        raise InputError.of("runner.not_text", what=name, kind=type(text).__name__)
    if len(text) > MAX_CHARACTERS:
        raise InputError.of("runner.characters", what=name, count=len(text), limit=limit)
    tokens = split(text)
    if not tokens:
        raise InputError.of("runner.empty", what=name)
    if len(tokens) > limit:
        raise InputError.of("runner.tokens", what=name, count=len(tokens), limit=limit)
    return tokens
