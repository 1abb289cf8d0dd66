"""The paper's Transformer with some of its choices made differently.

Each variant is a small part, swapped in once when the network is built.
"""

import math
from collections.abc import Callable
from dataclasses import fields
from functools import partial

import torch
from torch import Tensor, nn

from ..attention import Attention, Cache, MultiHeadAttention, attention, padding_mask
from ..config import Config
from ..layers import AddNorm, FeedForward
from ..network import Transformer
from ..probe import UNWATCHED, Probe
from .experts import Experts
from .grouped_heads import GroupedHeads, grouped, key_heads
from .later import LaterChoices
from .pre_norm import PreNorm
from .qk_norm import QKNorm
from .rms_norm import RMSNorm
from .rotary import rotary, rotate
from .swiglu import GatedFeedForward
from .unscaled import unscaled

POSITIONS = ("sinusoidal", "learned", "rotary", "none")
NORMS = ("post", "pre", "none")
ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "relu": nn.ReLU,
    "gelu": nn.GELU,
    "gelu_tanh": partial(nn.GELU, "tanh"),
    "swiglu": nn.SiLU,
    "geglu": partial(nn.GELU, "tanh"),
}
GATED = ("swiglu", "geglu")
NORM_KINDS: dict[str, Callable[[int, float], nn.Module]] = {"layer": nn.LayerNorm, "rms": RMSNorm}
_QKV, _FFN = ("w_q", "w_k", "w_v"), ("w_1", "w_2", "w_3")
# Each choice, with the linear maps that it leaves without a bias.
BIASES: dict[str, tuple[str, ...]] = {
    "all": (),
    "attention": _FFN,
    "qkv": ("w_o", *_FFN),
    "ffn": (*_QKV, "w_o"),
    "none": (*_QKV, "w_o", *_FFN),
}


def _no_residual(_x: Tensor, out: Tensor) -> Tensor:
    return out


def layer_norm(config: Config) -> nn.Module:
    if config.norm == "none":
        return nn.Identity()
    return NORM_KINDS[config.norm_kind](config.d_model, config.norm_eps)


def _feed_forward(paper: FeedForward, config: Config) -> FeedForward:
    network = GatedFeedForward(config) if config.activation in GATED else paper
    network.activation = ACTIVATIONS[config.activation]()
    return network


def _experts(config: Config) -> nn.Module:
    experts = [_feed_forward(FeedForward(config), config) for _ in range(config.experts)]
    return Experts(experts, config)


def _heads(paper: MultiHeadAttention, config: Config, reads_itself: bool) -> nn.Module:
    """Steps are listed from the last to the first: each hands on to the one above it."""
    heads = GroupedHeads(config) if config.kv_heads or config.head_width else paper
    attend: Attention = attention if config.scaling else unscaled
    if key_heads(config) < config.heads:
        attend = partial(grouped, attend)
    heads.attention = attend
    if config.positions == "rotary" and reads_itself:
        heads.prepare = partial(rotary, partial(rotate, config=config))
    if config.qk_norm and reads_itself:
        heads.prepare = QKNorm(heads.prepare, config)
    return heads


def _drop_biases(sublayer: nn.Module, config: Config) -> None:
    for name, part in sublayer.named_modules():
        if name.rpartition(".")[2] in BIASES[config.biases]:
            part.register_parameter("bias", None)


def redesign(layer: nn.Module, config: Config) -> nn.Module:
    """Swap the parts of one of the paper's layers for those that `config` asks for."""
    for name, wrapped in list(layer.named_children()):
        sublayer = wrapped.get_submodule("sublayer")
        if isinstance(sublayer, FeedForward):
            sublayer = _experts(config) if config.experts else _feed_forward(sublayer, config)
        elif isinstance(sublayer, MultiHeadAttention):
            sublayer = _heads(sublayer, config, name == "self_attention")
        _drop_biases(sublayer, config)
        wrapping = (PreNorm if config.norm == "pre" else AddNorm)(sublayer, config)
        wrapping.norm = layer_norm(config)
        if not config.residuals:
            wrapping.add = _no_residual
        layer.add_module(name, wrapping)
    return layer


class Variant(Transformer):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        for layer in (*self.encoder, *self.decoder):
            redesign(layer, config)
        if config.positions == "learned":
            self.learned = nn.Embedding(config.max_positions, config.d_model)
        if config.norm == "pre":  # nothing has normalised the last sum yet
            self.encoder_norm, self.decoder_norm = layer_norm(config), layer_norm(config)

    def positions(self, places: Tensor) -> Tensor:
        if self.config.positions == "learned":
            return self.learned.weight[places] * math.sqrt(self.config.d_model)  # as for tokens
        waves = super().positions(places)
        return waves if self.config.positions == "sinusoidal" else torch.zeros_like(waves)

    def target_mask(self, target: Tensor, start: int) -> Tensor:
        if self.config.causal_mask:
            return super().target_mask(target, start)
        return padding_mask(target).expand(-1, -1, target.size(1), -1)

    def encode(self, source: Tensor, probe: Probe = UNWATCHED) -> Tensor:
        x = super().encode(source, probe)
        return probe("encoder.final_norm", self.encoder_norm(x)) if self._ends_in_norm else x

    def decode(
        self,
        target: Tensor,
        memory: Tensor,
        source: Tensor,
        probe: Probe = UNWATCHED,
        cache: Cache | None = None,
    ) -> Tensor:
        # Unmasked, a new token changes the positions before it, so nothing can be kept.
        cache = cache if self.config.causal_mask else None
        x = super().decode(target, memory, source, probe, cache)
        return probe("decoder.final_norm", self.decoder_norm(x)) if self._ends_in_norm else x

    @property
    def _ends_in_norm(self) -> bool:
        return self.config.norm == "pre"


def departures(config: Config) -> dict[str, object]:
    """The design choices in which `config` differs from the paper."""
    names = ["positions", "scaling", "causal_mask", "residuals", "norm", "norm_eps", "activation"]
    names += [field.name for field in fields(LaterChoices)]
    return {n: getattr(config, n) for n in names if getattr(config, n) != getattr(Config, n)}


def check_choices(config: Config) -> None:
    """Raises ValueError unless the parts that `config` asks for exist, and fit together."""
    known = {
        "positions": (*POSITIONS, "relative"),
        "norm": NORMS,
        "norm_kind": NORM_KINDS,
        "biases": BIASES,
    }
    for name, choices in (known | {"activation": ACTIVATIONS}).items():
        if getattr(config, name) not in choices:
            raise ValueError(f"unknown {name} {getattr(config, name)!r}")
    if config.positions == "rotary" and config.d_k % 2:
        raise ValueError(f"rotary positions need an even d_k, not {config.d_k}")
    if config.kv_heads < 0 or config.heads % key_heads(config):
        raise ValueError(f"{config.heads} heads cannot share {config.kv_heads} heads of keys")
    if config.experts and not 1 <= config.active_experts <= config.experts:
        raise ValueError(f"cannot choose {config.active_experts} of {config.experts} experts")


def build(config: Config) -> Transformer:
    check_choices(config)
    if config.positions == "relative" or not (config.tied and config.scaled_embeddings):
        raise ValueError("relative positions, and an unscaled or untied embedding, are T5's")
    return Variant(config) if departures(config) else Transformer(config)
