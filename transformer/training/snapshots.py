"""A snapshot of a model in training: what it writes for a few inputs, and where it looks."""

import math
from typing import Any

from ..runs.model import Model
from ..runs.sites import Site

Frame = dict[str, Any]
_HEADS = 8  # more would be too small to read


def attention_on(
    model: Model, source: str, target: str | None, kind: str = "cross"
) -> Frame | None:
    """The last layer's heads on a true pair, so that rows keep their meaning from step to step."""
    trace = model.run(source, target)
    name = Site(kind, max(0, model.config.decoder_layers - 1)).point("weights")
    if name not in trace:  # a plain LSTM
        return None
    weights = trace[name][:_HEADS]
    return {
        "rows": trace.predicted,
        "columns": trace.source if kind == "cross" else trace.target,
        "causal": kind == "decoder" and model.config.causal_mask,
        "shape": list(weights.shape),
        "thousandths": [
            None if math.isnan(w) else round(w * 1000) for w in weights.flatten().tolist()
        ],
    }


def snapshot(model: Model, step: int) -> Frame:
    examples = model.card.examples
    outputs = model.translate([source for source, _ in examples])
    return {
        "step": step,
        "samples": [[*pair, output] for pair, output in zip(examples, outputs, strict=True)],
        "attention": attention_on(model, *examples[0]),
    }
