"""Section 3.5: positional encoding."""

import torch
from torch import Tensor


def sinusoids(positions: Tensor, d_model: int, base: float = 10_000) -> Tensor:
    """PE(pos, 2i) = sin(pos / base^(2i/d_model)); PE(pos, 2i+1) is the cosine of that angle."""
    dimension = torch.arange(d_model, device=positions.device)
    angle = positions[:, None] / base ** (2 * (dimension // 2) / d_model)
    return torch.where(dimension % 2 == 0, angle.sin(), angle.cos())  # [position, d_model]
