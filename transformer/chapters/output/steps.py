"""Softmax: from a vector to a word, step by step."""

import torch
from torch import Tensor

from ...page.pictures.attention_parts import as_scored
from ...page.pictures.labels import longest_word
from ...page.pictures.view import View
from ...runs.layer_guesses import best_guesses, layer_results
from ...runs.model import Model
from ...runs.request import Request
from ...runs.sites import Site, stack_output
from ...runs.trace import Trace
from .candidates import Choices, choices
from .guesses import Guess, guesses


class Steps(Choices):
    guesses: list[list[Guess]]  # [step][layer]
    vectors: Tensor  # [step, d_model]
    cache: dict[str, Tensor]


def steps(model: Model, request: Request, trace: Trace) -> View:
    config, chosen = model.config, choices(model, request, trace, count=8)
    chosen["opening"] = longest_word(trace.predicted_tokens) if trace.source else 1
    prompt, last = chosen["prompt"], Site("decoder", config.decoder_layers - 1)
    layers = torch.stack([trace[name][prompt:] for name in layer_results(config)], dim=1)
    kept = {"k": as_scored(trace, last, "k"), "v": trace[last.point("v")]}
    data: Steps = {
        **chosen,
        "guesses": guesses(model, *best_guesses(model, layers)),
        "vectors": trace[stack_output(config, "decoder")][prompt:],
        "cache": {name: heads.transpose(0, 1).flatten(1) for name, heads in kept.items()},
    }
    return View("output/steps", data)
