"""A shipped model with a learner's function in place of one of its parts.

Each function here changes one freshly loaded network. With a right answer it computes what it did.
"""

from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import InputError
from ..families import model_file
from ..model.attention import MultiHeadAttention
from ..model.config import PAD
from ..model.parts.experts import Experts
from ..model.parts.rms_norm import RMSNorm
from ..model.parts.rotary import rotary
from ..model.parts.swiglu import GatedFeedForward
from ..model.probe import UNWATCHED, Probe
from ..runs.model import Model
from . import fitting_attention as attending
from .exercise import Exercise, Function

_RANK, _SCALE = 8, 2.0  # of the adapters


def _each(network: nn.Module, kind: type) -> list[Any]:
    return [module for module in network.modules() if isinstance(module, kind)]


def _same_batch(*tensors: Tensor) -> list[Tensor]:
    """One target may be read against many sources, which only broadcasting would allow."""
    return [x.expand(max(map(len, tensors)), *x.shape[1:]) for x in tensors]


def _in_attention(way: Function) -> Callable[[Any, Function], None]:
    def fit(network: Any, part: Function) -> None:
        def attend(q: Tensor, k: Tensor, v: Tensor, mask: Tensor, probe: Probe) -> Tensor:
            return way(part, *_same_batch(q, k, v), mask, probe)

        for block in _each(network, MultiHeadAttention):
            block.attention = attend

    return fit


def _kv_cache(network: Any, part: Function) -> None:
    for layer in network.decoder:
        layer.self_attention.sublayer.attention = partial(attending.step_by_step, part)


def _grouped_heads(network: Any, part: Function) -> None:
    for block in _each(network, MultiHeadAttention):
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

    for block in _each(network, MultiHeadAttention):
        block.prepare = partial(rotary, turn)


def _masks(network: Any, part: Function) -> None:
    network.target_mask = lambda target, start: part(target, PAD).bool()[:, None, start:]


def _sinusoids(network: Any, part: Function) -> None:
    d_model = network.config.d_model
    network.positions = lambda places: part(int(places.max()) + 1, d_model)[places]


def _set_forward(modules: list[Any], forward: Function) -> None:
    """As a method, so that a copy of the network, as with fewer bits, uses its own weights."""
    for module in modules:
        module.forward = MethodType(forward, module)


def _layer_norm(network: Any, part: Function) -> None:
    _set_forward(
        _each(network, nn.LayerNorm), lambda own, x: part(x, own.weight, own.bias, own.eps)
    )


def _rms_norm(network: Any, part: Function) -> None:
    _set_forward(_each(network, RMSNorm), lambda own, x: part(x, own.weight, own.eps))


def _replace(modules: list[Any], theirs: Function) -> None:
    """For a part that has inner points, which the learner's function does not show.

    Ours still runs, for the pictures, and what a switch changes in ours is added to their result.
    """

    def forward(own: Any, *arguments: Any, **named: Any) -> Tensor:
        ours = partial(type(own).forward, own, **named)
        unwatched = [UNWATCHED if isinstance(one, Probe) else one for one in arguments]
        return theirs(own, *unwatched, **named) + (ours(*arguments) - ours(*unwatched))

    _set_forward(modules, forward)


def _multi_head(network: Any, part: Function) -> None:
    """Cross-attention is self-attention over both sentences, in which only the source is seen."""

    def theirs(own: Any, x: Tensor, _: Probe, mask: Tensor, **context: Any) -> Tensor:
        both, length = x, x.size(1)
        if "memory" in context:
            both = torch.cat(_same_batch(x, context["memory"]), 1)
            mask = nn.functional.pad(mask, (length, 0))
        mask = mask.expand(len(both), own.heads, both.size(1), both.size(1))
        return part(both, own.w_q, own.w_k, own.w_v, own.w_o, own.heads, mask)[:, :length]

    def decode_with_no_cache(own: Any, *arguments: Any) -> Tensor:
        return type(own).decode(own, *arguments[:4])

    _replace(_each(network, MultiHeadAttention), theirs)
    network.decode = MethodType(decode_with_no_cache, network)


def _encoder_layer(network: Any, part: Function) -> None:
    def theirs(own: Any, x: Tensor, mask: Tensor, probe: Probe) -> Tensor:
        first, second = own.self_attention, own.feed_forward
        maps = second.sublayer.w_1, second.sublayer.w_2
        return part(x, lambda y: first.sublayer(y, probe, mask), *maps, first.norm, second.norm)

    _replace([*network.encoder], theirs)


def _swiglu(network: Any, part: Function) -> None:
    _replace(_each(network, GatedFeedForward), lambda own, x, _: part(x, own.w_1, own.w_3, own.w_2))


def _routing(network: Any, part: Function) -> None:
    def theirs(own: Any, x: Tensor, probe: Probe) -> Tensor:
        experts = [lambda y, one=expert: one(y, probe) for expert in own.experts]
        return part(x.flatten(0, 1), own.router, experts, own.k).reshape(x.shape)

    _replace(_each(network, Experts), theirs)


def _lora(network: Any, part: Function) -> None:
    """Each matrix loses its strongest directions to an adapter, which must put them back."""
    for linear in (linears := _each(network, nn.Linear)):
        u, strengths, v = torch.linalg.svd(linear.weight.detach().T, full_matrices=False)
        linear.a, linear.b = u[:, :_RANK] * strengths[:_RANK] / _SCALE, v[:_RANK]

    def forward(own: Any, x: Tensor) -> Tensor:  # this model has no biases
        return part(x, own.weight.T - _SCALE * own.a @ own.b, own.a, own.b, _SCALE * _RANK)

    _set_forward(linears, forward)


FITTINGS: dict[str, Callable[[Any, Function], None]] = {
    "softmax": _in_attention(attending.with_softmax),
    "attention": _in_attention(attending.whole),
    "masks": _masks,
    "multi-head": _multi_head,
    "sinusoids": _sinusoids,
    "layer-norm": _layer_norm,
    "encoder-layer": _encoder_layer,
    "kv-cache": _kv_cache,
    "rms-norm": _rms_norm,
    "rotary": _rotary,
    "grouped-heads": _grouped_heads,
    "swiglu": _swiglu,
    "online-softmax": _in_attention(attending.in_tiles),
    "routing": _routing,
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
