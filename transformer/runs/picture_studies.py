"""Studies of an image. Each is one pass, of which it keeps only what a view draws."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from .preprocessor import Preprocessor, preprocessor_of
from .sites import Site
from .studies import Findings, Run
from .trace import Edit, Recorder


@dataclass(frozen=True)
class Viewing:
    """The labels' probabilities for an image, which may have patches hidden or moved."""

    rgb: bytes = field(repr=False)  # at the model's size
    own: str = ""  # names a learner's own image, whose results are forgotten with it
    layer: int | None = None  # whose attention weights are wanted too, from 0
    hidden: tuple[int, ...] = ()  # the tokens that none may look at; [CLS] is 0
    order: tuple[int, ...] = ()  # for each place, the patch that is moved there, from 0
    keeps_positions: bool = False  # whether a moved patch takes its position's vector along

    def __call__(self, run: Run) -> Findings:
        preprocessor = preprocessor_of(run.model)
        levels, edits = self._moved(preprocessor), dict[str, Edit]()
        config = preprocessor.config
        if self.hidden:
            visible = torch.ones(1 + config.patches, dtype=torch.bool)
            visible[[*self.hidden]] = False
            masks = (Site("encoder", at).point("mask") for at in range(config.encoder_layers))
            edits |= dict.fromkeys(masks, lambda mask: mask & visible)
        if self.order and self.keeps_positions:
            edits["encoder.positions"] = lambda rows: rows[[0, *(at + 1 for at in self.order)]]
        names = {"probabilities": "probabilities"}
        if self.layer is not None:
            names[Site("encoder", self.layer).point("weights")] = "weights"
        probe = Recorder(edits, names)
        run.model.run_network([preprocessor.patched(levels.numpy().tobytes())], [()], probe)
        return {names[name]: one[0] for name, one in probe.tensors.items()} | {"levels": levels}

    def _moved(self, preprocessor: Preprocessor) -> Tensor:
        """[height, width, colour]: the image as it is fed."""
        levels = preprocessor.levels(self.rgb)
        if self.order:
            (rows, columns), (height, width) = preprocessor.config.grid, preprocessor.config.patch
            covered = levels[: rows * height, : columns * width]
            patches = covered.view(rows, height, columns, width, 3).transpose(1, 2)
            patches.copy_(patches.flatten(0, 1)[[*self.order]].unflatten(0, (rows, columns)))
        return levels
