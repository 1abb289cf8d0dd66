"""Weights may be stored in 16 bits. They always run in 32."""

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize


def widen(network: nn.Module) -> None:
    """A matrix that is copied anyway is stored column by column, which is quicker for one row."""
    for weights in network.parameters():
        if weights.dim() == 2 and weights.dtype != torch.float32:
            weights.data = torch.empty(weights.shape[::-1]).T.copy_(weights.data)
        weights.data = weights.data.float()


def widen_when_read(network: nn.Module) -> None:
    """For a process that only looks at a matrix now and then: the large ones stay in their file.

    Those with a row for each token are never widened whole: see `products.linear`.
    """
    for name, module in list(network.named_modules()):
        if name in ("embedding", "output"):
            module.register_forward_hook(lambda _module, _ids, rows: rows.float())
        elif not (".sublayer." in name and isinstance(module, nn.Linear)):
            for weights in module.parameters(recurse=False):
                weights.data = weights.data.float()
        elif module.weight.element_size() != 4:
            for kind, _ in list(module.named_parameters()):
                parametrize.register_parametrization(module, kind, _Float(), unsafe=True)


class _Float(nn.Module):
    def forward(self, stored: Tensor) -> Tensor:
        return stored.float()
