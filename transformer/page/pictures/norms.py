"""The inside of a norm, which a trace does not record."""

import torch
from torch import Tensor

from ...runs.model import Model
from ...runs.sites import Site
from ...runs.trace import Trace

_LEAST_GAIN = 1e-3
_WRAPPINGS = {"encoder": "self_attention", "decoder": "self_attention", "cross": "cross_attention"}


@torch.no_grad()
def before_gain(model: Model, trace: Trace, site: Site) -> Tensor:
    """[position, d_model]: the norm's recorded result, with its γ and β undone.

    So a learner's own norm shows as it is. Only where γ is about 0 does the formula fill in.
    """
    config, wrapping = model.config, _WRAPPINGS.get(site.kind, "feed_forward")
    norm = model.network.get_submodule(f"{site.stack}.{site.layer}.{wrapping}.norm")
    gain, result = norm.get_parameter("weight").float(), trace[site.point("norm")]
    x = trace[site.point("input" if config.norm == "pre" else "sum")]
    if config.norm_kind == "layer":
        x, result = x - x.mean(-1, keepdim=True), result - norm.get_parameter("bias")
    by_formula = torch.nn.functional.rms_norm(x, gain.shape, eps=config.norm_eps)
    return torch.where(gain.abs() < _LEAST_GAIN, by_formula, result / gain)
