"""Causes that results alone cannot tell apart, found by watching the calls that the code makes.

A message names a call only if it was seen here, and then quotes its line.
"""

import linecache
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from types import FrameType
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ..messages import Message
from .attempt import Attempt, Fault
from .inputs import Case

# Calls that hand on a tensor's numbers without its gradient, and the message for each.
_CUTS = dict.fromkeys(("detach", "detach_", "data", "tensor"), "practice.cut_by_call")
_CUTS |= dict.fromkeys(("item", "tolist", "__float__"), "practice.cut_by_number")
_CUTS |= {
    "numpy": "practice.cut_by_numpy",
    "__array__": "practice.cut_by_numpy",
    "Parameter": "practice.cut_by_parameter",
}
_FILLS = re.compile(r"mul|masked_fill|where|setitem|full")
_NEW_WEIGHTS = ("kaiming_uniform_", "uniform_", "normal_", "rand", "randn")


@dataclass
class Call:
    name: str
    arguments: list[Any]
    keeps_gradients: bool  # False under no_grad
    line: int
    code: str

    def message(self, key: str, **more: Any) -> Message:
        return Message(key, line=self.line, code=self.code, **more)


class _Watcher(TorchFunctionMode):
    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__()
        self.namespace = namespace
        self.calls: list[Call] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "")
        if name in ("__get__", "__set__"):  # an attribute, such as x.data
            name = getattr(func.__self__, "__name__", "")
        self._note(name, [*args, *(kwargs or {}).values()])
        return func(*args, **kwargs or {})

    def on_python_call(self, frame: FrameType, event: str, _: Any) -> None:
        """Torch does not tell a mode of nn.Parameter."""
        if event == "call" and frame.f_code is nn.Parameter.__new__.__code__:
            self._note("Parameter", [frame.f_locals["data"]])

    def _note(self, name: str, arguments: list[Any]) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals is not self.namespace:
            frame = frame.f_back
        if frame:
            code = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()[:200]
            self.calls.append(Call(name, arguments, torch.is_grad_enabled(), frame.f_lineno, code))


def watch(attempt: Attempt, case: Case) -> list[Call]:
    """The torch calls that the code makes on this input, up to any fault."""
    watcher, before, printed = _Watcher(attempt.namespace), sys.getprofile(), attempt.printed
    with suppress(Fault), watcher:
        sys.setprofile(watcher.on_python_call)
        try:
            attempt(*case)
        finally:
            sys.setprofile(before)
            attempt.printed = printed
    return watcher.calls


def _numbers(call: Call) -> list[float]:
    """Its arguments that are one number, whether in a tensor or not."""
    single = (x.item() if isinstance(x, Tensor) and x.dim() == 0 else x for x in call.arguments)
    return [x for x in single if isinstance(x, float)]


def _first(calls: Iterable[Call], key: str, test: Callable[[Call], bool]) -> list[Message]:
    return [call.message(key) for call in filter(test, calls)][:1]


def about_mask(attempt: Attempt, case: Case, has_effect: bool) -> list[Message]:
    """Why hidden keys still get weight."""
    calls = watch(attempt, deepcopy(case))
    for call in calls:
        tiny = [x for x in _numbers(call) if 0 < abs(x) < 1e-3]
        if tiny and _FILLS.search(call.name):
            return [
                call.message("practice.tiny_penalty", number=f"{tiny[0]:g}".replace("e-0", "e-"))
            ]

    def would_hide(call: Call) -> bool:
        is_large = any(x < -100 for x in _numbers(call))
        return call.name == "masked_fill" and is_large and bool(call.arguments[1].any())

    return [] if has_effect else _first(calls, "practice.result_unused", would_hide)


def about_chance(attempt: Attempt, case: Case) -> list[Message]:
    """Why the same input gives another result each time."""
    calls = watch(attempt, deepcopy(case))
    new_weights = _first(calls, "practice.new_weights", lambda call: call.name in _NEW_WEIGHTS)
    return new_weights + _first(calls, "practice.dropout", lambda call: call.name == "dropout")


@torch.enable_grad()
def about_gradient(attempt: Attempt, case: Case, name: str) -> list[Message]:
    """The lines at which something made from the argument `name` loses its gradient."""
    arguments = dict(zip(attempt.exercise.arguments, deepcopy(case), strict=True))
    leaf = arguments[name].requires_grad_()
    arguments[name] = leaf.clone()
    calls = watch(attempt, tuple(arguments.values()))
    found: dict[str, Message] = {}
    for call in calls:
        key = _CUTS.get(call.name, "" if call.keeps_gradients else "practice.cut_by_no_grad")
        if key and key not in found and _comes_from(call.arguments, leaf):
            found[key] = call.message(key, name=name, call=call.name)
    if (
        found and "practice.cut_by_numpy" not in found
    ):  # detaching may be only the first step to NumPy
        to_numpy = _first(
            calls, "practice.cut_by_numpy", lambda call: call.name in ("numpy", "__array__")
        )
        return [*found.values(), *to_numpy]
    return list(found.values())


def _comes_from(value: Any, leaf: Tensor) -> bool:
    if isinstance(value, list | tuple):
        return any(_comes_from(one, leaf) for one in value)
    steps, seen = [getattr(value, "grad_fn", None)], set()
    while steps:
        if (step := steps.pop()) is not None and step not in seen:
            if getattr(step, "variable", None) is leaf:
                return True
            seen.add(step)
            steps += [earlier for earlier, _ in step.next_functions]
    return False
