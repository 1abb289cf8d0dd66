"""The backward pass: how the loss changes with each tensor of a trace."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import Tensor

from ..errors import InputError
from .trace import Recorder, Trace

_MANY = 300  # tokens, which is also more than any head is wide


class Gradients(dict[str, Tensor]):
    """∂ loss / ∂ each floating-point tensor of `trace`, under its name and in its shape."""

    def __init__(self, tensors: Mapping[str, Tensor], loss: float, trace: Trace) -> None:
        super().__init__(tensors)
        self.loss, self.trace = loss, trace

    def __repr__(self) -> str:
        return f"<Gradients of a loss of {self.loss:.3f}, {len(self)} tensors>"


def as_node(_name: str, tensor: Tensor) -> Tensor:
    """Gives a point its own gradient, even if it is a constant or another point's second name."""
    if not tensor.is_floating_point():
        return tensor
    return (tensor.view_as(tensor) if tensor.requires_grad else tensor.clone()).requires_grad_()


@contextmanager
def tracking() -> Iterator[None]:
    """Tracks gradients, even where the caller has turned them off."""
    with torch.inference_mode(False), torch.enable_grad():
        yield


@contextmanager
def attention_kept_small(heads: int, length: int) -> Iterator[None]:
    """For the way back over a long text, keeps each layer's weights once, and in 16 bits.

    Autograd would keep them before and after masking, which for BERT on 512 tokens takes 300 MB.
    They lie between 0 and 1, where 16 bits are right to three digits.
    """
    last = torch.empty(0)

    def keep(x: Tensor) -> tuple[Tensor, torch.dtype]:
        nonlocal last
        is_square = x.dim() > 2 and x.shape[-2:] == (length, length) and x.size(-3) % heads == 0
        if length <= _MANY or heads == 1 or not is_square or not x.is_floating_point():
            return x.detach(), x.dtype
        small = x.detach().half()
        last = last if torch.equal(small.flatten(), last) else small.flatten()
        return last.view(x.shape), x.dtype

    with torch.autograd.graph.saved_tensors_hooks(keep, lambda kept: kept[0].to(kept[1])):
        yield


def scored_steps(trace: Trace, step: int | None) -> list[int]:
    steps = range(len(trace.predicted))
    if step is not None and (not isinstance(step, int) or step not in steps):
        raise InputError.of("runner.step", step=repr(step), last=steps[-1])
    return list(steps) if step is None else [step]


def loss_at(trace: Trace, step: int | None) -> Tensor:
    """−log p of the token predicted at `step`, or the sum over all steps."""
    steps = scored_steps(trace, step)
    ids = [trace.predicted_tokens[at].id for at in steps]
    return -log_p(trace.by_step("logits")[steps], trace.scoring)[range(len(ids)), ids].sum()


def log_p(logits: Tensor, scoring: str) -> Tensor:
    """A regression has no probability, so its score stands in."""
    if scoring == "softmax":
        return logits.log_softmax(-1)
    return torch.nn.functional.logsigmoid(logits) if scoring == "sigmoid" else logits


def backward(recorder: Recorder, trace: Trace, step: int | None) -> Gradients:
    """`autograd.grad` hands its results back, so nothing is left on weights that others share."""
    steps = scored_steps(trace, step)
    points = {name: one for name, one in recorder.tensors.items() if one.requires_grad}
    last = {}
    if "probabilities" in points:
        loss = -trace.confidence()[steps].log().sum()
        [last["probabilities"]] = torch.autograd.grad(
            loss, points["probabilities"], retain_graph=True
        )
    if "probabilities" not in recorder.edits:  # the same loss, but finite where p rounds to 0
        loss = loss_at(trace, step)
    found = torch.autograd.grad(loss, [*points.values()], materialize_grads=True)
    tensors = dict(zip(points, found, strict=True)) | last
    recorder.tensors |= {name: one.detach() for name, one in points.items()}  # frees the graph
    return Gradients({name: one[0] for name, one in tensors.items()}, loss.item(), trace)
