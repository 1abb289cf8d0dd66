"""BERT and GPT: each keeps one of the paper's two stacks.

With no encoder to read, a decoder layer is an encoder layer under a causal mask.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn

from ..attention import Cache, causal_mask, padding_mask
from ..config import Config
from ..dropout import Dropout
from ..layers import EncoderLayer
from ..positions import sinusoids
from ..probe import UNWATCHED, Probe
from .tops import Classifier, Pooler, ReaderConfig, top_of
from .variant import ACTIVATIONS, check_choices, layer_norm, redesign

NO_TOKEN = -1  # pads a batch: in GPT-2's vocabulary every id is a real token


def _stack(config: Config, layers: int) -> nn.ModuleList:
    return nn.ModuleList(redesign(EncoderLayer(config), config) for _ in range(layers))


class Ends(nn.Module):
    """What stands before the layers and after them."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        check_choices(config)
        self.config = config
        self.linear: Callable[..., Tensor] = nn.functional.linear  # a large model may have its own
        self.embedding = nn.Embedding(config.vocab_size, config.d_model)
        self.dropout = Dropout(config.dropout)
        if config.positions == "learned":
            self.learned = nn.Embedding(config.max_positions, config.d_model)
        if not config.tied:
            self.output = nn.Linear(config.d_model, config.vocab_size, bias=False)
        if (top := top_of(config)).labels or top.pooling:
            self.top = (Classifier if top.labels else Pooler)(top, config.d_model)

    def embed(self, ids: Tensor, probe: Probe, start: int = 0) -> Tensor:
        scale = math.sqrt(self.config.d_model) if self.config.scaled_embeddings else 1
        embedding = probe("embedding", self.embedding(ids[:, start:].clamp_min(0)) * scale)
        first = (ids != NO_TOKEN).int().argmax(1, keepdim=True)  # prompts are padded on the left
        places = (torch.arange(start, ids.size(1), device=ids.device) - first).clamp_min(0)
        if self.config.positions == "learned":
            positions = self.rows_at(places, ids) * scale
        elif self.config.positions == "sinusoidal":
            positions = sinusoids(places.flatten(), self.config.d_model).view_as(embedding)
        else:  # attention is told the order, or nothing is
            positions = torch.zeros_like(embedding)
        return embedding + probe("positions", positions)

    def rows_at(self, places: Tensor, ids: Tensor) -> Tensor:
        """Those of a learned table of positions."""
        rows: Tensor = self.learned(places)
        return rows

    def logits(self, x: Tensor, probe: Probe = UNWATCHED) -> Tensor:
        output = self.embedding if self.config.tied else self.output
        return probe("logits", self.linear(x, output.weight))

    def probabilities(self, x: Tensor, probe: Probe = UNWATCHED) -> Tensor:
        return probe("probabilities", self.logits(x, probe).softmax(-1))


class EncoderOnly(Ends):
    """BERT (Devlin et al., 2019): every token sees every other, and a hidden one is guessed."""

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        own = config if isinstance(config, ReaderConfig) else ReaderConfig()
        if config.segments:
            self.segments = nn.Embedding(config.segments, config.d_model)
        if own.first_position:
            self.unplaced = nn.Parameter(torch.zeros(own.first_position, config.d_model))
        self.input_norm = layer_norm(config)
        self.encoder = _stack(config, config.encoder_layers)
        # What turns a vector into a guess. It serves pre-training, and is dropped afterwards.
        if own.top.kind == "output layer":
            self.guess = nn.Sequential(
                nn.Linear(config.d_model, config.d_model),
                ACTIVATIONS[own.guess_activation or config.activation](),
                layer_norm(config),
            )
            self.bias = nn.Parameter(torch.zeros(config.vocab_size))

    def rows_at(self, places: Tensor, ids: Tensor) -> Tensor:
        """RoBERTa gives <pad> no place, but the row that has its id, just before the first."""
        if not hasattr(self, "unplaced"):
            return super().rows_at(places, ids)
        is_pad = ids == len(self.unplaced) - 1
        rows = super().rows_at((places - is_pad.cumsum(1)).clamp_min(0), ids)
        return torch.where(is_pad[..., None], self.unplaced[-1], rows)

    def forward(self, ids: Tensor, segments: Tensor, probe: Probe = UNWATCHED) -> Tensor:
        probe = probe.at("encoder")
        x = self.embed(ids, probe)
        if self.config.segments:
            x = x + probe("segments", self.segments(segments))
        x = probe("input_norm", self.input_norm(probe("input", x)))
        mask = padding_mask(ids, NO_TOKEN)
        for index, layer in enumerate(self.encoder):
            x = layer(x, mask, probe.at(str(index)))
        return x

    def logits(self, x: Tensor, probe: Probe = UNWATCHED) -> Tensor:
        logits = self.linear(self.guess(x), self.embedding.weight, self.bias)
        return probe("logits", logits)


class DecoderOnly(Ends):
    """GPT (Radford et al., 2018): each token sees those before it, and guesses the next."""

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.decoder = _stack(config, config.decoder_layers)
        if config.norm == "pre":  # nothing has normalised the last sum yet
            self.decoder_norm = layer_norm(config)

    def forward(self, ids: Tensor, probe: Probe = UNWATCHED, cache: Cache | None = None) -> Tensor:
        probe = probe.at("decoder")
        start = ids.size(1) - 1 if cache else 0
        x = self.dropout(probe("input", self.embed(ids, probe, start)))
        mask = padding_mask(ids, NO_TOKEN) & causal_mask(ids.size(1), ids.device)[start:]
        for index, layer in enumerate(self.decoder):
            assert isinstance(layer, EncoderLayer)
            at = probe.at(str(index))
            x = layer.self_attention(x, at.at("self"), mask=mask, cache=cache)
            x = layer.feed_forward(x, at.at("ffn"))
        return probe("final_norm", self.decoder_norm(x)) if self.config.norm == "pre" else x
