"""Section 5: one training step, its loss and its learning rate."""

import math

import torch
from torch import nn

from ..model.config import Config
from ..model.network import Transformer
from .batches import Batch
from .loss import loss_of
from .settings import Settings


def fresh_network(config: Config, seed: int) -> Transformer:
    """A network with random weights that a deep post-norm stack can learn from.

    Each sublayer's output starts small beside its residual, so that the input survives the stack.
    """
    network = Transformer(config)
    dice = torch.Generator().manual_seed(seed)
    nn.init.normal_(network.embedding.weight, std=0.6 / math.sqrt(config.d_model), generator=dice)
    depth = config.encoder_layers + config.decoder_layers
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear):
            gain = 1 / math.sqrt(depth) if name.endswith(("w_o", "w_2")) else 0.7
            nn.init.xavier_uniform_(module.weight, gain, generator=dice)
            nn.init.zeros_(module.bias)
    return network


def adam(network: Transformer, settings: Settings) -> torch.optim.Optimizer:
    """The paper's Adam, with weight decay on the matrices because our data is small."""
    matrices = [p for p in network.parameters() if p.dim() > 1]
    vectors = [p for p in network.parameters() if p.dim() == 1]
    groups: list[dict[str, object]] = [
        {"params": matrices},
        {"params": vectors, "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(
        groups, betas=(0.9, 0.98), eps=1e-9, weight_decay=settings.weight_decay, fused=True
    )


def learning_rate(step: int, progress: float, settings: Settings) -> float:
    """Equation 3, with its peak set by `rate`; then a straight fall to zero as the run ends."""
    warmup = settings.warmup
    shape = min(step / warmup, math.sqrt(warmup / step)) if warmup else 1
    fall = min(1, (1 - progress) / settings.cooldown) if settings.cooldown else 1
    return settings.rate * shape * fall


def learn(
    network: Transformer,
    optimizer: torch.optim.Optimizer,
    batch: Batch,
    rate: float,
    smoothing: float,
) -> float:
    """One update. Returns the loss; if it or a gradient is not finite, NaN, and nothing changes."""
    network.train()
    with torch.autocast("cpu", torch.bfloat16, enabled=_bfloat16_pays(network.config)):
        loss = loss_of(network, batch, smoothing)
    optimizer.zero_grad()
    loss.backward()
    size = nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
    if not (loss + size).isfinite():
        return math.nan
    for group in optimizer.param_groups:
        group["lr"] = rate
    optimizer.step()
    return loss.item()


def _bfloat16_pays(config: Config) -> bool:
    """Only where the processor has it, and the matrices outweigh the conversions."""
    return config.d_model >= 128 and torch.cpu._is_avx512_bf16_supported()
