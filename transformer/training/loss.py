"""Section 5.4: cross-entropy with label smoothing."""

from typing import Any

import torch
from torch import Tensor

from ..model.config import PAD
from ..model.network import Transformer
from .batches import Batch


def loss_of(network: Transformer, batch: Batch, smoothing: float = 0) -> Tensor:
    """Mean loss over the expected tokens, all positions at once (teacher forcing)."""
    x = network.decode(batch.fed, network.encode(batch.source), batch.source)
    real = batch.expected != PAD
    x, expected, embedding = x[real], batch.expected[real], network.embedding.weight
    # Smoothing adds ε · (the right logit − the mean logit), which needs no pass over the logits.
    lead = (x * (embedding[expected] - embedding.mean(0))).sum(-1)
    return (_CrossEntropy.apply(x, embedding, expected) + smoothing * lead).mean()


class _CrossEntropy(torch.autograd.Function):
    """`cross_entropy(x @ embedding.T, expected)`, with its gradient written out.

    In a narrow model the [position, vocabulary] tensors cost more than all the layers do, and
    autograd makes several of them. This makes two.
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor, embedding: Tensor, expected: Tensor) -> Tensor:
        error = (x @ embedding.T).softmax(-1)
        right = torch.arange(len(x), device=x.device), expected
        loss = -error[right].float().clamp_min(1e-37).log()
        error[right] -= 1  # the gradient of the loss by the logits
        ctx.save_for_backward(x, embedding, error)
        return loss

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        x, embedding, error = ctx.saved_tensors
        weight = gradients[0][:, None]
        by_x = (error @ embedding.to(error.dtype)) * weight
        by_embedding = (x * weight).to(error.dtype).T @ error
        return by_x, by_embedding.T.to(embedding.dtype), None
