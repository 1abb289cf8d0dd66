"""A training run, saved between two steps: float32 weights and the optimizer's state."""

import json
from pathlib import Path
from typing import Any

import torch
from torch.optim import Optimizer

from ..families import model_file
from ..runs.model import Model

_OPTIMIZER = "optimizer/"


def save(path: Path, model: Model, optimizer: Optimizer, run: dict[str, Any]) -> None:
    tensors = dict(model.network.state_dict())
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{_OPTIMIZER}{index}/{key}": value for key, value in state.items()}
    tensors = {name: tensor.cpu() for name, tensor in tensors.items()}
    # Writing makes two copies, and safetensors aborts if they do not fit. Torch raises instead.
    torch.empty(2 * sum(tensor.nbytes for tensor in tensors.values()), dtype=torch.uint8)
    model_file.write(path, tensors, model_file.describe(model) | {"run": json.dumps(run)})


class Checkpoint:
    def __init__(self, path: Path) -> None:
        tensors, metadata = model_file.read(path)
        self._optimizer_state = {
            name: t for name, t in tensors.items() if name.startswith(_OPTIMIZER)
        }
        weights = {name: t for name, t in tensors.items() if name not in self._optimizer_state}
        self.model = model_file.assemble(path, weights, metadata)
        self.run: dict[str, Any] = json.loads(metadata.get("run", "{}"))

    def restore(self, optimizer: Optimizer) -> None:
        saved = optimizer.state_dict()
        for name, tensor in self._optimizer_state.items():
            _, index, key = name.split("/")
            saved["state"].setdefault(int(index), {})[key] = tensor.clone()
        optimizer.load_state_dict(saved)
