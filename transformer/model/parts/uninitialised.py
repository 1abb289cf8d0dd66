"""Networks with shapes but no numbers, which take no memory at any size."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch.overrides import TorchFunctionMode

Network = TypeVar("Network", bound=torch.nn.Module)


class _Uninitialised(TorchFunctionMode):
    """Skips `nn.init`. Arithmetic on the meta device makes torch load its compiler, 75 MB."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        initialises = getattr(func, "__module__", "") == "torch.nn.init"
        return None if initialises else func(*args, **kwargs or {})


def uninitialised(build: Callable[[], Network]) -> Network:
    with torch.device("meta"), _Uninitialised():
        return build().eval()
