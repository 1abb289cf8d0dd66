"""RoBERTa (Liu et al., 2019) and XLM-RoBERTa (Conneau et al., 2020): BERT, trained for longer."""

from collections.abc import Mapping
from dataclasses import replace

from torch import Tensor

from ..model.config import Config
from ..model.parts.tops import ReaderConfig
from .bert import POOLER, STACK, Bert
from .family import LABELS
from .files import Json

_TOPS = {
    "lm_head.dense": "guess.0",
    "lm_head.layer_norm": "guess.2",
    "lm_head": "output",
    "lm_head.decoder": "output",
    "classifier.dense": POOLER,
    "classifier.out_proj": LABELS,
    "classifier": LABELS,  # of each token
}


class Roberta(Bert):
    """Its positions count on from the id of <pad>, so a table of 514 rows holds 512 of them."""

    prefix, names = "roberta.", STACK | _TOPS

    @staticmethod
    def config_of(published: Json) -> ReaderConfig:
        config, first = Bert.config_of(published), published.get("pad_token_id", 1) + 1
        most = config.max_positions - first
        return replace(config, first_position=first, max_positions=most, guess_activation="gelu")

    @classmethod
    def fitted(cls, config: Config, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        assert isinstance(config, ReaderConfig)
        weights, first = super().fitted(config, weights), config.first_position
        if (table := weights.get("learned.weight")) is None:
            return weights
        return weights | {"unplaced": table[:first], "learned.weight": table[first:]}
