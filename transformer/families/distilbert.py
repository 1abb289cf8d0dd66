"""DistilBERT (Sanh et al., 2019): half of BERT's layers, taught to copy it, and no segments."""

from ..model.parts.tops import Dense, ReaderConfig, Top
from .bert import EMBEDDINGS, POOLER, Bert
from .family import LABELS, activation, in_layers
from .files import Json, require

_LAYER = {
    "attention.q_lin": "self_attention.sublayer.w_q",
    "attention.k_lin": "self_attention.sublayer.w_k",
    "attention.v_lin": "self_attention.sublayer.w_v",
    "attention.out_lin": "self_attention.sublayer.w_o",
    "sa_layer_norm": "self_attention.norm",
    "ffn.lin1": "feed_forward.sublayer.w_1",
    "ffn.lin2": "feed_forward.sublayer.w_2",
    "output_layer_norm": "feed_forward.norm",
}
_TOPS = {
    "vocab_transform": "guess.0",
    "vocab_layer_norm": "guess.2",
    "vocab_projector": "output",
    "pre_classifier": POOLER,
    "classifier": LABELS,
}
_ALIASES = {"hidden_size": "dim", "num_attention_heads": "n_heads", "num_hidden_layers": "n_layers"}


class DistilBert(Bert):
    """With `sinusoidal_pos_embds` the table of positions began as waves. Its file holds it too."""

    prefix = "distilbert."
    names = EMBEDDINGS | in_layers("transformer.layer", "encoder", _LAYER) | _TOPS
    aliases = _ALIASES

    @staticmethod
    def config_of(published: Json) -> ReaderConfig:
        require(published, is_decoder=False, is_causal=False)
        return ReaderConfig(
            vocab_size=published["vocab_size"],
            d_model=published["dim"],
            heads=published["n_heads"],
            d_ff=published["hidden_dim"],
            encoder_layers=published["n_layers"],
            decoder_layers=0,
            positions="learned",
            max_positions=published.get("max_position_embeddings", 512),
            norm_eps=1e-12,
            activation=activation("activation", published.get("activation", "gelu")),
            scaled_embeddings=False,
            waves=bool(published.get("sinusoidal_pos_embds")),
        )

    @staticmethod
    def classifier(published: Json) -> Top:
        return Top("labels", ("cls",), steps=(Dense(published["dim"], "ReLU"),))
