"""Section 3.5: positional encoding."""

import torch
from torch import Tensor


def sinusoids(length: int, d_model: int, base: float = 10_000) -> Tensor:
    """PE(pos, 2i) = sin(pos / base^(2i/d_model)); PE(pos, 2i+1) is the cosine of that angle."""
    position = torch.arange(length)[:, None]
    dimension = torch.arange(d_model)
    angle = position / base ** (2 * (dimension // 2) / d_model)
    return torch.where(dimension % 2 == 0, angle.sin(), angle.cos())  # [position, d_model]
