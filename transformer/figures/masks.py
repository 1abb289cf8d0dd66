"""Chapter 4: who may look at whom."""

from collections.abc import Sequence

from ..model.attention import causal_mask
from ..model.config import PAD
from ..runner import Model
from ..sites import KINDS, Site, depth, stack_output
from ..text.vocabulary import CONTROL
from ..trace import Edits, Trace
from .attention import mask_at
from .view import View, labels, sentence


def three_uses(model: Model, trace: Trace, site: Site) -> View:
    places = [
        Site(kind, min(site.layer, depth(model.config, kind) - 1), site.head) for kind in KINDS
    ]
    panels = [
        {
            "kind": place.kind,
            "weights": trace[place.point("weights")][place.head],
            "mask": mask_at(trace, place),
        }
        for place in places
    ]
    return View("uses", {"panels": panels, "tokens": sentence(model, trace)})


def together(model: Model, traces: Sequence[Trace], edits: Edits | None = None) -> list[Trace]:
    """The same sentences and targets again, as the rows of one padded batch."""
    sources = [trace.source_tokens for trace in traces]
    return model.record(sources, [trace.predicted_tokens for trace in traces], edits)


def shortest(traces: Sequence[Trace]) -> int:
    return min(
        range(len(traces)), key=lambda row: (len(traces[row].source), len(traces[row].target))
    )


def padding(model: Model, batch: Sequence[Trace], short: int, site: Site) -> View:
    trace = batch[short]
    encoder = Site("encoder", min(site.layer, model.config.encoder_layers - 1), site.head)
    weights = trace[encoder.point("weights")][encoder.head]
    pads = [token.id == PAD for token in trace.source_tokens]
    both = mask_at(trace, Site("decoder"))
    sees_future = bool((both & ~causal_mask(len(both))).any())
    masks = {
        "encoder": mask_at(trace, encoder),
        "padding": both[-1].expand_as(both),  # the last query has no future to hide
        "causal": causal_mask(len(both)) | sees_future,
        "both": both,
    }
    return View(
        "padding",
        {
            "rows": [sentence(model, row) for row in batch],
            "short": short,
            "weights": weights,
            "masks": masks,
            "leak": weights[: pads.count(False), pads].sum(-1).mean().item(),
        },
    )


def future(model: Model, trace: Trace, edits: Edits) -> View:
    """Swap the target's last word for the model's runner-up, and measure what moves."""
    written = list(trace.predicted_tokens)
    words = [i for i, token in enumerate(written[:-1]) if token.text.isalnum()]
    last = words[-1] if words else max(0, len(written) - 2)
    ranked = trace["probabilities"][last].argsort(descending=True).tolist()
    rivals = (i for i in ranked if i >= len(CONTROL) and i != written[last].id)
    written[last] = model.vocabulary.token(next(rivals))
    source = [trace.source_tokens]
    [same], [other] = (
        model.record(source, [row], edits) for row in (trace.predicted_tokens, written)
    )
    top = stack_output(model.config, "decoder")
    return View(
        "future",
        {
            "tokens": sentence(model, trace),
            "swapped": labels(model, other.target_tokens, "target"),
            "at": min(last + 1, len(written) - 1),
            "change": (other[top] - same[top]).norm(dim=-1),
        },
    )
