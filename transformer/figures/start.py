"""Start: the whole journey, from text to translation."""

import torch
from torch.nn.functional import normalize

from ..runner import Model
from ..sites import Site, sites, stack_output
from ..text.vocabulary import CONTROL
from ..trace import Trace
from .view import Data, View, label, longest_word, sentence


def flow(model: Model, trace: Trace, pointer: Site) -> View:
    """`pointer` is the cross-attention head whose weights are drawn."""
    encoder = sites(model.config, "encoder")
    mixing = torch.stack([trace[site.point("weights")] for site in encoder]).mean((0, 1))
    ids = [token.id for token in trace.source_tokens]
    return View(
        "start",
        {
            "tokens": sentence(model, trace),
            "ids": ids,
            "embedding": trace["encoder.embedding"],
            "mixing": mixing,
            "memory": trace[stack_output(model.config, "encoder")],
            "looks": trace[pointer.point("weights")][pointer.head],
            "layer": pointer.layer + 1,
            "head": pointer.head + 1,
            "confidence": trace.confidence(),
            "near": neighbours(model, ids),
            "opening": longest_word(trace.source_tokens),
        },
    )


@torch.no_grad()
def neighbours(model: Model, ids: list[int], count: int = 6) -> list[list[Data]]:
    """The source tokens whose embeddings point most nearly the same way (cosine similarity).

    The mean is taken off first: a language's embeddings share a large part, which hides the rest.
    """
    table, left_out = model.network.embedding.weight, [*range(len(CONTROL)), *model.card.rare]
    usual = torch.ones(len(table)).index_fill(0, torch.tensor(left_out), 0)
    table = normalize(table - usual @ table / usual.sum().clamp_min(1), dim=-1)
    similarity = table[ids] @ table.T
    similarity[:, left_out] = -1
    similarity[range(len(ids)), ids] = -1
    top = similarity.topk(min(count, len(table)))
    return [
        [
            {"token": label(model, other, "source"), "similarity": value}
            for other, value in zip(others, values, strict=True)
        ]
        for others, values in zip(top.indices.tolist(), top.values.tolist(), strict=True)
    ]
