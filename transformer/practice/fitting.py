"""A shipped model with a learner's function in place of one of its parts.

Each function here changes one freshly loaded network. With a right answer it computes what it did.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import InputError
from ..families import model_file
from ..model.attention import MultiHeadAttention
from ..model.config import PAD
from ..model.parts.rms_norm import RMSNorm
from ..model.parts.rotary import rotary
from ..model.probe import Probe
from ..runs.model import Model
from . import fitting_attention as attending
from . import fitting_blocks as blocks
from .exercise import Exercise, Function
from .fitting_blocks import each, set_forward

_RANK, _SCALE = 8, 2.0  # of the adapters


def _in_attention(way: Function) -> Callable[[Any, Function], None]:
    def fit(network: Any, part: Function) -> None:
        def attend(q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe) -> Tensor:
            return way(part, *attending.same_batch(q, k, v), mask, probe)

        for block in each(network, MultiHeadAttention):
            block.attention = attend

    return fit


def _kv_cache(network: Any, part: Function) -> None:
    for layer in network.decoder:
        layer.self_attention.sublayer.attention = partial(attending.step_by_step, part)


def _grouped_heads(network: Any, part: Function) -> None:
    for block in each(network, MultiHeadAttention):
        block.attention = partial(attending.in_groups, part)


def _rotary(network: Any, part: Function) -> None:
    base = float(network.config.rotary_base)

    def turn(x: Tensor, starts: Tensor) -> Tensor:
        """A row at a time, as each has its own start. Padding stands before position 0."""
        rows = []
        for row, start in zip(x.split(1), starts.flatten().expand(len(x)).tolist(), strict=True):
            padding = max(0, -start)
            turned = part(row[:, :, padding:], start + padding, base)
            rows.append(torch.cat([row[:, :, :padding], turned], 2))
        return torch.cat(rows)

    for block in each(network, MultiHeadAttention):
        block.prepare = partial(rotary, turn)


def _masks(network: Any, part: Function) -> None:
    network.target_mask = lambda target, start: part(target, PAD).bool()[:, None, start:]


def _sinusoids(network: Any, part: Function) -> None:
    d_model = network.config.d_model
    network.positions = lambda places: part(int(places.max()) + 1, d_model)[places]


def _layer_norm(network: Any, part: Function) -> None:
    set_forward(each(network, nn.LayerNorm), lambda own, x: part(x, own.weight, own.bias, own.eps))


def _rms_norm(network: Any, part: Function) -> None:
    set_forward(each(network, RMSNorm), lambda own, x: part(x, own.weight, own.eps))


def _lora(network: Any, part: Function) -> None:
    """Each matrix loses its strongest directions to an adapter, which must put them back."""
    for linear in (linears := each(network, nn.Linear)):
        u, strengths, v = torch.linalg.svd(linear.weight.detach().T, full_matrices=False)
        linear.a, linear.b = u[:, :_RANK] * strengths[:_RANK] / _SCALE, v[:_RANK]

    def forward(own: Any, x: Tensor) -> Tensor:  # this model has no biases
        return part(x, own.weight.T - _SCALE * own.a @ own.b, own.a, own.b, _SCALE * _RANK)

    set_forward(linears, forward)


FITTINGS: dict[str, Callable[[Any, Function], None]] = {
    "softmax": _in_attention(attending.with_softmax),
    "attention": _in_attention(attending.whole),
    "masks": _masks,
    "multi-head": blocks.multi_head,
    "sinusoids": _sinusoids,
    "layer-norm": _layer_norm,
    "encoder-layer": blocks.encoder_layer,
    "kv-cache": _kv_cache,
    "rms-norm": _rms_norm,
    "rotary": _rotary,
    "grouped-heads": _grouped_heads,
    "swiglu": blocks.swiglu,
    "online-softmax": _in_attention(attending.in_tiles),
    "routing": blocks.routing,
    "lora": _lora,
}


def check_has_a_place(exercise: Exercise) -> None:
    if not exercise.in_network:
        raise InputError.of("practice.no_place", name=exercise.name)


def fitted(exercise: Exercise, function: Function) -> Model:
    check_has_a_place(exercise)

    def part(*arguments: Any) -> Any:
        """On copies, since it may work in place. They are contiguous, so that `view` works."""
        form = torch.contiguous_format
        result = function(
            *(x.clone(memory_format=form) if isinstance(x, Tensor) else x for x in arguments)
        )
        return result.float() if isinstance(result, Tensor) else result

    model = model_file.load(exercise.model)
    FITTINGS[exercise.name](model.network, part)
    return model
