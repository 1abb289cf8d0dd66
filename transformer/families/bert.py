"""BERT (Devlin et al., 2019): the encoder alone, which guesses hidden tokens."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from ..errors import InputError
from ..messages import Message
from ..model.config import Config
from ..model.parts.single_stack import EncoderOnly
from ..model.parts.uninitialised import uninitialised
from ..model.probe import Probe
from ..runs.model import Lengths, Rows, checked, ids_of
from ..runs.trace import Edits, Trace
from ..text.vocabulary import Token
from .family import Family, activation, in_layers
from .files import Json, require
from .pieces import Published, WordPieces
from .tokenizer_files import read_tokenizer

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
_NAMES = {
    "embeddings.word_embeddings": "embedding",
    "embeddings.position_embeddings": "learned",
    "embeddings.token_type_embeddings": "segments",
    "embeddings.LayerNorm": "input_norm",
    "cls.predictions.transform.dense": "guess.0",
    "cls.predictions.transform.LayerNorm": "guess.2",
    "cls.predictions": "output",
    "cls.predictions.decoder": "output",
}
_TIED = {"output.weight": "embedding.weight", "output.bias": "bias"}


class Bert(Family):
    """What it "writes" is the input with each [MASK] filled. `target` is a second segment."""

    family, writes = "bert", "gaps"
    vocabulary: WordPieces
    network_type, prefix = EncoderOnly, "bert."
    names = _NAMES | in_layers("encoder.layer", "encoder", _LAYER)

    @staticmethod
    def config_of(published: Json) -> Config:
        require(published, position_embedding_type="absolute", tie_word_embeddings=True)
        require(published, add_cross_attention=False, is_decoder=False, is_causal=False)
        return Config(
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
    def vocabulary_of(folder: Path, config: Config) -> Published:
        return WordPieces(*read_tokenizer(folder), config.vocab_size)

    @staticmethod
    def has_head(names: Collection[str]) -> bool:
        return "cls.predictions.transform.dense.weight" in names

    @classmethod
    def renamed(cls, stored: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """The first files call a norm's weight and bias gamma and beta."""
        for name, tensor in super().renamed(stored):
            name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
            yield _TIED.get(name, name), tensor

    @classmethod
    def assemble(cls, folder: Path, config: Config, weights: dict[str, Tensor]) -> Self:
        network: Any = uninitialised(lambda: EncoderOnly(config))
        if "guess.0.weight" not in weights:
            del network.guess, network.bias
        cls.put_in(network, weights)
        return cls(network, cls.vocabulary_of(folder, config))

    @property
    def guesses(self) -> bool:
        """A folder may hold the encoder alone."""
        return hasattr(self.network, "guess")

    def features(self) -> dict[str, bool]:
        return super().features() | {"output layer": self.guesses, "separator": True}

    def finished(self, ids: Sequence[int]) -> bool:
        return True  # it has no sentence to finish

    def read_both(self, text: str, target: str | None) -> tuple[list[Token], list[Token] | None]:
        source = self.read(text)
        if target is not None:
            if self.config.segments < 2:
                raise InputError.of("runner.one_segment")
            checked(target, self.vocabulary.source, Message("runner.second"), self.limit)
            both = self.vocabulary.source(text, target)
            source = checked(text, lambda _: both, Message("runner.both"), self.limit)
        return source, []

    def decode(
        self, sources: Rows, beam: int = 1, max_new_tokens: int | None = None
    ) -> list[Sequence[int]]:
        return [[token.id for token in self.write(source)] for source in sources]

    def write(
        self,
        source: Sequence[Token],
        edits: Edits | None = None,
        choose: Any = None,
        max_new_tokens: int | None = None,
    ) -> Any:
        return self.record([source], [[]], edits)[0].written

    def hidden(self, token: Token) -> Token:
        return self.vocabulary.mask._replace(segment=token.segment)

    def axes(self, given: Sequence[Token], written: Sequence[Token]) -> Rows:
        return given, [], written

    def _forward(self, encoded: Rows, decoded: Rows, probe: Probe) -> None:
        segments = torch.tensor([[token.segment for token in row] for row in encoded])
        x = self.network(ids_of(encoded), segments, probe)
        if self.guesses:
            self.network.probabilities(x, probe)

    def trace_of(
        self,
        tensors: Mapping[str, Tensor],
        given: Sequence[Token],
        written: Sequence[Token],
        lengths: Lengths,
    ) -> Trace:
        """If nothing is `written`, the gaps are filled from this same pass."""
        filled = written or [
            self.vocabulary.token(int(tensors["logits"][at].argmax()))
            if self.guesses and token == self.hidden(token)
            else token
            for at, token in enumerate(given)
        ]
        return super().trace_of(tensors, given, filled, lengths)
