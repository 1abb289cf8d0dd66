"""Three answers to which input caused a token: attention, integrated gradients, and hiding it."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ...page.pictures.labels import at_step, labels, longest_word
from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.sites import depth, sites
from ...runs.trace import Trace
from ...text.vocabulary import Token
from .integration import Integral


def inputs_read(trace: Trace, step: int) -> Sequence[Token]:
    return trace.source_tokens or trace.target_tokens[: step + 1]


def telling_step(model: Model, trace: Trace) -> int:
    """What a decoder alone adds to the text, a gap, or else a long word."""
    if model.writes == "continuation":
        return len(trace.predicted) - 1
    gaps = (at for at, token in enumerate(trace.given) if token == model.hidden(token))
    longest = longest_word(trace.predicted_tokens) - 1
    return next(gaps, longest) if model.writes == "gaps" else longest


def mean_attention(model: Model, trace: Trace, step: int) -> Tensor:
    """From this step to each input, over all heads of all layers."""
    kind = next(kind for kind in ("cross", "decoder", "encoder") if depth(model.config, kind))
    rows = [trace[site.point("weights")][:, step] for site in sites(model.config, kind)]
    return torch.stack(rows).mean((0, 1))


def inputs(model: Model, trace: Trace, step: int, hidden: Tensor, way: Integral) -> View:
    tokens = inputs_read(trace, step)
    data = {
        "inputs": labels(model, tokens, "source" if trace.source else "target"),
        "attention": mean_attention(model, trace, step)[: len(tokens)],
        "shares": way.shares[: len(tokens)],
        "falls": way.real - hidden,
        "blank": way.blank,
        "real": way.real,
        "points": way.points,
        "sampled": way.sampled,
        "rough": way.is_rough,
    }
    return View("causes/inputs", at_step(model, trace, step) | data)
