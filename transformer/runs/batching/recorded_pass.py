"""The recorded pass over a batch of requests whose words are known."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from ...text.vocabulary import Token
from ..gradients import tracking
from ..model import Lengths, Model
from ..request import Request, Result
from ..studies import Run
from ..survey import Survey
from ..switches import Switch, edits_for
from ..trace import Trace
from .batch import Decoded
from .long_pass import attention_in, brief_points, is_long, record_long
from .packed import pack
from .row_switches import RowSwitches


class _Row(NamedTuple):
    given: tuple[Token, ...]
    written: tuple[Token, ...]
    switches: tuple[Switch, ...]


def record(model: Model, decodings: dict[Request, Decoded]) -> dict[Request, Result]:
    """One pass. Requests that have come to the same tokens share a row."""
    row_of, results = {}, {}
    for request, (tokens, *_) in sorted(decodings.items(), key=lambda item: item[0].brief):
        whole = request.written is not None or request.every_step
        written = tokens if whole else model.to_record(tokens)
        if is_long(model, request, written):
            results[request] = Result(*record_long(model, request, written))
        else:
            row_of[request] = _Row(request.given, tuple(written), request.switches)
    if row_of:
        results |= _record_short(model, row_of)
    for request, (tokens, beam, _) in decodings.items():
        if request.written is None:
            results[request].trace.output = model.vocabulary.text(tokens)
        results[request].beam.extend(beam)
    return results


def _record_short(model: Model, row_of: dict[Request, _Row]) -> dict[Request, Result]:
    rows, least = list(dict.fromkeys(row_of.values())), next(iter(row_of)).padded_to
    probe = RowSwitches([row.switches for row in rows], model.config, records=True)
    model.run_network([row.given for row in rows], [row.written for row in rows], probe, least)

    axes = [model.axes(row.given, row.written) for row in rows]
    lengths = [Lengths(max(len(s), least.source), max(len(t), least.target)) for s, t, _ in axes]
    # The rows whose whole trace is wanted were sorted to the front.
    in_full = len({row for request, row in row_of.items() if not request.brief})
    full = pack(probe.tensors, lengths[:in_full])
    kept = {name: probe.tensors[name] for name in probe.tensors.keys() & brief_points(model)}
    brief = pack(kept, lengths) if any(request.brief for request in row_of) else []
    results = {}
    for request, row in row_of.items():
        tensors = (brief if request.brief else full)[rows.index(row)]
        trace = model.trace_of(tensors, row.given, row.written, tensors.lengths)
        results[request] = Result(trace, tensors.size)
        if request.confidence_only:
            results[request] = _scored(model, request, row.written, trace.confidence().tolist())
    return results


def from_decoding(model: Model, request: Request, decoded: Decoded) -> Result | None:
    """A translation's own confidence needs no pass, since decoding has just worked it out.

    That is so unless a position can see later ones, which a pass has and decoding had not.
    """
    is_own = not (request.words_of or request.off) and model.config.causal_mask
    # Decoding puts a tiny chance in the place of NaN, which a picture must show as it is.
    is_known = len(decoded.chances) == len(decoded.tokens) and min(decoded.chances) > 1e-20
    if request.confidence_only and is_own and is_known:
        return _scored(model, request, decoded.tokens, decoded.chances)
    return None


def _scored(
    model: Model, request: Request, written: Sequence[Token], chances: Sequence[float]
) -> Result:
    source, target, _ = model.axes(request.given, written)
    lengths = Lengths(len(source), len(target))
    [tensors] = pack({"confidence": torch.tensor([chances[: len(written)]])}, [lengths])
    return Result(model.trace_of(tensors, request.given, written, lengths), 5000)


def study(model: Model, request: Request) -> Result:
    assert request.study and request.written is not None
    with tracking():  # tensors that are made in inference mode cannot be part of a backward pass
        edits = edits_for(request.switches, model.config)
    if isinstance(request.study, Survey):
        found = request.study(attention_in(model, request))
    else:
        found = request.study(Run(model, request.given, request.written, edits))
    # Copies, since pickling a part of a tensor would send the whole of it.
    found = {name: tensor.clone() for name, tensor in found.items()}
    size = sum(1000 + tensor.nbytes for tensor in found.values())
    return Result(no_trace(request, request.written), size, findings=found)


def no_trace(request: Request, written: Sequence[Token]) -> Trace:
    """The tokens alone."""
    return Trace({}, [], [], [], request.given, written, "")
