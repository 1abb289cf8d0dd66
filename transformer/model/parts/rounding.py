"""Quantisation by rounding to the nearest level: each weight becomes a small whole number."""

from copy import deepcopy
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn

Network = TypeVar("Network", bound=nn.Module)


class Rounding(NamedTuple):
    bits: int
    group: int = 0  # neighbouring weights that share their levels; 0 for a whole tensor


def quantise(weights: Tensor, rounding: Rounding) -> tuple[Tensor, Tensor, Tensor]:
    """Each weight as one of 2^bits whole numbers, and each group's lowest level and step."""
    flat, size = weights.flatten(), rounding.group or weights.numel()
    filler = flat[-1].expand(-len(flat) % size)  # so that the last group is whole
    groups = torch.cat([flat, filler]).view(-1, size)  # [group, size]
    low, high = groups.aminmax(dim=1, keepdim=True)
    step = (high - low) / (2**rounding.bits - 1)
    codes = ((groups - low) / step).nan_to_num().round()  # equal weights give 0 / 0
    return codes, low, step


def rounded(weights: Tensor, rounding: Rounding) -> Tensor:
    """What the model gets back from the codes: low + step · code."""
    codes, low, step = quantise(weights, rounding)
    return (low + step * codes).flatten()[: weights.numel()].view(weights.shape)


@torch.no_grad()
def round_network(network: Network, rounding: Rounding) -> Network:
    """A copy with every matrix rounded. Biases and norms are few, and stay as they are."""
    copy = deepcopy(network).float()
    for weights in copy.parameters():
        if weights.dim() > 1:
            weights.copy_(rounded(weights, rounding))
    return copy


def stored_bytes(network: nn.Module, rounding: Rounding) -> int:
    """The size of a file that packed the codes, and kept every other number in 32 bits."""
    bits = 0
    for weights in network.parameters():
        count = weights.numel()
        groups = -(-count // (rounding.group or count))
        bits += count * rounding.bits + groups * 2 * 32 if weights.dim() > 1 else count * 32
    return -(-bits // 8)
