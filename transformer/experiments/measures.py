"""What an experiment can measure besides its training curves.

A measure gives, for each of its charts, curves of (x, y) points by name. The name "" stands for
the variant that was measured.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import torch
from torch import Tensor, nn

from ..families import model_file
from ..model.attention import attention
from ..model.config import PAD
from ..model.parts.unscaled import unscaled
from ..model.probe import UNWATCHED
from ..runs.model import Model
from ..runs.trace import Recorder
from ..text import tasks
from ..training import batches, scores
from ..training.loss import loss_of
from ..training.settings import Settings

Curves = dict[str, list[tuple[float, float]]]
Charts = dict[str, Curves]


@dataclass(frozen=True)
class Measure:
    when: str  # "alone" needs no model; "before" and "after" are the training
    take: Callable[..., Charts]
    charts: tuple[str, ...]


def softmax_by_width(seed: int) -> Charts:
    """Random queries and 16 random keys of unit variance, through our own `attention`."""
    dice = torch.Generator().manual_seed(seed)
    charts: Charts = {"variance": {}, "entropy": {}, "slope": {}}
    for d_k in (2**n for n in range(1, 11)):
        q, k = (torch.randn(256, 1, n, d_k, generator=dice) for n in (1, 16))
        for name, attend in (("scaled", attention), ("unscaled", unscaled)):
            probe = Recorder({})
            attend(q, k, k, torch.tensor(True), probe)
            weights = probe.tensors["weights"].flatten(1).double()
            jacobian = weights.diag_embed() - weights[:, :, None] * weights[:, None]
            found = {
                "variance": probe.tensors["scaled"].var(),
                "entropy": torch.special.entr(weights).sum(-1).mean() / torch.tensor(2).log(),
                "slope": jacobian.norm(dim=(1, 2)).median(),
            }
            for chart, value in found.items():
                charts[chart].setdefault(name, []).append((d_k, value.item()))
    return charts


@torch.no_grad()
def batch_norm(seed: int) -> Charts:
    """One sentence's first sum in `en-de`, normalised among other sentences or padding.

    Each point is the root mean square of the change from the sentence normalised alone.
    """
    model, dice = model_file.load("en-de"), torch.Generator().manual_seed(seed)
    sentence = torch.tensor([[token.id for token in model.read("I met her at the library.")]])
    length, width = sentence.size(1), model.config.d_model
    rare = set(model.card.rare)
    words = torch.tensor([token for token in range(len(model.vocabulary)) if token not in rare])

    def normalised(ids: Tensor) -> dict[str, Tensor]:
        model.network.encode(ids, probe := Recorder({}))
        total = probe.tensors["encoder.0.self.sum"]
        by_batch = nn.functional.batch_norm(total.mT, None, None, training=True).mT
        by_layer = nn.functional.layer_norm(total, [width])
        return {"layer_norm": by_layer[0, :length], "batch_norm": by_batch[0, :length]}

    alone = normalised(sentence)
    charts: Charts = {"companions": {}, "padding": {}}
    for count in (0, 1, 2, 4, 8, 16, 32):
        others = words[torch.randint(len(words), (count, length), generator=dice)]
        padded = nn.functional.pad(sentence, (0, count), value=PAD)
        for chart, ids in (("companions", torch.cat([sentence, others])), ("padding", padded)):
            for name, result in normalised(ids).items():
                change = (result - alone[name]).square().mean().sqrt().item()
                charts[chart].setdefault(name, []).append((count, round(change, 5)))
    return charts


def _batch(model: Model, task: str, shortest: int, longest: int) -> batches.Batch:
    pairs = tasks.held_out(task, shortest, longest, 32)
    return batches.collate([batches.example(model.vocabulary, *pair) for pair in pairs])


def gradient_by_layer(model: Model, task: str, settings: Settings) -> Charts:
    """The size of the first gradient on W^Q, which is what teaches a layer where to look."""
    layers = model.network.encoder
    queries = [layer.get_parameter("self_attention.sublayer.w_q.weight") for layer in layers]
    loss = loss_of(model.network, _batch(model, task, 3, settings.longest))
    sizes = [gradient.norm().item() for gradient in torch.autograd.grad(loss, queries)]
    return {"gradient": {"": list(enumerate(sizes, start=1))}}


def gradient_reach(model: Model, task: str, settings: Settings) -> Charts:
    """How strongly the first output's loss pulls on each source token, by how far back it is."""
    batch, network = _batch(model, task, settings.longest, settings.longest), model.network
    memory = network.encode(batch.source, probe := Recorder({}))
    first = network.logits(network.decode(batch.fed[:, :1], memory, batch.source, UNWATCHED))
    loss = nn.functional.cross_entropy(first[:, 0], batch.expected[:, 0])
    [gradient] = torch.autograd.grad(loss, probe.tensors["encoder.input"])
    sizes = gradient.norm(dim=-1).mean(0).flip(0)
    return {"reach": {"": list(enumerate((sizes / sizes[0]).tolist(), start=1))}}


def time_by_length(model: Model, _task: str, _settings: Settings) -> Charts:
    """Milliseconds for the forward and backward pass over 8 pairs."""
    points: list[tuple[float, float]] = []
    for length in (8, 16, 32, 64, 128, 256):
        ids, times = torch.full((8, length), len(model.vocabulary) - 1), []
        for _ in range(3):
            began = time.thread_time()
            loss_of(model.network, batches.Batch(ids, ids, ids)).backward()
            times.append(1000 * (time.thread_time() - began))
        points.append((length, max(median(times), 0.1)))
    return {"time": {"": points}}


def exact_by_length(model: Model, task: str, settings: Settings) -> Charts:
    """Up to a half beyond the longest input in training."""
    lengths = range(3, min(60, settings.longest * 3 // 2) + 1, 1 + settings.longest // 16)
    samples = {length: tasks.held_out(task, length, length, 50) for length in lengths}
    return {"length": {"": [(n, scores.exact_by_forcing(model, p)) for n, p in samples.items()]}}


MEASURES = {
    "softmax_by_width": Measure("alone", softmax_by_width, ("variance", "entropy", "slope")),
    "batch_norm": Measure("alone", batch_norm, ("companions", "padding")),
    "gradient_by_layer": Measure("before", gradient_by_layer, ("gradient",)),
    "gradient_reach": Measure("before", gradient_reach, ("reach",)),
    "time_by_length": Measure("before", time_by_length, ("time",)),
    "exact_by_length": Measure("after", exact_by_length, ("length",)),
}
