"""x Wᵀ + b for a large W, by the quicker of the two libraries that torch has for it on x86."""

import torch
from torch import Tensor, nn

_HAS_ONEDNN = torch.backends.cpu.get_cpu_capability().startswith("AVX") and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)
_LARGE = 100_000  # weights; with fewer, calling oneDNN costs more than it saves
_SLICE = 1024  # rows


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """MKL, the default, is the quicker for one row. oneDNN's call has no gradient."""
    if weight.element_size() < 4:  # left in its file's 16 bits, and widened a slice at a time
        whole = torch.cat([linear(x, rows.float()) for rows in weight.split(_SLICE)], -1)
        return whole if bias is None else whole + bias
    if x.numel() > x.size(-1) and _suits_onednn(weight):
        product: Tensor = torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
        return product
    return nn.functional.linear(x, weight, bias)


def _suits_onednn(weight: Tensor) -> bool:
    is_plain = weight.is_cpu and weight.dtype == torch.float32
    return _HAS_ONEDNN and is_plain and weight.numel() >= _LARGE and not torch.is_grad_enabled()


class LargeLinear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)


def use_for_large_matrices(network: nn.Module) -> None:
    for module in network.modules():
        if type(module) is nn.Linear and module.weight.numel() >= _LARGE:
            module.__class__ = LargeLinear
