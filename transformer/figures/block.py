"""Chapter 3: what surrounds attention."""

from ..runner import Model
from ..sites import Site
from ..switches import Switch
from ..trace import Trace
from .view import Data, View, labels, longest_word


def add_and_norm(model: Model, trace: Trace, site: Site, off: tuple[Switch, ...]) -> View:
    x, out, total, result = (trace[site.point(name)] for name in ("input", "out", "sum", "norm"))
    missing = {switch.part for switch in off if switch.covers(site)}
    stages = [
        ("input", x, False),
        ("out", out, "ffn" in missing),
        ("sum", total, "residual" in missing),
    ]
    if "norm" not in missing:
        variance = total.var(-1, correction=0, keepdim=True)
        standard = (total - total.mean(-1, keepdim=True)) / (variance + 1e-5).sqrt()
        stages.append(("standard", standard, False))
    stages.append(("norm", result, "norm" in missing))
    rows = [
        {
            "name": name,
            "vectors": vectors,
            "mean": vectors.mean(-1),
            "variance": vectors.var(-1, correction=0),
            "off": is_off,
        }
        for name, vectors, is_off in stages
    ]
    return View("norm", _tokens(model, trace, site) | {"rows": rows})


def feed_forward(model: Model, trace: Trace, site: Site) -> View:
    data = {name: trace[site.point(name)] for name in ("input", "hidden", "activation", "out")}
    return View("ffn", data | _tokens(model, trace, site))


def _tokens(model: Model, trace: Trace, site: Site) -> Data:
    side, tokens, telling = "source", trace.source_tokens, trace.source_tokens
    if site.stack == "decoder":
        side, tokens, telling = "target", trace.target_tokens, trace.predicted_tokens
    return {
        "tokens": labels(model, tokens, side),
        "side": side[0],
        "opening": longest_word(telling),
    }
