"""x Wᵀ + b for a large W, which may be left in its file's 16 bits. The sums are always in 32.

In the app, 16-bit weights stay mapped from their file, which the server and its worker then share,
and are widened a slice at a time. `transformer.load` widens them once, which is quicker.

On x86 the product goes through oneDNN, by a private operator of torch, and where that is missing
through the plain product. oneDNN's rounding moves GPT-2's logits by about 2e-4, which is why
`transformer.load` leaves a model that is stored in 32 bits to the plain product.
"""

import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor, nn

LARGE = 100_000  # weights; with fewer, nothing here saves as much as it costs
_SLICE = 1_000_000  # weights that are widened at a time: few enough to stay in the CPU's cache
# oneDNN keeps half a megabyte for each shape that it has seen, so x is padded to one of these.
_ROWS = (1, 2, 4, 8, 12, 16, 24, 32, 40, 48, 64, 80, 96, 128)
_CPU = torch.backends.cpu.get_cpu_capability()
_HAS_ONEDNN = _CPU.startswith("AVX") and hasattr(torch.ops.mkldnn, "_linear_pointwise")
_thread = threading.local()
_ARE_FIXED = ContextVar("weights are fixed", default=False)


@contextmanager
def fixed_weights() -> Iterator[None]:
    """Within it large matrices get no gradient, which makes the other gradients quicker."""
    before = _ARE_FIXED.set(True)
    try:
        yield
    finally:
        _ARE_FIXED.reset(before)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if (packed := getattr(weight, "packed", None)) and packed.suits(x):  # see packed_matrix.py
        product: Tensor = packed.times(x)
        return product if bias is None else product + bias
    is_fixed = _ARE_FIXED.get() and torch.is_grad_enabled() and weight.numel() >= LARGE
    if is_fixed or weight.element_size() < x.element_size():
        product = _FixedProduct.apply(x, weight)
        return product if bias is None else product + bias
    if _suits_onednn(x, weight):
        return _by_onednn(x.flatten(0, -2), weight, bias).view(*x.shape[:-1], -1)
    return nn.functional.linear(x, weight, bias)


def _suits_onednn(x: Tensor, weight: Tensor) -> bool:
    """oneDNN is mostly quicker than torch's default product, but it cannot give gradients."""
    is_plain = x.is_cpu and x.dim() > 1 and x.dtype == weight.dtype == torch.float32
    if not (_HAS_ONEDNN and is_plain) or weight.numel() < LARGE or torch.is_grad_enabled():
        return False
    rows = x.numel() // x.size(-1)
    # GPT-2's matrices are stored by columns. oneDNN is very slow if there are gaps between the
    # columns, as in its Q, K and V, which are parts of one matrix.
    by_columns = weight.T.is_contiguous() and rows > 1 and _CPU == "AVX512"
    return 0 < rows <= _ROWS[-1] and (weight.is_contiguous() or by_columns)


def _by_onednn(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    spare = _ROWS[bisect_left(_ROWS, len(x))] - len(x)
    padded = nn.functional.pad(x, (0, 0, 0, spare)) if spare else x
    product: Tensor = torch.ops.mkldnn._linear_pointwise(padded, weight, bias, "none", [], "")
    return product[: len(x)]


def slices(weight: Tensor) -> Iterator[Tensor]:
    """A copy of its rows in 32 bits, some at a time. Each slice overwrites the last."""
    if not hasattr(_thread, "buffer"):
        with torch.inference_mode(False):
            _thread.buffer = torch.empty(_SLICE)
    for rows in weight.detach().split(_SLICE // weight.size(1)):
        yield _thread.buffer[: rows.numel()].view(rows.shape).copy_(rows)


def _as_wide_as(x: Tensor, weight: Tensor) -> Iterable[Tensor]:
    return slices(weight) if weight.element_size() < x.element_size() else [weight]


class _FixedProduct(torch.autograd.Function):
    """Only x gets a gradient. Autograd on its own would keep every slice, and avoid oneDNN."""

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor) -> Tensor:
        context.weight = weight
        parts = [linear(x, rows) for rows in _as_wide_as(x, weight)]
        return torch.cat(parts, -1) if len(parts) > 1 else parts[0]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        [left] = gradients
        total = left.new_zeros(*left.shape[:-1], context.weight.size(1))
        for rows in _as_wide_as(left, context.weight):
            total += linear(left[..., : len(rows)], rows.T)
            left = left[..., len(rows) :]
        return total, None


class LargeLinear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)
