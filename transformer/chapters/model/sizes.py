"""The whole: shapes and parameter counts, read off real modules on the meta device."""

import math
from collections import Counter
from dataclasses import replace
from functools import lru_cache

import torch

from ...model.config import BASE, BIG, Config
from ...model.network import Transformer
from ...model.parts.single_stack import DecoderOnly, EncoderOnly
from ...model.parts.text_to_text import TextToText
from ...model.parts.tops import top_of
from ...model.parts.uninitialised import uninitialised
from ...model.parts.variant import build
from ...page.pictures.view import Data, View
from ...runs.model import check_heads
from ...runs.sites import SUBLAYERS, Site, depth, stacks
from ...runs.trace import Recorder

PARTS = ("embedding", "encoder", "encoder-ffn", "decoder", "cross", "decoder-ffn", "norm")
_PRINTED = {"base": "65M", "big": "213M"}  # Table 3 of the paper
_Shapes = dict[str, list[int]]


def _uninitialised(config: Config) -> torch.nn.Module:
    if config.positions == "rotary":  # it has no weights, and would refuse heads of an odd width
        config = replace(config, positions="none")
    if config.positions == "relative":
        return uninitialised(lambda: TextToText(config))
    if config.encoder_layers and config.decoder_layers:
        return uninitialised(lambda: build(config))
    return uninitialised(lambda: (EncoderOnly if config.encoder_layers else DecoderOnly)(config))


@lru_cache(64)
def parameters(config: Config) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, tensor in _uninitialised(config).named_parameters():
        part = name.partition(".")[0]
        if part not in ("embedding", "encoder", "decoder", "output") and not part.endswith("norm"):
            part = "other"
        elif "norm." in name:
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
    plain = Config(config.vocab_size, config.d_model, config.heads, config.d_ff, 1, 1)
    network, probe = uninitialised(lambda: Transformer(plain)), Recorder({})
    blank = {name: torch.zeros(1).expand(p.shape) for name, p in network.state_dict().items()}
    network.load_state_dict(blank, assign=True)
    source_ids, fed = (torch.ones(0, n, dtype=torch.long) for n in (source, target))
    network.probabilities(
        network.decode(fed, network.encode(source_ids, probe), source_ids, probe), probe
    )
    return {name: list(tensor.shape[1:]) for name, tensor in probe.tensors.items()}


def resized(config: Config, layers: int, d_model: int, heads: int, d_ff: int) -> Config:
    check_heads(d_model, heads)
    if layers != (config.encoder_layers or config.decoder_layers):
        encoder, decoder = (n and layers for n in (config.encoder_layers, config.decoder_layers))
        config = replace(config, encoder_layers=encoder, decoder_layers=decoder)
    kv_heads = config.kv_heads and math.gcd(config.kv_heads, heads)  # each group must be as large
    return replace(config, d_model=d_model, heads=heads, kv_heads=kv_heads, d_ff=d_ff)


def overview(ours: Config, chosen: Config, source: int, target: int) -> View:
    found = shapes(chosen, source, target)
    drawn = [
        {"name": stack, "layers": depth(chosen, stack), "blocks": _blocks(found, chosen, stack)}
        for stack in stacks(chosen)
    ]
    models = {"ours": ours, "base": BASE, "big": BIG}
    if chosen != ours:
        models = {"yours": chosen} | models
    counts = [parameters(config) for config in models.values()]
    sizes = ("d_model", "heads", "d_ff", "vocab_size")
    parts = (*PARTS, *(part for part in ("output", "other") if counts[0][part]))
    rows = [
        ["encoder_layers", *(c.encoder_layers or c.decoder_layers for c in models.values())],
        *([size, *(getattr(config, size) for config in models.values())] for size in sizes),
        *([part, *(count[part] for count in counts)] for part in parts),
        ["total", *(count.total() for count in counts)],
        ["printed", *(_PRINTED.get(name) for name in models)],
    ]
    return View("model/sizes", {"stacks": drawn, "columns": list(models), "rows": rows})


def _blocks(found: _Shapes, config: Config, stack: str) -> list[Data]:
    """From the bottom up."""
    kinds = [kind for kind in SUBLAYERS if Site(kind).stack == stack and depth(config, kind)]
    blocks: list[tuple[object, ...]] = [("embedding", "embeds", [], found[f"{stack}.input"], False)]
    for kind in kinds:
        family, inside = ("ffn", "hidden") if kind.endswith("ffn") else ("attends", "weights")
        point = Site(kind).point
        blocks.append((kind, family, found[point(inside)], found[point("norm")], True))
    if stack == stacks(config)[-1]:
        ends = _top_shapes(config, found["logits"][0])
        blocks += [(name, "outputs", [], shape, False) for name, shape in ends.items()]
    fields = ("part", "family", "inside", "out", "repeated")
    return [dict(zip(fields, block, strict=True)) for block in blocks]


def _top_shapes(config: Config, length: int) -> _Shapes:
    top, found = top_of(config), dict[str, list[int]]()
    if top.pooling:
        widths = [config.d_model * len(top.pooling), *(step.width for step in top.steps if step)]
        found["pooling"] = [min(widths[-1], top.width or widths[-1])]
    if top.labels or top.kind == "output layer":
        found["logits"] = [length] * (not top.pooling) + [len(top.labels) or config.vocab_size]
        if top.scoring != "none":
            found["probabilities"] = found["logits"]
    return found
