"""Why this word?, each layer's guess and Find the head, as functions.

They take `text` and `target` as `model.run` does. A `step` is a position in `trace.predicted`, or
the token or word that stands there.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import torch
from torch import Tensor

from ..chapters.causes.heads import patched
from ..chapters.causes.inputs import inputs
from ..chapters.heads.grid import parking, stacked_weights
from ..chapters.output.guesses import guesses
from ..errors import InputError
from ..page.pictures.labels import labels
from ..page.pictures.view import View
from ..page.words import traits
from ..runs import causes
from ..runs.causes import LONG, Case, Subject
from ..runs.layer_guesses import guesses_at
from ..runs.measures import Lead, Likeness, LogP, Measure
from ..runs.model import Model
from ..runs.sites import KINDS, depth, sites
from ..runs.studies import Run
from ..runs.trace import Recorder, Trace
from ..text.vocabulary import Token
from . import arguments
from .arguments import Place, progress
from .drawing import Drawing
from .explanations import Attribution, FoundHeads, IntegratedGradients, LayerGuesses, PatchedHeads
from .heads import of_trace

_FEWEST_POINTS = 9
_LISTED = 5  # in a repr
_STEPS_OF_A_LONG_TEXT = 16


def integrated_gradients(
    model: Model,
    text: str,
    target: str | None = None,
    *,
    step: Place | None = None,
    token: str | None = None,
    label: str | int | None = None,
    points: int | None = None,
) -> IntegratedGradients:
    """Each input's share in a token's log p, a label's log-odds, or an embedder's likeness to
    `target` (Sundararajan et al., 2017). The baseline is the mean of all embeddings, or for an
    image a patch of the mean colour.

    By default it explains the next token (or the first of `target`), the first [MASK], a
    translation's longest token, or the likeliest label. `token` names another: one that is
    translated or labelled, or any that might come next, fill the gap or stand at `step`.

    The way from the baseline is sampled where it is steep, at about `points` at most: 49,
    or as few as 17 for a long text.
    """
    if points is not None and (not isinstance(points, int) or points < _FEWEST_POINTS):
        raise InputError.of("causes.points", least=_FEWEST_POINTS, got=repr(points)[:60])
    case, subject = arguments.case_and_subject(model, text, target, step, token, label)
    with progress() as report:
        way = causes.integrated(case, subject, points or causes.usual_points(case), report)
    window = causes.window_around(case, subject, int(way.shares.argmax()))
    remark = f"; rough at {way.points} points, so give more `points`" * way.is_rough
    return IntegratedGradients(
        **_attribution(case, subject, way.shares, "integrated_gradients", remark),
        _draw=lambda: _drawing(case, "inputs", inputs(case, subject, window, None, way)),
        baseline=way.blank,
        points=way.points,
        is_rough=way.is_rough,
    )


def hide_each(
    model: Model,
    text: str,
    target: str | None = None,
    *,
    step: Place | None = None,
    token: str | None = None,
    label: str | int | None = None,
    positions: Place | range | slice | None = None,
) -> Attribution:
    """How far the measure of `integrated_gradients` falls, with each input blank in turn.

    Each takes a pass, so in a text of over 64 tokens only the 16 around the word most looked at are
    hidden. `positions` chooses others, and `slice(None)` all.
    """
    case, subject = arguments.case_and_subject(model, text, target, step, token, label)
    read = case.inputs(subject.measure.step)
    if positions is None:
        is_word = torch.tensor([not level for level in parking(read)])
        window = causes.window_around(case, subject, int((subject.attention * is_word).argmax()))
    else:
        window = arguments.positions(model, read, positions, "positions")
    with progress() as report:
        falls = causes.falls_when_hidden(case, subject, window, report)
    values = torch.full([len(read)], math.nan)
    values[window.start : window.stop] = falls
    remark = f"; only `positions` {window} of {len(read)} were hidden" * (len(window) < len(read))
    return Attribution(
        **_attribution(case, subject, values, "fall", remark),
        _draw=lambda: _drawing(case, "inputs", inputs(case, subject, window, falls, None)),
    )


def _attribution(
    case: Case, subject: Subject, values: Tensor, column: str, remark: str
) -> dict[str, Any]:
    step = subject.measure.step
    tokens = [token.text for token in case.inputs(step)]
    columns = {"position": range(len(tokens)), "attention": subject.attention, column: values}
    table = pd.DataFrame(columns, pd.Index(tokens, name="token"))
    measure, explains = _names(case, subject.measure, [subject.choice])
    largest = table[column].dropna().sort_values(key=abs, ascending=False)[:_LISTED]
    listed = ", ".join(f"{token!r} {value:+.2f}" for token, value in largest.items())
    method = "Hiding each input" if column == "fall" else "Integrated gradients"
    return {
        "_summary": f"{method}, for {_described(case, measure, explains, step)}: {listed}{remark}",
        "_table": table,
        "tokens": tokens,
        "values": values,
        "attention": subject.attention,
        "explains": explains,
        "step": step,
        "measure": measure,
        "value": subject.value,
    }


def patch_heads(
    model: Model,
    text: str,
    other: str | tuple[str, str],
    target: str | None = None,
    *,
    step: Place | None = None,
    token: str | None = None,
    rival: str | None = None,
    label: str | int | None = None,
) -> PatchedHeads:
    """How much of the difference between two texts each head carries: its output for `other`, which
    must have as many tokens, is copied into the run of `text`.

    What differs is the lead of `token` over `rival` (by default, each run's favourite), a label's
    log-odds, or an embedder's likeness to `other`. For a cross-encoder, `other` may be a pair.
    """
    case = arguments.case_for(model, text, target)
    pair = other if isinstance(other, tuple) and len(other) == 2 else (other, target)
    causes.check_lengths(case, theirs := tuple(model.read_both(*pair)[0]))
    at, choice = arguments.step_in(case, step), arguments.label_number(model, label)
    if rival is not None and not model.has("output layer"):
        raise InputError.of("causes.no_rival")
    if (at, token, rival) != (None, None, None):
        subject = arguments.subject_in(case, target, step, token, label)
        at = subject.measure.step
    if at is not None and model.has("output layer"):
        lead = arguments.lead_of(case, theirs, subject, rival)
        differing = causes.contrast_in(case, theirs, lead, [at], (lead.token, lead.rival))
    else:
        differing = causes.contrast(case, theirs, at, choice)
    with progress() as report:
        shares = causes.head_shares(case, theirs, differing, report)
    kinds = {kind: _by_head(one, "share") for kind, one in shares.items()}
    table = pd.concat(kinds, names=["kind"]).sort_values("share", ascending=False, kind="stable")
    measure, explains = _names(case, differing.measure, differing.choices)
    about = _described(case, measure, explains, differing.measure.step)
    best = table.reset_index()[:_LISTED].to_numpy()
    listed = ", ".join(f"{kind} {layer}.{head} {share:.0%}" for kind, layer, head, share in best)
    return PatchedHeads(
        f"Patched heads (layer.head, from 0), for {about}: {listed}",
        table,
        _draw=lambda: _drawing(case, "patch", patched(case, differing, shares)),
        shares=shares,
        explains=explains,
        step=differing.measure.step,
        measure=measure,
        start=differing.start,
        end=differing.end,
    )


def layer_guesses(
    model: Model, text: str, target: str | None = None, *, step: Place | range | slice | None = None
) -> LayerGuesses:
    """The logit lens: the token or label that each layer would have given, had it been the last.

    By default at each [MASK], or else at every step; in a text of over 64 tokens, at the last 16.
    """
    case = arguments.case_for(model, text, target)
    if not (model.has("output layer") or causes.gives_chances(model)):
        raise InputError.of("causes.no_guesses")
    encoded, decoded, _ = model.axes(case.given, case.written)
    steps: Sequence[int] = range(max(1, len(case.steps)))
    if step is not None:
        steps = arguments.positions(model, arguments.named_steps(case), step, "step")
    elif case.steps and (gaps := [at for at, token in enumerate(encoded) if token.is_mask]):
        steps = gaps
    elif len(steps) > LONG:
        steps = steps[-_STEPS_OF_A_LONG_TEXT:]
    fed = decoded or encoded
    read = [fed[at] for at in steps] if case.steps else [fed[-1 if decoded else 0]]
    with torch.no_grad():
        chances, ids = guesses_at(Run(model, case.given, case.written, {}), steps)
    drawn = guesses(model, chances, ids)
    said = [[guess["token"]["text"] for guess in column] for column in drawn]
    rows = [
        (token.text, layer, at, guess["token"]["text"], guess["probability"])
        for token, at, column in zip(read, steps, drawn, strict=True)
        for layer, guess in enumerate(column)
    ]
    table = pd.DataFrame(rows, columns=["token", "layer", "step", "guess", "probability"])
    view = View("output/guesses", {"tokens": labels(model, read, "target"), "guesses": drawn})
    return LayerGuesses(
        f"Each layer's guess, at {len(steps)} of {len(case.steps) or 1} steps; "
        f"at {read[-1].text!r}: {' → '.join(map(repr, said[-1]))}",
        table.set_index(["token", "layer"]),
        _draw=lambda: Drawing("output", "steps", [view]),
        tokens=[token.text for token in read],
        steps=[*steps],
        guesses=said,
        ids=ids,
        probabilities=chances,
    )


def find_heads(
    model: Model,
    text: str,
    query: Place | None = None,
    key: Place | None = None,
    *,
    target: str | None = None,
    kind: str | None = None,
) -> FoundHeads:
    """Every head, ranked by its weight from the token `query` to the token `key`.

    `kind` is "encoder", "decoder" or "cross", by default the last that the model has. A query of
    cross-attention goes by the token that it writes. With no `query` it is the step that
    `integrated_gradients` explains, and with no `key` the word that it looks at most.
    """
    case = arguments.case_for(model, text, target, needs_outcome=False)
    kinds = [one for one in KINDS if depth(model.config, one)]
    if (kind := kinds[-1] if kind is None else kind) not in kinds:
        raise InputError.of("causes.kind", kinds=[*map(repr, kinds)], got=repr(kind)[:60])
    trace = _attention_of(case)
    keys = trace.target_tokens if kind == "decoder" else trace.source_tokens
    queries = trace.predicted_tokens if kind == "cross" else keys
    weights = stacked_weights(trace, kind)
    to = None if key is None else arguments.position(model, keys, key, "key")
    if query is not None:
        at = arguments.position(model, queries, query, "query")
    elif kind == "encoder" and model.has("decoder"):
        at = max(range(len(queries)), key=lambda place: len(queries[place].text))
    else:
        at = causes.telling_step(case) if case.steps else (len(queries) - 1) * model.has("decoder")
    if to is None:
        is_word = [not level for level in parking(keys)]
        merits = weights[:, :, at].mean((0, 1)) * (1 + 100 * torch.tensor(is_word))
        merits[at : at + (kind != "cross")] = 0
        to = int(merits.argmax())
    found = weights[:, :, at, to].clone()
    table = _by_head(found, "weight").sort_values("weight", ascending=False, kind="stable")
    best = table.reset_index()[:_LISTED].to_numpy(object)
    listed = ", ".join(f"{layer}.{head} {weight:.2f}" for layer, head, weight in best)
    if kind == "decoder" and to > at and not found.any():
        listed = "all 0, since the causal mask hides a later token"
    table.columns = pd.Index([f"{queries[at].text} → {keys[to].text}"])
    return FoundHeads(
        f"Heads (layer.head, from 0) from {queries[at].text!r} to {keys[to].text!r}: {listed}",
        table,
        _draw=partial(of_trace, trace, "find", kind=kind, query=at + 1, key=to + 1),
        weights=found,
        kind=kind,
        query=at,
        key=to,
    )


@torch.no_grad()
def _attention_of(case: Case) -> Trace:
    """A trace of the weights and masks alone: a long text's whole trace takes a gigabyte."""
    model = case.model
    layers = sites(model.config, *KINDS)
    points = {site.point(one) for site in layers for one in ("weights", "mask")}
    probe = Recorder({}, points | {"logits"} if model.has("labels") else points)
    lengths = model.run_network([case.given], [case.written], probe)
    return model.trace_of(probe.row(0), case.given, case.written, lengths)


def _by_head(values: Tensor, column: str) -> pd.DataFrame:
    heads = pd.MultiIndex.from_product([*map(range, values.shape)], names=["layer", "head"])
    return pd.DataFrame({column: values.flatten()}, heads)


def _names(case: Case, measure: Measure, choices: Sequence[int]) -> tuple[str, str]:
    """The measure's, and that of what it measures."""
    model = case.model
    if isinstance(measure, Likeness):
        return "likeness", ""
    if isinstance(measure, LogP | Lead):
        tokens: list[Token] = model.vocabulary.tokens(choices)
        return "log p" if len(tokens) == 1 else "lead", " over ".join(t.text for t in tokens)
    return "log-odds" if causes.gives_chances(model) else "score", model.labels[choices[0]]


def _described(case: Case, measure: str, explains: str, step: int) -> str:
    if case.model.has("token labels"):
        return f"the {measure} of {explains!r} at {case.steps[step].text!r}"
    return f"the {measure}" + f" of {explains!r}" * bool(explains)


def _drawing(case: Case, tab: str, view: View) -> Drawing:
    return Drawing("causes", tab, [view], {"layer": None}, of_model=traits(case.model))
