"""The backward pass over a long text, whose gradients would fill gigabytes if all were kept."""

from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ..model.layers import AddNorm
from ..model.parts.products import fixed_weights
from ..model.parts.tops import top_of
from ..system.allocator import return_freed_memory
from .excerpt import Spans, outside
from .gradients import as_node, log_p, tracking
from .sites import stack_output, stacks
from .studies import Backward, Findings, Run, lengths_of_gradients
from .trace import Recorder
from .unpadded import sides_of

_AT_SOFTMAX = ("scores", "scaled", "weights")


@dataclass(frozen=True)
class LongBackward(Backward):
    """At each softmax it keeps the positions of `spans`, and one more column for all other keys.

    That column has the sum of their gradients, or for "weights" the mean that softmax takes. A
    point's "length" is that of each query's whole row, without the keys that are masked.
    """

    token: int  # the right one at `step`
    spans: Spans

    @tracking()
    @fixed_weights()
    def __call__(self, run: Run) -> Findings:
        gradients: Findings = {}
        rows: Findings = {}  # of the weights and the masks
        inputs: dict[str, Tensor] = {}
        last = stack_output(run.model.config, stacks(run.model.config)[-1])
        top = top_of(run.model.config)

        def kept(name: str, tensor: Tensor) -> Tensor:
            queries, keys = sides_of(name, *self.spans)
            is_cut = keys is not None and tensor.size(-2) > 1
            return (tensor[0, :, queries.start : queries.stop] if is_cut else tensor[0]).clone()

        def keep(name: str, gradient: Tensor) -> None:
            gradients[name] = kept(name, gradient)

        def watch(name: str, x: Tensor) -> Tensor:
            point = name.rpartition(".")[2]
            if point == "input":  # what is kept splits up the free memory, which would pile up
                return_freed_memory()
            if point in ("weights", "mask"):
                rows[name] = kept(name, x.detach())
            if point in (*_AT_SOFTMAX, "input", "sum"):
                x = as_node(name, x)
                if name not in gradients:  # on the way back, each sublayer runs a second time
                    gradients[name] = torch.zeros_like(kept(name, x.detach()))
                    x.register_hook(partial(keep, name))
                    inputs.update({name: x} if point == "input" else {})
            return x[:, self.step : self.step + 1] if name == last and not top.pooling else x

        model = copy(run.model)
        model.network = _recomputing(run.model.network)
        probe = Recorder(run.edits, {"logits", *run.edits.values()}, watch)
        model.run_network([run.given], [run.written], probe)
        logits = probe.tensors["logits"]
        loss = -log_p(logits.flatten(), top.scoring)[self.token]
        error, *_ = torch.autograd.grad(loss, [logits, *inputs.values()], materialize_grads=True)
        found = {"logits": error.flatten()} | lengths_of_gradients(gradients, run)
        for name, gradient in gradients.items():
            sublayer, _, point = name.rpartition(".")
            if point in _AT_SOFTMAX:
                weights, mask = rows[f"{sublayer}.weights"], rows[f"{sublayer}.mask"]
                found[f"{name}.length"] = (gradient * mask).double().norm(dim=-1)
                found[name] = self._shown(name, gradient, weights)
        return found

    def _shown(self, name: str, gradient: Tensor, weights: Tensor) -> Tensor:
        keys = sides_of(name, *self.spans)[1]
        assert keys is not None
        if len(keys) == gradient.size(-1):
            return gradient
        others = outside(gradient, keys)
        if name.endswith(".weights"):
            shares = outside(weights, keys)
            others = others * shares / shares.sum(-1, keepdim=True).clamp_min(1e-30)
        return torch.cat([gradient[..., keys.start : keys.stop], others.sum(-1, keepdim=True)], -1)


def _recomputing(module: Any) -> Any:
    """The same weights. Each sublayer drops its tensors, and makes them again on the way back."""
    from torch.utils.checkpoint import checkpoint  # which a static site lacks

    twin = copy(module)
    if isinstance(module, AddNorm):
        twin.forward = partial(checkpoint, module.forward, use_reentrant=False)
    else:
        parts = {name: _recomputing(part) for name, part in module.named_children()}
        vars(twin).update(parts, _modules=parts)  # see families/lookups.py
    return twin
