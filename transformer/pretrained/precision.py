"""Weights may be stored in 16 bits. They always run in 32."""

import torch
from torch import Tensor, nn

from ..model.parts.products import LARGE, LargeEmbedding, LargeLinear


def make_ready(network: nn.Module, lean: bool) -> None:
    """If `lean`, large matrices stay in their file, and are widened each time that they are used.

    That takes half the memory and about the same time, but those weights get no gradient.
    """
    for name, module in network.named_modules():
        for kind, weights in module.named_parameters(recurse=False):
            is_matrix = kind == "weight" and (type(module) is nn.Linear or name == "embedding")
            if is_large := is_matrix and weights.numel() >= LARGE:
                module.__class__ = LargeEmbedding if name == "embedding" else LargeLinear
            if not (lean and is_large and weights.element_size() < 4):
                weights.data = _widened(weights.data)


def _widened(weights: Tensor) -> Tensor:
    """A matrix that is copied anyway is stored column by column, which is quicker for one row."""
    if weights.dim() == 2 and weights.dtype != torch.float32:
        return torch.empty(weights.shape[::-1]).T.copy_(weights)
    return weights.float()
