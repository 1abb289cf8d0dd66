"""Qwen2 and Qwen3 (Yang et al., 2024 and 2025): Llama's design, with one change each."""

from dataclasses import replace

from ..model.config import Config
from .family import in_layers
from .files import Json, require
from .llama import Llama

_NORMS = {f"self_attn.{x}_norm": f"self_attention.sublayer.prepare.{x}_norm" for x in "qk"}


def _as_llama(published: Json) -> Config:
    """Qwen's window counts only if it is switched on, and its feed-forward has no biases."""
    require(published, use_sliding_window=False)
    return Llama.config_of({**published, "sliding_window": None, "mlp_bias": False})


class Qwen2(Llama):
    """Q, K and V have biases."""

    family = "qwen"

    @staticmethod
    def config_of(published: Json) -> Config:
        return replace(_as_llama(published), biases="qkv")


class Qwen3(Llama):
    """Each query and each key is normalised."""

    family = "qwen"
    names = Llama.names | in_layers("layers", "decoder", _NORMS)

    @staticmethod
    def config_of(published: Json) -> Config:
        return replace(_as_llama({"head_dim": 128, **published}), qk_norm=True)
