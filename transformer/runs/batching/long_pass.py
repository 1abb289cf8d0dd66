"""The recorded pass over a long text, which keeps an excerpt and every head's weights."""

import math
from collections.abc import Hashable, Mapping, Sequence
from threading import Lock
from weakref import ref

import torch
from torch import Tensor

from ...model.config import Config
from ...text.vocabulary import Token
from ..excerpt import LONG, Excerpt, Spans, outside, span
from ..model import Lengths, Model
from ..request import Request
from ..sites import sites, stacks
from ..survey import Attention
from ..unpadded import sides_of
from .packed import pack
from .row_switches import RowSwitches

_SCORES = ("logits", "probabilities")
# Choosing another head needs no further pass, though a page is sent only one at a time.
_remembered: dict[Hashable, Attention] = {}
_SPARE = 40_000_000  # bytes that may stay during a new pass. BERT on 512 tokens leaves 150 MB.
_remembering = Lock()


class _Excerpting(RowSwitches):
    """After the last attention no position reads another, so only the `scored` ones go on.

    That spares the costliest product, which scores the vocabulary. With none, all go on.
    """

    def __init__(self, request: Request, config: Config, spans: Spans, scored: list[int]) -> None:
        super().__init__([request.switches], config)
        self.spans, self.scored, self._is_narrowed = spans, scored, False
        self._narrows_at = sites(config, f"{stacks(config)[-1]}-ffn")[-1].point("input")
        self.only = _SCORES if request.brief else request.only
        self.excerpts: dict[str, Tensor] = {}
        self.scores: dict[str, Tensor] = {}
        self.attention: dict[str, Tensor] = {}
        self.beyond: dict[str, Tensor] = {}
        self._newest: dict[str, Tensor] = {}  # of the attention sublayer that is running

    def __call__(self, name: str, tensor: Tensor) -> Tensor:
        if name == self._narrows_at and self.scored:
            tensor, self._is_narrowed = tensor[:, self.scored], True
        tensor = super().__call__(name, tensor)
        if name.endswith((".weights", ".mask")):
            self.attention[name] = tensor[0]
        sublayer, _, point = name.rpartition(".")
        if point in ("v", "scaled", "mask", "weights") and not self.only:
            self._newest[point] = tensor[0]
            if point == "weights":
                self._sum_up_other_keys(sublayer)
        if name in _SCORES:
            self.scores[name] = tensor[0]
        if not (sublayer and self.only) or name.endswith(self.only):
            self.excerpts[name] = self._shown(name, tensor)
        return tensor

    def _shown(self, name: str, tensor: Tensor) -> Tensor:
        if not self._is_narrowed:
            return _cut(name, tensor, self.spans)
        return tensor[:, [self.scored.index(at) for at in self.spans.target or self.spans.source]]

    def _sum_up_other_keys(self, sublayer: str) -> None:
        """See `Excerpt`. Its value is the others' mean, as their own softmax weighs them."""
        newest, self._newest = self._newest, {}
        (queries, keys), whole = sides_of(f"{sublayer}.weights", *self.spans), newest["weights"]
        if keys is None or len(keys) == whole.size(-1):
            return
        scaled, mask, weights = (
            newest[point].expand_as(whole)[:, queries.start : queries.stop]
            for point in ("scaled", "mask", "weights")
        )
        hidden = ~outside(mask, keys)
        scores = outside(scaled, keys).masked_fill(hidden, -math.inf)
        values = outside(newest["v"], keys, 1).repeat_interleave(len(whole) // len(newest["v"]), 0)
        self.beyond |= {
            f"{sublayer}.weights": weights.clone(),
            f"{sublayer}.scaled": scores.logsumexp(-1),
            f"{sublayer}.v": scores.softmax(-1).masked_fill(hidden, 0) @ values,
        }


def _cut(name: str, tensor: Tensor, spans: Spans) -> Tensor:
    """A copy, or the whole tensor would stay in memory. An axis of one position serves all."""
    for axis, kept in zip((-2, -1), sides_of(name, *spans), strict=True):
        if kept is not None and tensor.dim() > 2 and tensor.size(axis) > 1:
            tensor = tensor.narrow(axis, kept.start, len(kept))
    return tensor.clone(memory_format=torch.contiguous_format)


def lengths_of(model: Model, request: Request, written: Sequence[Token]) -> Lengths:
    source, target, _ = model.axes(request.given, written)
    return Lengths(*map(max, (len(source), len(target)), request.padded_to))


def brief_points(model: Model) -> set[str]:
    """What a `brief` request keeps. A classifier's logits are few, and may be all that it has."""
    return {"probabilities", "pooled", *["logits"] * model.has("labels")}


def is_long(model: Model, request: Request, written: Sequence[Token]) -> bool:
    return request.window is not None and max(lengths_of(model, request, written)) > LONG


def _open_positions(model: Model, request: Request, written: Sequence[Token]) -> list[int]:
    """Where the pass itself says which token belongs: at each gap, or after a prompt."""
    if model.writes == "continuation":
        return [len(request.given) + len(written) - 2]
    if model.writes == "gaps" and model.has("output layer"):
        return [at for at, token in enumerate(request.given) if token == model.hidden(token)]
    return []


def record_long(model: Model, request: Request, written: Sequence[Token]) -> tuple[Excerpt, int]:
    """The excerpt, and its size in bytes."""
    probe, lengths = _run(model, request, written)
    scores: Mapping[str, Tensor] = probe.scores
    if probe.scored:  # the few rows are put back at their own positions
        places, count = torch.tensor([probe.scored]), lengths.target or lengths.source
        scores = {
            name: torch.sparse_coo_tensor(
                places, rows, (count, rows.size(1)), check_invariants=True
            )
            for name, rows in scores.items()
        }
    whole = model.trace_of(probe.excerpts | dict(scores), request.given, written, lengths)
    kept = probe.excerpts
    if request.brief:
        kept = {name: kept[name] for name in kept.keys() & brief_points(model)}
    [tensors] = pack(kept, [Lengths(*map(len, probe.spans))])
    whole = whole.without_tensors()
    if model.has("labels"):  # these are few, so those of every token are kept
        scores = {name: rows.clone() for name, rows in scores.items()}
        whole = model.trace_of(scores, request.given, written, lengths)
    excerpt = Excerpt(tensors, whole, probe.spans)
    excerpt.beyond = probe.beyond
    others = (*excerpt.beyond.values(), *whole.values())
    return excerpt, tensors.size + sum(one.nbytes for one in others)


def attention_in(model: Model, request: Request) -> Attention:
    """Every head's weights and masks, over the whole text."""
    assert request.written is not None
    with _remembering:
        known = _remembered.get(_key(model, request, request.written))
    return known or _run(model, request, request.written)[0].attention


def spans_for(model: Model, request: Request, written: Sequence[Token]) -> Spans:
    """Unless the request says, a decoder alone opens on the end of its prompt, BERT on a gap."""
    source, target = lengths = lengths_of(model, request, written)
    if not request.window:
        return Spans(*map(range, lengths))
    gaps = _open_positions(model, request, written)
    telling = len(request.given) - 1 if model.writes == "continuation" else [*gaps, 0][0]
    window = request.window
    return Spans(span(source, window.source, telling), span(target, window.target, telling))


def _run(model: Model, request: Request, written: Sequence[Token]) -> tuple[_Excerpting, Lengths]:
    assert request.window
    lengths, open_at = lengths_of(model, request, written), _open_positions(model, request, written)
    spans = spans_for(model, request, written)
    scored = sorted({*(spans.target or spans.source), *open_at})
    probe = _Excerpting(request, model.config, spans, scored * model.has("output layer"))
    with _remembering:
        if sum(one.nbytes for run in _remembered.values() for one in run.values()) > _SPARE:
            _remembered.clear()
    model.run_network([request.given], [written], probe, request.padded_to)
    with _remembering:
        _remembered[_key(model, request, written)] = probe.attention
    return probe, lengths


def _key(model: Model, request: Request, written: Sequence[Token]) -> Hashable:
    """Attention depends on what is fed, and not on what is predicted."""
    fed = map(tuple, model.axes(request.given, written)[:2])
    return ref(model), request.weights, request.switches, request.padded_to, *fed
