"""Training a mixture of experts: how evenly its routers share the tokens out."""

import torch
from torch import Tensor

from ..model.config import PAD
from ..model.parts.experts import balancing_loss, load
from ..runs.trace import Recorder
from .batches import Batch
from .loss import Network, loss_of


def balanced_loss(
    network: Network, batch: Batch, smoothing: float, weight: float
) -> tuple[Tensor, Tensor]:
    """The loss, and what is minimised: the loss plus `weight` times the mean balancing loss."""
    loss = loss_of(network, batch, smoothing, probe := Recorder({}))
    uneven = [balancing_loss(*routing) for routing in _routings(probe, batch).values()]
    return loss, loss + weight * torch.stack(uneven).mean()


@torch.no_grad()
def loads(network: Network, batch: Batch) -> dict[str, float]:
    """Each expert's share of its layer's choices, under a name such as `load.decoder.0.3`."""
    loss_of(network, batch, probe=(probe := Recorder({})))
    return {
        f"load.{layer}.{expert}": round(share, 4)
        for layer, (router, chosen) in _routings(probe, batch).items()
        for expert, share in enumerate(load(chosen, router.size(-1)).tolist())
    }


def _routings(probe: Recorder, batch: Batch) -> dict[str, tuple[Tensor, Tensor]]:
    """The probabilities and the choices of each layer's router, without the padding."""
    found = {}
    for name, router in probe.tensors.items():
        if (layer := name.removesuffix(".ffn.router")) != name:
            real = (batch.source if layer.startswith("encoder") else batch.fed) != PAD
            found[layer] = router[real], probe.tensors[f"{layer}.ffn.chosen"][real]
    return found
