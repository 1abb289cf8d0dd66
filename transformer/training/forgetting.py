"""What fine-tuning costs: the loss on what the model knew before."""

from dataclasses import dataclass

from ..families.own_language_model import OwnLanguageModel
from ..runs.model import Model
from ..text.corpus import Pair
from . import scores, text_scores


@dataclass(frozen=True)
class OldKnowledge:
    """The held-out text or pairs that a model's card keeps. Take it before the training."""

    text: str
    pairs: list[Pair]

    @classmethod
    def of(cls, base: Model) -> "OldKnowledge":
        if isinstance(base, OwnLanguageModel):
            return cls(base.card.held_out, [])
        return cls("", scores.within_limit(base, [(a, b) for a, b in base.card.examples]))

    def loss(self, model: Model) -> float | None:
        """None if the card kept nothing."""
        if len(ids := text_scores.encoded(model, self.text)) > 1:
            return round(text_scores.mean_loss(model, ids), 4)
        return round(scores.mean_loss(model, self.pairs), 4) if self.pairs else None
