"""Chapter 7: shapes and parameter counts, read off real modules on the meta device."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from ..errors import InputError
from ..model.config import BASE, BIG, Config
from ..model.network import Transformer
from ..sites import Site
from ..trace import Recorder
from .view import Data, View

PARTS = ("embedding", "encoder", "encoder-ffn", "decoder", "cross", "decoder-ffn", "norm")
_PRINTED = {"base": "65M", "big": "213M"}  # Table 3 of the paper
_Shapes = dict[str, list[int]]


class _Uninitialised(TorchFunctionMode):
    """Skips `nn.init`. Arithmetic on the meta device makes torch load its compiler, 75 MB."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return (
            None
            if getattr(func, "__module__", "") == "torch.nn.init"
            else func(*args, **kwargs or {})
        )


def _hollow(config: Config) -> Transformer:
    """A network with shapes but no numbers, which takes no memory at any size."""
    with torch.device("meta"), _Uninitialised():
        return Transformer(config).eval()


@lru_cache(64)
def parameters(config: Config) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, tensor in _hollow(config).named_parameters():
        part = name.partition(".")[0]
        if ".norm." in name:
            part = "norm"
        elif ".cross_attention." in name:
            part = "cross"
        elif ".feed_forward." in name:
            part += "-ffn"
        counts[part] += tensor.numel()
    return counts


@lru_cache(64)
@torch.no_grad()
def shapes(config: Config, source: int, target: int) -> _Shapes:
    """Of every point in the first layer, which all other layers repeat.

    The batch holds no sentence, so nothing is computed and the weights are never touched.
    """
    network, probe = _hollow(replace(config, encoder_layers=1, decoder_layers=1)), Recorder({})
    blank = {name: torch.empty(p.shape) for name, p in network.state_dict().items()}
    network.load_state_dict(blank, assign=True)
    source_ids, fed = (torch.ones(0, n, dtype=torch.long) for n in (source, target))
    network.probabilities(
        network.decode(fed, network.encode(source_ids, probe), source_ids, probe), probe
    )
    return {name: list(tensor.shape[1:]) for name, tensor in probe.tensors.items()}


def resized(config: Config, layers: int, d_model: int, heads: int, d_ff: int) -> Config:
    try:
        depths = {"encoder_layers": layers, "decoder_layers": layers}
        return replace(config, d_model=d_model, heads=heads, d_ff=d_ff, **depths)
    except ValueError as error:
        raise InputError(f"{error}.", f"d_model 为 {d_model}，不能被头数 {heads} 整除。") from None


def overview(ours: Config, chosen: Config, source: int, target: int) -> View:
    found = shapes(chosen, source, target)
    stacks = [
        {
            "name": "encoder",
            "layers": chosen.encoder_layers,
            "blocks": _blocks(found, "encoder", "encoder-ffn"),
        },
        {
            "name": "decoder",
            "layers": chosen.decoder_layers,
            "blocks": _blocks(found, "decoder", "cross", "decoder-ffn"),
        },
    ]
    models = {"ours": ours, "base": BASE, "big": BIG}
    if chosen != ours:
        models = {"yours": chosen} | models
    counts = [parameters(config) for config in models.values()]
    sizes = ("encoder_layers", "d_model", "heads", "d_ff", "vocab_size")
    rows = [
        *([size, *(getattr(config, size) for config in models.values())] for size in sizes),
        *([part, *(count[part] for count in counts)] for part in PARTS),
        ["total", *(count.total() for count in counts)],
        ["printed", *(_PRINTED.get(name) for name in models)],
    ]
    return View("sizes", {"stacks": stacks, "columns": list(models), "rows": rows})


def _blocks(found: _Shapes, *kinds: str) -> list[Data]:
    """From the bottom up. A stack is named after its first kind of sublayer."""
    blocks: list[tuple[object, ...]] = [
        ("embedding", "embeds", [], found[f"{kinds[0]}.input"], False)
    ]
    for kind in kinds:
        family, inside = ("ffn", "hidden") if kind.endswith("ffn") else ("attends", "weights")
        point = Site(kind).point
        blocks.append((kind, family, found[point(inside)], found[point("norm")], True))
    if kinds[0] == "decoder":
        blocks += [
            (name, "outputs", [], found[name], False) for name in ("logits", "probabilities")
        ]
    fields = ("part", "family", "inside", "out", "repeated")
    return [dict(zip(fields, block, strict=True)) for block in blocks]
