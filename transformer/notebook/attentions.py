"""Attention weights in the forms that `transformers` returns them, brought to one form."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError

Layers = list[Tensor | None]  # each [row, head, query, key]; None for a layer with no attention


def read_layers(attentions: Any, is_cross: bool, is_batch: bool) -> Layers:
    """A lone array of four axes holds layers, unless the caller has spoken of a batch."""
    if isinstance(attentions, Mapping):
        attentions = _only_attentions(attentions)
    if isinstance(attentions, Tensor | np.ndarray):
        has_layers = attentions.ndim > 4 or (attentions.ndim == 4 and not is_batch)
        attentions = list(attentions) if has_layers else [attentions]
    attentions = () if attentions is None else attentions
    if not isinstance(attentions, list | tuple):
        raise InputError.of("notebook.not_attentions", kind=type(attentions).__name__)
    if is_from_generate(attentions):
        steps = [[_layer(one) for one in step] for step in attentions]
        layers = [_joined(list(pieces), is_cross) for pieces in zip(*steps, strict=False)]
    else:
        layers = [_layer(one) for one in attentions]
    if all(layer is None for layer in layers):
        raise InputError.of("notebook.no_attentions")
    return layers


def is_from_generate(attentions: Any) -> bool:
    """`generate` returns a tuple of layers for each token that it wrote."""
    if isinstance(attentions, Mapping):
        attentions = _only_attentions(attentions)
    return isinstance(attentions, list | tuple) and any(isinstance(s, tuple) for s in attentions)


def _only_attentions(output: Mapping[str, Any]) -> Any:
    """From a model's whole output."""
    names = [name for name in output if str(name).endswith("attentions") and len(output[name])]
    if len(names) > 1:
        raise InputError.of("notebook.which_attentions", names=names)
    return output[names[0]] if names else None


def _layer(given: Any) -> Tensor | None:
    if given is None:
        return None
    try:
        is_tensor = isinstance(given, Tensor)
        layer = given.detach() if is_tensor else torch.from_numpy(np.array(given, np.float32))
    except (TypeError, ValueError):
        raise InputError.of("notebook.not_attentions", kind=type(given).__name__) from None
    if not layer.numel():
        return None
    if not 2 <= layer.dim() <= 5:
        raise InputError.of("notebook.shape", shape=str(list(layer.shape)))
    # Some models keep an axis for the groups of heads that share their keys.
    return layer.flatten(1, 2) if layer.dim() == 5 else layer[(None,) * (4 - layer.dim())]


def _joined(steps: list[Tensor | None], is_cross: bool) -> Tensor | None:
    """One layer's steps as one matrix: the prompt's rows, and then a row for each later step."""
    first, *later = steps
    if first is None:
        return None
    rows = [first, *(step[:, :, -1:] for step in later if step is not None)]
    size = sum(row.size(2) for row in rows)
    width = first.size(3) if is_cross else size
    whole, end = first.new_zeros(*first.shape[:2], size, width), 0
    for row in rows:
        start, end = end, end + row.size(2)
        # A cache may have spare places after the keys so far, or have dropped the earliest keys.
        last = width if is_cross else end
        whole[:, :, start:end, max(0, last - row.size(3)) : last] = row[..., :last]
    return whole
