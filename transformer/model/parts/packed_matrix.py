"""A matrix that was stored in 16 bits, laid out for a step of decoding.

Such a step reads every weight to use it once, so its time is that of reading them from memory.
FBGEMM, which comes with torch on x86, reads 16 bits a weight and multiplies and sums in 32.
"""

from functools import cached_property

import torch
from torch import Tensor

# Its 16 bits are float16, which holds a bfloat16 exactly from 2⁻¹⁷ to 65,504, and a smaller one to
# within 2⁻²⁵. A matrix is packed if its largest weight is in this range, so that this cannot show.
_LEAST, _MOST = 2**-6, 65_504


def can_pack() -> bool:
    has_operator = hasattr(torch.ops.quantized, "linear_dynamic_fp16")
    return has_operator and torch.backends.quantized.engine in ("x86", "fbgemm")


class PackedMatrix:
    """Packing takes as long as some dozens of steps, so it waits for the first of them."""

    def __init__(self, weight: Tensor) -> None:
        self._weight, self._version = weight.detach(), weight._version

    def suits(self, x: Tensor) -> bool:
        """For one new position of each row, with no gradient, while nobody changes the weights."""
        is_step = x.dim() == 3 and x.size(1) == 1 and torch.is_inference_mode_enabled()
        is_plain = x.is_cpu and x.dtype == torch.float32 and self._weight._version == self._version
        return is_step and is_plain and self._packed is not None

    def times(self, x: Tensor) -> Tensor:
        """x Wᵀ"""
        product: Tensor = torch.ops.quantized.linear_dynamic_fp16.default.op(x, self._packed)
        return product

    @cached_property
    def _packed(self) -> object:
        weight = self._weight.float()
        if not _LEAST <= max(weight.amax(), -weight.amin()) <= _MOST:
            return None
        return torch.ops.quantized.linear_prepack_fp16(weight, None)
