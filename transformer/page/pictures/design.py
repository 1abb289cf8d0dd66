"""The map of a model, whether it is open or is about to be trained."""

from ...model.config import Config
from ...model.parts.tops import top_of
from .view import Data

_SIZES = ("encoder_layers", "decoder_layers", "d_model", "heads", "kv_heads", "experts")
_PARTS = ("norm", "norm_kind", "positions", "activation")


def design(config: Config) -> Data:
    """In the words of the Train page's settings, which describe a model in the same way."""
    chosen = {name: getattr(config, name) for name in (*_SIZES, *_PARTS)}
    if (top := top_of(config)).kind != "output layer":
        steps = ["dense" if step else "normalise" for step in top.steps]
        last = top.scoring if top.labels else ["none", *steps][-1]
        chosen["top"] = {"kind": top.kind, "pooling": [*top.pooling, ""][0], "last": last}
    return chosen | {"residuals": "on" if config.residuals else "off"}
