"""LoRA beside full fine-tuning: two copies of one model, on the same batches."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from ..families.own_language_model import OwnLanguageModel
from ..model.parts.lora import adapters, merge
from ..runs.model import Model
from .forgetting import OldKnowledge
from .loss import loss_of
from .settings import Settings
from .snapshots import Frame
from .text_data import TextData
from .trainer import Trainer
from .training_data import TrainingData

FULL_RATE = 0.1  # of the adapters' rate: they start from nothing, and the weights do not
_CORNER = 32  # rows and columns that are drawn
_WRITTEN = 70  # tokens after a prompt


class SideBySide(Trainer):
    """It trains the adapters, and takes `full` along. `base` is the model before either."""

    def __init__(
        self, data: TrainingData | TextData, settings: Settings, base: Model, resume: Path | None
    ) -> None:
        self.known, old_examples = OldKnowledge.of(base), base.card.examples
        every_weight = replace(settings, lora=0, rate=settings.rate * FULL_RATE)
        self.full = Trainer(
            data, every_weight, resume=resume and _beside(resume), base=deepcopy(base)
        )
        super().__init__(data, settings, resume=resume, base=base)
        self.prompts = [pair[0] for pair in (self.model.card.examples[0], *old_examples[:1])]
        self._sample = self.objective.sample()
        while self.step < self.full.step:  # it was stopped between the two checkpoints
            super().advance()

    def advance(self) -> float:
        self.full.advance()
        return super().advance()

    def save(self, path: Path) -> None:
        self.full.save(_beside(path))
        super().save(path)

    @torch.no_grad()
    def snapshot(self) -> Frame:
        return {
            "step": self.step,
            "prompts": self.prompts,
            "lora": self._measured(self),
            "full": self._measured(self.full),
            "matrices": self._matrices(),
            "merged_gap": self._merged_gap(),
        }

    def _merged_gap(self) -> float:
        """How far the loss moves when the adapters are added into the weights."""
        merge(merged := deepcopy(self.model.network))
        losses = [loss_of(network, self._sample) for network in (merged, self.model.network)]
        return float(abs(losses[0] - losses[1]))

    def _measured(self, trainer: Trainer) -> Frame:
        model = trainer.model
        return {
            "parameters": trainer.trained_parameters,
            "rate": trainer.settings.rate,
            "new_loss": round(loss_of(model.network, self._sample).item(), 4),
            "old_loss": self.known.loss(model),
            "outputs": model.sample(self.prompts, _WRITTEN)
            if isinstance(model, OwnLanguageModel)
            else model.translate(self.prompts),
        }

    def _matrices(self) -> Frame:
        """The change to the last W^V, by adapter and by full fine-tuning."""
        found = adapters(self.model.network)
        name = [name for name in found if name.endswith("w_v")][-1]
        adapter, moved = found[name], self.full.model.network.get_parameter(f"{name}.weight")
        matrices = {"a": adapter.a, "b": adapter.b, "product": adapter.a @ adapter.b}
        matrices["change"] = (moved - adapter.weight).T
        return {name: _corner(matrix) for name, matrix in matrices.items()}


def _beside(checkpoint: Path) -> Path:
    return checkpoint.with_name(f"{checkpoint.name}.full")


def _corner(matrix: Tensor) -> Frame:
    corner = matrix[:_CORNER, :_CORNER].nan_to_num()
    values = [round(value, 4) for value in corner.flatten().tolist()]
    return {"whole": list(matrix.shape), "shape": list(corner.shape), "values": values}
