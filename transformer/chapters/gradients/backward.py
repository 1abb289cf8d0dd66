"""One token's error on its way back: through every sublayer, and through one softmax."""

from typing import TypedDict

from torch import Tensor

from ...page.pictures.attention_parts import mask_at, others_at
from ...page.pictures.labels import Label, asking_tokens, at_step, label, labels
from ...page.pictures.tops import as_labels
from ...page.pictures.view import View
from ...runs.excerpt import Excerpt, first_of, spans_of, whole_of
from ...runs.long_backward import LongBackward
from ...runs.model import Model
from ...runs.sites import SUBLAYERS, Site, sites
from ...runs.studies import Backward, Findings
from ...runs.trace import Trace

_CANDIDATES = 5


class Candidate(TypedDict):
    token: Label
    p: float
    y: int
    error: float  # the gradient at its logit


class Stop(TypedDict):
    """Lengths of the gradient, over all positions."""

    kind: str
    layer: int
    arrives: float  # at the Add
    through: float  # what the sublayer hands back
    leaves: float
    intact: float  # what leaves with nothing switched off


def backward_from(trace: Trace, step: int) -> Backward:
    if not isinstance(trace, Excerpt):
        return Backward(step)
    tokens = trace.predicted_tokens
    return LongBackward(first_of(tokens) + step, tokens[step].id, trace.spans)


def whole_answer(model: Model, trace: Trace) -> range:
    """A decoder alone also predicts its prompt, and a token after a typed answer: not these."""
    steps = range(len(whole_of(trace).predicted))
    if model.writes != "continuation":
        return steps
    return steps[len(trace.given) - 1 : -1 if len(trace.written) > 1 else None]


def answer_steps(model: Model, trace: Trace) -> range:
    """Those of the `whole_answer` that the trace has, counted from its own first."""
    answer, shown = whole_answer(model, trace), spans_of(trace).target
    return range(max(0, answer.start - shown.start), min(answer.stop, shown.stop) - shown.start)


def first_mistake(model: Model, trace: Trace) -> int:
    """The first step of the answer where another token leads; else its least likely step."""
    chances, steps = trace.confidence(), answer_steps(model, trace)
    wrong = (at for at in steps if chances[at] < trace["probabilities"][at].max())
    return next(wrong, min(steps, key=lambda at: float(chances[at])))


def error(model: Model, trace: Trace, step: int, found: Findings, intact: Findings) -> View:
    chances, right = trace.by_step("probabilities")[step], trace.predicted_tokens[step].id
    top = chances.topk(min(_CANDIDATES, len(chances))).indices.tolist()
    if trace.scoring == "sigmoid":  # each label has a loss of its own
        top = [right]

    def named(one: int) -> Label:
        if not model.labels:
            return label(model, one, "target")
        return as_labels([trace.predicted[step] if one == right else model.labels[one]])[0]

    candidates = [
        Candidate(
            token=named(one),
            p=float(chances[one]),
            y=int(one == right),
            error=float(found["logits"][one]),
        )
        for one in (top if right in top else [*top[:-1], right])
    ]
    stops = [
        Stop(
            kind=site.kind,
            layer=site.layer + 1,
            arrives=float(found[site.point("sum")]),
            through=float(found[site.point("through")]),
            leaves=float(found[site.point("input")]),
            intact=float(intact[site.point("input")]),
        )
        for site in reversed(sites(model.config, *SUBLAYERS))
    ]
    data = {"candidates": candidates, "stops": stops, "residuals": model.config.residuals}
    return View("gradients/error", at_step(model, trace, step) | data)


def through(
    model: Model, trace: Trace, step: int, site: Site, found: Findings, intact: Findings
) -> View:
    def of_head(tensors: Findings | Trace, name: str) -> Tensor:
        return tensors[site.point(name)][site.head]

    queries = trace.source_tokens if site.kind == "encoder" else asking_tokens(model, trace)
    keys = trace.target_tokens if site.kind == "decoder" else trace.source_tokens
    arriving, mask = of_head(found, "weights"), mask_at(trace, site)
    all_ask = site.kind == "encoder" or model.has("labels")  # and not just the chosen step
    data = {
        "all_ask": all_ask,
        "queries": labels(model, queries, "source" if site.kind == "encoder" else "target"),
        "keys": labels(model, keys, "target" if site.kind == "decoder" else "source"),
        "opening": int(arriving.norm(dim=-1).argmax()) if all_ask else step,
        "mask": mask,
        "weights": of_head(trace, "weights"),
        "others": others_at(model, trace, site),
        "arriving": arriving,
        "scaled": of_head(found, "scaled"),
        "scores": of_head(found, "scores"),
        "passes": _passing(found, site, mask),
        "passes_intact": _passing(intact, site, mask),
    }
    return View("gradients/through", at_step(model, trace, step) | data)


def _passing(found: Findings, site: Site, mask: Tensor) -> list[float | None]:
    """For each query, how long the gradient is after the softmax, as a share of before."""

    def lengths(name: str) -> Tensor:
        if (of_whole_rows := site.point(f"{name}.length")) in found:
            return found[of_whole_rows][site.head]
        return (found[site.point(name)][site.head] * mask).double().norm(dim=-1)

    before, after = lengths("weights").tolist(), lengths("scaled").tolist()
    return [b / a if a else None for a, b in zip(before, after, strict=True)]
