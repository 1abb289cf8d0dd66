"""The recorded pass over a long text, which keeps an excerpt and every head's weights."""

from collections.abc import Hashable, Mapping, Sequence
from threading import Lock
from weakref import ref

import torch
from torch import Tensor

from ...model.config import Config
from ...text.vocabulary import Token
from ..excerpt import LONG, Excerpt, Spans, span
from ..model import Lengths, Model
from ..request import Request
from ..sites import stack_output, stacks
from ..survey import Attention
from ..unpadded import sides_of
from .packed import pack
from .row_switches import RowSwitches

_SCORES = ("logits", "probabilities")
# Choosing another head needs no further pass, though a page is sent only one at a time.
_remembered: dict[Hashable, Attention] = {}
_SPARE = 80_000_000  # bytes that may stay during a new pass. BERT on 512 tokens leaves 150 MB.
_remembering = Lock()


class _Excerpting(RowSwitches):
    """Where the vocabulary is scored, only the `scored` positions reach that costly product."""

    def __init__(self, request: Request, config: Config, spans: Spans, scored: list[int]) -> None:
        super().__init__([request.switches], config)
        self.spans, self.scored, self.last = spans, scored, stack_output(config, stacks(config)[-1])
        self.excerpts: dict[str, Tensor] = {}
        self.scores: dict[str, Tensor] = {}
        self.attention: dict[str, Tensor] = {}

    def __call__(self, name: str, tensor: Tensor) -> Tensor:
        tensor = super().__call__(name, tensor)
        if name.endswith((".weights", ".mask")):
            self.attention[name] = tensor[0]
        if name in _SCORES and self.scored:
            self.scores[name] = tensor[0]
            shown = self.spans.target or self.spans.source
            self.excerpts[name] = tensor[:, [self.scored.index(at) for at in shown]]
        else:
            if name in _SCORES:
                self.scores[name] = tensor[0]
            self.excerpts[name] = _cut(name, tensor, self.spans)
        return tensor[:, self.scored] if name == self.last and self.scored else tensor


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
    return Excerpt(tensors, whole.without_tensors(), probe.spans), tensors.size


def attention_in(model: Model, request: Request) -> Attention:
    """Every head's weights and masks, over the whole text."""
    assert request.written is not None
    with _remembering:
        known = _remembered.get(_key(model, request, request.written))
    return known or _run(model, request, request.written)[0].attention


def _run(model: Model, request: Request, written: Sequence[Token]) -> tuple[_Excerpting, Lengths]:
    assert request.window
    lengths, open_at = lengths_of(model, request, written), _open_positions(model, request, written)
    # A decoder alone opens on the end of its prompt, and BERT on its first gap.
    telling = len(request.given) - 1 if model.writes == "continuation" else [*open_at, 0][0]
    spans = Spans(*(span(*side, telling) for side in zip(lengths, request.window, strict=True)))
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
