"""Add & Norm: what surrounds attention."""

from typing import TypedDict

from torch import Tensor

from ...model.config import Config
from ...page.pictures.labels import Label, asking_tokens, labels, longest_word
from ...page.pictures.norms import before_gain
from ...page.pictures.view import View
from ...runs.model import Model
from ...runs.sites import Site
from ...runs.switches import Switch, is_in
from ...runs.trace import Trace


class Stage(TypedDict):
    name: str
    vectors: Tensor  # [position, d_model]
    mean: Tensor
    variance: Tensor
    off: bool


class Side(TypedDict):
    tokens: list[Label]
    side: str  # "s" for the source, "t" for the target
    opening: int  # the token that it opens on


class AddAndNorm(Side):
    rows: list[Stage]


class FeedForward(Side):
    input: Tensor  # [position, d_model], as is out
    hidden: Tensor  # [position, d_ff], as is activation
    activation: Tensor
    out: Tensor


def missing_parts(config: Config, site: Site, off: tuple[Switch, ...]) -> set[str]:
    """What is switched off in this sublayer, or was never built."""
    never = {part for part in ("residual", "norm") if not is_in(config, part)}
    return never | {switch.part for switch in off if switch.covers(site)}


def add_and_norm(model: Model, trace: Trace, site: Site, off: tuple[Switch, ...]) -> View:
    x, out, total, result = (trace[site.point(name)] for name in ("input", "out", "sum", "norm"))
    config = model.config
    missing = missing_parts(config, site, off)
    adding = [("out", out, "ffn" in missing), ("sum", total, "residual" in missing)]
    norming = [("norm", result, "norm" in missing)]
    if "norm" not in missing:
        norming.insert(0, ("standard", before_gain(model, trace, site), False))
    stages = [
        ("input", x, False),
        *(norming + adding if config.norm == "pre" else adding + norming),
    ]
    rows: list[Stage] = [
        {
            "name": name,
            "vectors": vectors,
            "mean": vectors.mean(-1),
            "variance": vectors.var(-1, correction=0),
            "off": is_off,
        }
        for name, vectors, is_off in stages
    ]
    return View("block/norm", AddAndNorm(**_tokens(model, trace, site), rows=rows))


def feed_forward(model: Model, trace: Trace, site: Site) -> View:
    data = FeedForward(
        **_tokens(model, trace, site),
        input=trace[site.reading(model.config)],
        hidden=trace[site.point("hidden")],
        activation=trace[site.point("activation")],
        out=trace[site.point("out")],
    )
    return View("block/ffn", data)


def _tokens(model: Model, trace: Trace, site: Site) -> Side:
    side, tokens, telling = "source", trace.source_tokens, trace.source_tokens
    if site.stack == "decoder":
        side, tokens, telling = "target", trace.target_tokens, asking_tokens(model, trace)
    return {
        "tokens": labels(model, tokens, side),
        "side": side[0],
        "opening": longest_word(telling),
    }
