"""BERT (Devlin et al., 2019): the encoder alone, which guesses hidden tokens or gives labels."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from ..model.config import Config
from ..model.parts.single_stack import EncoderOnly
from ..model.parts.tops import Dense, ReaderConfig, Top, top_of
from ..model.probe import Probe
from ..runs.model import Rows, ids_of
from ..text.vocabulary import Token
from .family import LABELS, activation, in_layers
from .files import Json, require
from .pieces import Published, marked_pieces
from .reader import Reader
from .top_files import task

_LAYER = {
    "attention.self.query": "self_attention.sublayer.w_q",
    "attention.self.key": "self_attention.sublayer.w_k",
    "attention.self.value": "self_attention.sublayer.w_v",
    "attention.output.dense": "self_attention.sublayer.w_o",
    "attention.output.LayerNorm": "self_attention.norm",
    "intermediate.dense": "feed_forward.sublayer.w_1",
    "output.dense": "feed_forward.sublayer.w_2",
    "output.LayerNorm": "feed_forward.norm",
}
EMBEDDINGS = {
    "embeddings.word_embeddings": "embedding",
    "embeddings.position_embeddings": "learned",
    "embeddings.token_type_embeddings": "segments",
    "embeddings.LayerNorm": "input_norm",
}
STACK = EMBEDDINGS | in_layers("encoder.layer", "encoder", _LAYER)
POOLER = "top.pooler.steps.0.0"
_TOPS = {
    "cls.predictions.transform.dense": "guess.0",
    "cls.predictions.transform.LayerNorm": "guess.2",
    "cls.predictions": "output",
    "cls.predictions.decoder": "output",
    "pooler.dense": POOLER,
    "classifier": LABELS,
}
_TIED = {"output.weight": "embedding.weight", "output.bias": "bias"}


class Bert(Reader):
    """What it "writes" is the input with each [MASK] filled. `target` is a second segment."""

    family = "bert"
    network_type, prefix = EncoderOnly, "bert."
    names = STACK | _TOPS

    @staticmethod
    def config_of(published: Json) -> ReaderConfig:
        require(published, position_embedding_type="absolute")
        require(published, add_cross_attention=False, is_decoder=False, is_causal=False)
        return ReaderConfig(
            vocab_size=published["vocab_size"],
            d_model=published["hidden_size"],
            heads=published["num_attention_heads"],
            d_ff=published["intermediate_size"],
            encoder_layers=published["num_hidden_layers"],
            decoder_layers=0,
            positions="learned",
            max_positions=published.get("max_position_embeddings", 512),
            segments=published.get("type_vocab_size", 2),
            norm_eps=published.get("layer_norm_eps", 1e-12),
            activation=activation("hidden_act", published.get("hidden_act", "gelu")),
            scaled_embeddings=False,
        )

    @staticmethod
    def classifier(published: Json) -> Top:
        return Top("labels", ("cls",), steps=(Dense(published["hidden_size"]),))

    @classmethod
    def topped(cls, folder: Path, published: Json, config: Config) -> Config:
        """Our output layer is the table of embeddings. Other tops have nothing to tie to it."""
        config = super().topped(folder, published, config)
        if top_of(config).kind == "output layer" and task(published) != "Model":
            require(published, tie_word_embeddings=True)
        return config

    @classmethod
    def has_head(cls, names: Collection[str]) -> bool:
        return cls.their_name("guess.0.weight") in names

    @staticmethod
    def vocabulary_of(folder: Path, config: Config) -> Published:
        return marked_pieces(folder, config)

    @classmethod
    def renamed(cls, stored: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """The first files call a norm's weight and bias gamma and beta."""
        for name, tensor in super().renamed(stored):
            name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
            yield _TIED.get(name, name), tensor

    def features(self) -> dict[str, bool]:
        return super().features() | {"separator": True}

    def with_own_mask(self, text: str) -> str:
        return text.replace("[MASK]", self.vocabulary.mask.text)

    def hidden(self, token: Token) -> Token:
        return self.vocabulary.mask._replace(segment=token.segment)

    def axes(self, given: Sequence[Token], written: Sequence[Token]) -> Rows:
        return given, [], written

    def _forward(self, encoded: Rows, decoded: Rows, probe: Probe) -> None:
        segments = torch.tensor([[token.segment for token in row] for row in encoded])
        x = self.network(ids := ids_of(encoded), segments, probe)
        self._run_top(x, ids, probe)

    def _filled(self, tensors: Mapping[str, Tensor], given: Sequence[Token]) -> Sequence[Token]:
        guesses = self.has("output layer")
        return [
            self.vocabulary.token(int(tensors["logits"][at].argmax()))
            if guesses and token == self.hidden(token)
            else token
            for at, token in enumerate(given)
        ]
