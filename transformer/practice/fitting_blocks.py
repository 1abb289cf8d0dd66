"""A learner's function in place of a block whose inner steps are drawn, such as a whole layer.

The function returns only the block's output, so the reference block runs too, for the pictures.
The steps that the learner decides are read from their function, by calling it with stand-ins for
the layers that it is given, and take the place of the reference's. If the steps so found do not
lead to the learner's output, the reference's are recorded instead, and the trace's point
`difference` holds the learner's output minus the reference's. The pages then say so.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from types import MethodType
from typing import Any, Self

import torch
from torch import Tensor, nn

from ..errors import InputError
from ..model.attention import MultiHeadAttention
from ..model.parts.experts import Experts
from ..model.parts.swiglu import GatedFeedForward
from ..model.probe import UNWATCHED, Probe
from .exercise import Function
from .fitting_attention import queries_for, same_batch, weights_of

Points = dict[str, Tensor]  # the block's tensors so far, by name
Steps = dict[str, Callable[[Points], Tensor]]  # how the learner makes a point from earlier ones


def each(network: nn.Module, kind: type) -> list[Any]:
    return [module for module in network.modules() if isinstance(module, kind)]


def set_forward(modules: list[Any], forward: Function) -> None:
    """As a method, so that a copy of the network, as with fewer bits, uses its own weights."""
    for module in modules:
        module.forward = MethodType(forward, module)


class _WithSteps(Probe):
    """Puts the learner's steps in place of the reference's, before `probe` sees them."""

    def __init__(self, probe: Probe, steps: Steps) -> None:
        self.probe, self.steps, self.points, self.prefix = probe, steps, Points(), ""

    def at(self, scope: str) -> Self:
        scoped = copy(self)
        scoped.probe, scoped.prefix = self.probe.at(scope), f"{self.prefix}{scope}."
        return scoped

    def __call__(self, name: str, tensor: Tensor) -> Tensor:
        if step := self.steps.get(self.prefix + name):
            # Code that reads a layer's weights, or calls it on a slice, may fail on a stand-in.
            with suppress(InputError, KeyError, RuntimeError):
                tensor = step(self.points).reshape(tensor.shape)
        self.points[self.prefix + name] = tensor = self.probe(name, tensor)
        return tensor


def _replace(modules: list[Any], theirs: Function, steps_of: Callable[..., Steps]) -> None:
    """Both functions take a module and the arguments of its `forward`, less the probe."""

    def forward(own: Any, *arguments: Any, **named: Any) -> Tensor:
        def block(probe: Probe, steps: Steps) -> Tensor:
            stepping = _WithSteps(probe, steps)
            given = [stepping if isinstance(one, Probe) else one for one in arguments]
            return type(own).forward(own, *given, **named)

        [probe] = (one for one in arguments if isinstance(one, Probe))
        inputs = [one for one in arguments if one is not probe]
        output = theirs(own, *inputs, **named)
        if probe is UNWATCHED:
            return output
        for steps in (steps_of(own, *inputs, **named), {}):
            usual = block(UNWATCHED, steps)
            if agrees := torch.allclose(usual, output, rtol=1e-3, atol=1e-3, equal_nan=True):
                break
        switched = block(probe, steps)
        probe("difference", torch.zeros_like(output) if agrees else output - usual)
        return switched + (output - usual)

    set_forward(modules, forward)


def _stand_in(layer: nn.Module, forward: Function) -> nn.Module:
    """It has the layer's attributes, such as `in_features`, and another result."""
    layer = copy(layer)
    layer.forward = forward
    return layer


def _giving(layer: nn.Module, result: Tensor) -> nn.Module:
    return _stand_in(layer, lambda _: result.clone(memory_format=torch.contiguous_format))


def _passing(layer: nn.Module) -> nn.Module:
    return _stand_in(layer, lambda x: x)


def multi_head(network: Any, part: Function) -> None:
    """Cross-attention is self-attention over both sentences, in which only the source is seen."""

    def attend(own: Any, maps: Any, x: Tensor, mask: Tensor, memory: Tensor | None) -> Tensor:
        both, length = x, x.size(1)
        if memory is not None:
            both, mask = torch.cat(same_batch(x, memory), 1), nn.functional.pad(mask, (length, 0))
        mask = mask.expand(len(both), own.heads, both.size(1), both.size(1))
        return part(both, *maps, own.heads, mask)[:, :length]

    def theirs(own: Any, x: Tensor, mask: Tensor, memory: Any = None, **_: Any) -> Tensor:
        return attend(own, (own.w_q, own.w_k, own.w_v, own.w_o), x, mask, memory)

    def steps(own: Any, x: Tensor, memory: Any = None, **_: Any) -> Steps:
        before, after = (0, 0) if memory is None else (x.size(1), memory.size(1))

        def giving(layer: nn.Module, heads: Tensor, *padding: int) -> nn.Module:
            joined = heads.transpose(1, 2).flatten(2)
            return _giving(layer, nn.functional.pad(joined, (0, 0, *padding)))

        def weights(points: Points) -> Tensor:
            q, k, v = same_batch(points["q"], points["k"], points["v"])
            q = queries_for(points["scaled"], q, points["scores"] / math.sqrt(k.size(-1)))
            w_q, w_k = giving(own.w_q, q, 0, after), giving(own.w_k, k, before, 0)

            def heads(values: Tensor) -> Tensor:
                maps = w_q, w_k, giving(own.w_v, values, before, 0), _passing(own.w_o)
                return own.split(attend(own, maps, x, points["mask"], memory))

            return weights_of(heads, v)

        return {"weights": weights}

    def decode_with_no_cache(own: Any, *arguments: Any) -> Tensor:
        return type(own).decode(own, *arguments[:4])

    _replace(each(network, MultiHeadAttention), theirs, steps)
    network.decode = MethodType(decode_with_no_cache, network)


def encoder_layer(network: Any, part: Function) -> None:
    """A sum is what the learner gives to a norm, and the activation what they give to W₂."""

    def layers(own: Any) -> dict[str, nn.Module]:
        """In the order of the function's arguments, by the point that each makes."""
        ffn, norms = own.feed_forward.sublayer, (own.self_attention.norm, own.feed_forward.norm)
        names = "ffn.hidden", "ffn.out", "self.norm", "ffn.norm"
        return dict(zip(names, (ffn.w_1, ffn.w_2, *norms), strict=True))

    def theirs(own: Any, x: Tensor, mask: Tensor) -> Tensor:
        attention = own.self_attention.sublayer
        return part(x, lambda y: attention(y, UNWATCHED, mask), *layers(own).values())

    def inputs(own: Any, points: Points) -> Points:
        """What each layer is given, if those that have run already answer as they did."""
        given = Points()

        def noting(name: str, layer: nn.Module) -> nn.Module:
            def forward(x: Tensor) -> Tensor:
                given.setdefault(name, x.clone())
                return points[name].clone() if name in points else layer(x)

            return _stand_in(layer, forward)

        stand_ins = [noting(name, layer) for name, layer in layers(own).items()]
        part(points["self.input"], lambda _: points["self.out"].clone(), *stand_ins)
        return given

    def steps(own: Any, *_: Tensor) -> Steps:
        return {
            "self.sum": lambda points: inputs(own, points)["self.norm"],
            "ffn.activation": lambda points: inputs(own, points)["ffn.out"],
            "ffn.sum": lambda points: inputs(own, points)["ffn.norm"],
        }

    _replace([*network.encoder], theirs, steps)


def swiglu(network: Any, part: Function) -> None:
    """The gate is what gets through to W₂ when the content is all ones."""

    def steps(own: Any, x: Tensor) -> Steps:
        def gate(points: Points) -> Tensor:
            hidden, ones = points["hidden"], torch.ones_like(points["hidden"])
            return part(x, _giving(own.w_1, hidden), _giving(own.w_3, ones), _passing(own.w_2))

        return {"gate": gate}

    blocks = each(network, GatedFeedForward)
    _replace(blocks, lambda own, x: part(x, own.w_1, own.w_3, own.w_2), steps)


def routing(network: Any, part: Function) -> None:
    """The shares are the output when the i-th expert always answers with the i-th unit vector."""

    def mixed(own: Any, x: Tensor, experts: list[Any]) -> Tensor:
        return part(x.flatten(0, 1), own.router, experts, own.k).reshape(x.shape)

    def theirs(own: Any, x: Tensor) -> Tensor:
        return mixed(own, x, [lambda y, one=one: one(y, UNWATCHED) for one in own.experts])

    def steps(own: Any, x: Tensor) -> Steps:
        def shares() -> Tensor:
            units = torch.eye(len(own.experts), x.size(-1))
            experts = [lambda y, unit=unit: unit.expand_as(y).clone() for unit in units]
            return mixed(own, x, experts)[..., : len(units)]

        def chosen(points: Points) -> Tensor:  # among equal shares, the router's order decides
            return (shares().abs() + 1e-6 * points["router"]).topk(own.k).indices

        return {"chosen": chosen, "shares": lambda points: shares().gather(-1, points["chosen"])}

    _replace(each(network, Experts), theirs, steps)
