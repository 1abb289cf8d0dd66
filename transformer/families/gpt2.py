"""GPT-2 (Radford et al., 2019): the decoder alone, with pre-norm and learned positions."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from torch import Tensor

from ..model.config import Config
from ..model.parts.single_stack import DecoderOnly
from ..runs.language_model import LanguageModel
from .family import LABELS, Family, activation, in_layers, require_causal_mask
from .files import Json, require
from .pieces import Published, prompt_pieces

_LAYER = {
    "ln_1": "self_attention.norm",
    "attn.c_attn": "self_attention.sublayer.w_qkv",
    "attn.c_proj": "self_attention.sublayer.w_o",
    "ln_2": "feed_forward.norm",
    "mlp.c_fc": "feed_forward.sublayer.w_1",
    "mlp.c_proj": "feed_forward.sublayer.w_2",
}
_NAMES = {"wte": "embedding", "wpe": "learned", "ln_f": "decoder_norm", "lm_head": "output"}
_NAMES |= {"score": LABELS, "classifier": LABELS}
_ALIASES = {"hidden_size": "n_embd", "max_position_embeddings": "n_positions"}
_ALIASES |= {"num_attention_heads": "n_head", "num_hidden_layers": "n_layer"}


class Gpt2(Family, LanguageModel):
    family = "gpt2"
    network_type, prefix = DecoderOnly, "transformer."
    names = _NAMES | in_layers("h", "decoder", _LAYER)
    aliases = _ALIASES

    @staticmethod
    def config_of(published: Json) -> Config:
        require(published, add_cross_attention=False, scale_attn_by_inverse_layer_idx=False)
        require_causal_mask(published, published.get("n_positions", 1024))
        get = published.get
        return Config(
            vocab_size=published["vocab_size"],
            d_model=published["n_embd"],
            heads=published["n_head"],
            d_ff=get("n_inner") or 4 * published["n_embd"],
            encoder_layers=0,
            decoder_layers=published["n_layer"],
            positions="learned",
            max_positions=get("n_positions", 1024),
            scaling=get("scale_attn_weights", True),
            norm="pre",
            norm_eps=get("layer_norm_epsilon", 1e-5),
            activation=activation("activation_function", get("activation_function", "gelu_new")),
            scaled_embeddings=False,
            tied=get("tie_word_embeddings", True),
        )

    @staticmethod
    def vocabulary_of(folder: Path, config: Config) -> Published:
        return prompt_pieces(folder, config)

    @classmethod
    def renamed(cls, stored: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """GPT-2 stores a matrix as [in, out], and Q, K and V in one."""
        for name, tensor in super().renamed(stored):
            tensor = tensor.t() if ".sublayer." in name else tensor
            if "w_qkv" in name:
                yield from zip(
                    (name.replace("qkv", x) for x in "qkv"), tensor.chunk(3), strict=True
                )
            else:
                yield name, tensor
