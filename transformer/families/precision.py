"""Weights may be stored in 16 bits. They always run in 32."""

import torch
from torch import Tensor, nn

from ..model.parts.packed_matrix import PackedMatrix, can_pack
from ..model.parts.products import LARGE, LargeLinear, linear
from ..model.parts.single_stack import Ends
from ..system import machine


def make_ready(network: nn.Module, lean: bool) -> None:
    """If `lean`, large matrices stay in their file, and are widened each time that they are used.

    That takes half the memory and about a tenth more time, but those weights get no gradient.
    Otherwise a model in 32 bits keeps torch's own products, and so rounds as `transformers` does.
    """
    if not lean and all(weights.dtype == torch.float32 for weights in network.parameters()):
        return
    packs = _has_room_to_pack(network, lean) and can_pack()
    for name, module in network.named_modules():
        if isinstance(module, Ends):
            module.linear = linear
        is_table = name == "embedding"
        is_large = (is_table or isinstance(module, nn.Linear)) and _count(module) >= LARGE
        if is_large and not is_table:
            module.__class__ = LargeLinear
        if is_large and is_table and lean:
            module.register_forward_hook(lambda _module, _ids, rows: rows.float())
        for weights in module.parameters(recurse=False):
            is_narrow = is_large and weights.dim() == 2 and weights.element_size() == 2
            if not (lean and is_narrow):
                weights.data = _widened(weights.data)
            if packs and is_narrow and not weights.is_inference():
                vars(weights)["packed"] = PackedMatrix(weights)


def _has_room_to_pack(network: nn.Module, lean: bool) -> bool:
    """A packed copy takes 2 to 4 bytes a weight. With it, a model may take half the memory."""
    count = sum(weights.numel() for weights in network.parameters())
    return count * (6 if lean else 8) < machine.memory() / 2


def _count(module: nn.Module) -> int:
    return module.get_parameter("weight").numel()


def _widened(weights: Tensor) -> Tensor:
    """A matrix that is copied anyway is stored column by column, which is quicker for one row."""
    if weights.dim() == 2 and weights.dtype != torch.float32:
        return torch.empty(weights.shape[::-1]).T.copy_(weights)
    return weights.float()
