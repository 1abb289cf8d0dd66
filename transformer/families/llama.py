"""Llama (Touvron et al., 2023): pre-norm, RMSNorm, rotary positions, SwiGLU and grouped heads."""

from pathlib import Path
from typing import Any

from ..model.config import Config
from ..model.parts.single_stack import DecoderOnly
from ..runs.language_model import LanguageModel
from .family import GATES, LABELS, WINDOWS, Family, activation, in_layers, require_causal_mask
from .files import Json, Unsupported, require
from .pieces import Published, prompt_pieces

_LAYER = {
    "input_layernorm": "self_attention.norm",
    **{f"self_attn.{x}_proj": f"self_attention.sublayer.w_{x}" for x in "qkvo"},
    "post_attention_layernorm": "feed_forward.norm",
    "mlp.gate_proj": "feed_forward.sublayer.w_1",
    "mlp.down_proj": "feed_forward.sublayer.w_2",
    "mlp.up_proj": "feed_forward.sublayer.w_3",
}
_NAMES = {"embed_tokens": "embedding", "norm": "decoder_norm", "lm_head": "output"}
_NAMES |= {"score": LABELS}
_LEAST_WINDOW = 128  # a model with a wider one is run only as far as its edge
_BIASES = (("none", "ffn"), ("attention", "all"))  # by attention_bias, then by mlp_bias


class Llama(Family, LanguageModel):
    family = "llama"
    network_type, prefix = DecoderOnly, "model.|transformer."
    names = _NAMES | in_layers("layers", "decoder", _LAYER)

    @staticmethod
    def config_of(published: Json) -> Config:
        require_causal_mask(published, _LEAST_WINDOW)
        get, heads = published.get, published["num_attention_heads"]
        windows = [width for option in WINDOWS if (width := get(option) or 0) > 0]
        return Config(
            vocab_size=published["vocab_size"],
            d_model=published["hidden_size"],
            heads=heads,
            kv_heads=get("num_key_value_heads") or heads,
            head_width=get("head_dim") or 0,
            d_ff=published["intermediate_size"],
            encoder_layers=0,
            decoder_layers=published["num_hidden_layers"],
            max_positions=min([get("max_position_embeddings", 2048), *windows]),
            norm="pre",
            norm_kind="rms",
            norm_eps=get("rms_norm_eps", 1e-6),
            activation=activation("hidden_act", get("hidden_act", "silu"), GATES),
            biases=_BIASES[bool(get("attention_bias"))][bool(get("mlp_bias"))],
            scaled_embeddings=False,
            tied=get("tie_word_embeddings", False),
            **_rotary(published),
        )

    @staticmethod
    def vocabulary_of(folder: Path, config: Config) -> Published:
        return prompt_pieces(folder, config)


def _rotary(published: Json) -> dict[str, Any]:
    """`transformers` 5 keeps in rope_parameters what was in rope_theta and rope_scaling."""
    rope = published.get("rope_scaling") or published.get("rope_parameters") or {}
    if by_layer := [kind for kind, value in rope.items() if isinstance(value, dict)]:
        raise Unsupported(f"rope_parameters {by_layer[0]}")
    require({**published, **rope}, partial_rotary_factor=1)
    plain = {"positions": "rotary", "rotary_halves": True}
    plain["rotary_base"] = rope.get("rope_theta", published.get("rope_theta", 10_000))
    match rope.get("rope_type") or rope.get("type") or "default":
        case "default":
            return plain
        case "linear":  # no wave is shorter than 2π, so all are stretched
            stretch = {"slow_wavelength": 2, "fast_wavelength": 1}
        case "llama3":
            option, longest = "original_max_position_embeddings", "max_position_embeddings"
            trained_on = published.get(option) or rope.get(option) or published[longest]
            stretch = {
                "slow_wavelength": trained_on / rope["low_freq_factor"],
                "fast_wavelength": trained_on / rope["high_freq_factor"],
            }
        case other:
            raise Unsupported(f"rope_type {other}")
    return plain | stretch | {"rotary_stretch": rope["factor"]}
