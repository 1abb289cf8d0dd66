"""What the top of a model that only reads has to say: labels, scores or one vector."""

from collections.abc import Sequence
from typing import TypedDict

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ...model.parts.tops import POOLINGS, top_of
from ...runs.excerpt import whole_of
from ...runs.model import Model
from ...runs.trace import Trace
from ...text.vocabulary import Token
from .labels import Label, labels
from .view import Data

LISTED = 8  # labels in a picture; its table has them all
_NAMED = 3  # in one line of text


class Tagged(TypedDict):
    """Each token of the whole text, and its likeliest label."""

    tokens: list[Label]
    names: list[str]
    best: list[int]
    chances: Tensor


def has_top(model: Model) -> bool:
    return model.has("labels") or model.has("pooled")


def names_of(model: Model, words: Data) -> list[str]:
    """The only label of a scoring model seldom has a name of its own."""
    return [words["top"]["score"]] if model.labels == ("LABEL_0",) else [*model.labels]


def as_labels(names: Sequence[str]) -> list[Label]:
    return labels(None, [Token(*one) for one in enumerate(names)], "target")


def scores(trace: Trace, point: str = "") -> Tensor:
    """[token, label] of the whole text, or [1, label]. A regression has only its logits."""
    point = point or ("logits" if trace.scoring == "none" else "probabilities")
    return whole_of(trace).by_step(point)[: len(trace.given)]


def ranked(values: Tensor, count: int) -> list[int]:
    return values.topk(min(count, len(values))).indices.tolist()


def likeness(one: Tensor, other: Tensor) -> float:
    return float(cosine_similarity(one[None], other[None])[0])


def pooling_shares(model: Model, trace: Trace) -> Tensor:
    """Each token's part in the pooled vector. A maximum draws on all tokens alike."""
    top, count = top_of(model.config), len(trace.given)
    takes_part = [
        [float(at >= top.skipped and (at == 0 or token.id != top.padding))]
        for at, token in enumerate(trace.given)
    ]
    # Pooling one-hot vectors leaves each token's weight.
    pool = torch.eye(count)[None], torch.tensor([takes_part]), torch.arange(1, count + 1)[:, None]
    shares = torch.cat([POOLINGS[name](*pool) for name in top.pooling])
    return (shares / shares.sum(-1, keepdim=True)).mean(0)


def tagged(model: Model, trace: Trace) -> Tagged:
    chances = scores(trace)
    best = chances.argmax(-1).tolist()
    return Tagged(
        tokens=labels(model, trace.given, "source"),
        names=[*model.labels],
        best=best,
        chances=chances[range(len(best)), best],
    )


def telling_token(trace: Trace) -> int:
    """The first with an unusual label, or else the longest. It counts in the whole text."""
    best, tokens = scores(trace).argmax(-1).tolist(), trace.given
    usual = max(best, key=best.count)

    def interest(at: int) -> tuple[bool, bool, int]:
        is_usual = best[at] == usual
        return not tokens[at].is_control, not is_usual, len(tokens[at].text) * is_usual

    return max(range(len(best)), key=interest)


def _number(value: float, digits: int = 2) -> str:
    return f"{value:.{digits}f}".replace("-", "−")


def _share(chance: float) -> str:
    return ">99.9%" if chance > 0.999 else "<0.1%" if chance < 0.001 else f"{100 * chance:.1f}%"


def summary(model: Model, trace: Trace, words: Data) -> str:
    """The output in one line. For a model that writes, that is its text."""
    if model.has("output layer"):
        return trace.output
    said = words["top"]
    if model.has("pooled"):
        first = ", ".join(_number(value, 3) for value in trace["pooled"][:_NAMED].tolist())
        return said["vector"].format(count=len(trace["pooled"]), first=first)
    if not model.has("labels"):
        return said["nothing"].format(width=model.config.d_model)
    if model.has("token labels"):
        return said["all_outside"] if trace.output == "O" else trace.output
    names, [values], [logits] = names_of(model, words), scores(trace), scores(trace, "logits")
    if trace.scoring == "none":
        shown = range(min(len(names), _NAMED))
        parts = [f"{names[at]} {_number(float(values[at]))}" for at in shown]
        return " · ".join(parts + ["…"] * (len(names) > _NAMED))
    if len(names) == 1:
        logit, chance = _number(float(logits[0])), _share(float(values[0]))
        return said["one_logit"].format(name=names[0], logit=logit, chance=chance)
    holding = int((values >= 0.5).sum()) if trace.scoring == "sigmoid" else 0
    best = ranked(values, max(2, min(holding, _NAMED)))
    parts = [f"{names[at]} {_share(float(values[at]))}" for at in best]
    return " · ".join(parts + ["…"] * (holding > _NAMED))


def before_and_after(model: Model, before: Trace, after: Trace, words: Data) -> Data:
    """For web/draw/top_change.js."""
    both = before, after
    data: Data = {"top": top_of(model.config).kind}
    data["outputs"] = [summary(model, trace, words) for trace in both]
    if model.has("pooled"):
        vectors = [trace["pooled"] for trace in both]
        return data | {"vectors": vectors, "likeness": likeness(*vectors)}
    if model.has("token labels"):
        return data | {"texts": [tagged(model, trace) for trace in both]}
    values = [scores(trace)[0] for trace in both]
    shown = dict.fromkeys(at for one in values for at in ranked(one, LISTED // 2))
    return data | {
        "names": names_of(model, words),
        "shown": [*shown],
        "values": values,
        "logits": [scores(trace, "logits")[0] for trace in both],
        "scoring": before.scoring,
    }
