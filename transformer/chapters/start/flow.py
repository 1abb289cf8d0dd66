"""Start: the whole journey, from text to translation."""

from typing import TypedDict
from weakref import WeakKeyDictionary

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ...model.parts.products import linear, slices
from ...page.pictures import tops
from ...page.pictures.labels import Label, Sentence, label, longest_word, sentence
from ...page.pictures.view import Data, View
from ...runs.excerpt import spans_of
from ...runs.model import Model
from ...runs.sites import Site, sites, stack_output, stacks
from ...runs.trace import Trace

_centres: WeakKeyDictionary[Model, tuple[Tensor, Tensor, Tensor]] = WeakKeyDictionary()


class Neighbour(TypedDict):
    token: Label
    similarity: float


class Flow(TypedDict):
    tokens: Sentence
    ids: list[int]
    embedding: Tensor  # [position, d_model], as is memory
    memory: Tensor
    mixing: Tensor  # [query, key]: the mean of the first stack's heads
    looks: Tensor | None  # [query, key]: one cross-attention head
    layer: int
    head: int
    confidence: Tensor | None
    near: list[list[Neighbour]]
    opening: int


def flow(model: Model, trace: Trace, pointer: Site, words: Data) -> View:
    """`pointer` is the cross-attention head whose weights are drawn, if the model has any."""
    stack, tokens = stacks(model.config)[0], sentence(model, trace)
    layers, read = sites(model.config, stack), trace.source_tokens or trace.target_tokens
    mixing = torch.stack([trace[site.point("weights")] for site in layers]).mean((0, 1))
    ids, crosses = [token.id for token in read], model.has("cross-attention")
    data = Flow(
        tokens=tokens | {"source": tokens["source"] or tokens["target"]},
        ids=ids,
        embedding=trace[f"{stack}.embedding"],
        mixing=mixing,
        memory=trace[stack_output(model.config, stack)],
        looks=trace[pointer.point("weights")][pointer.head] if crosses else None,
        layer=pointer.layer + 1,
        head=pointer.head + 1,
        confidence=trace.confidence() if model.has("output layer") else None,
        near=neighbours(model, ids),
        opening=longest_word(read),
    )
    return View("start/start", data | _top(model, trace, data["tokens"], words))


def _top(model: Model, trace: Trace, tokens: Sentence, words: Data) -> Data:
    """A label stands where a written token would. A pooling's weights are the lines into it."""
    if not tops.has_top(model):
        return {}
    if model.has("token labels"):
        return {
            "tokens": tokens | {"predicted": tops.as_labels(trace.predicted)},
            "confidence": trace.confidence(),
        }
    shown, sure = spans_of(trace).source or spans_of(trace).target, None
    said = tops.summary(model, trace, words)
    if model.has("labels") and trace.scoring != "none":
        said, sure = tops.names_of(model, words)[trace.predicted_tokens[0].id], trace.confidence()
    return {
        "tokens": tokens | {"predicted": tops.as_labels([said])},
        "looks": tops.pooling_shares(model, trace)[None, shown.start : shown.stop],
        "confidence": sure,
        "pools": True,
    }


def _centred(model: Model) -> tuple[Tensor, Tensor, Tensor]:
    """Which tokens are usual, their mean, and each token's distance from it."""
    if model not in _centres:
        table, usual = model.network.embedding.weight, torch.ones(len(model.vocabulary))
        usual[[*model.vocabulary.controls, *model.card.rare]] = 0
        total = torch.stack([rows.sum(0) for rows in slices(table)]).sum(0)
        mean = (total - table[usual == 0].float().sum(0)) / usual.sum().clamp_min(1)
        lengths = torch.cat([rows.sub_(mean).norm(dim=-1) for rows in slices(table)])
        _centres[model] = usual.bool(), mean, lengths.clamp_min(1e-12)
    return _centres[model]


@torch.no_grad()
def neighbours(model: Model, ids: list[int], count: int = 6) -> list[list[Neighbour]]:
    """The source tokens whose embeddings point most nearly the same way (cosine similarity).

    The mean is taken off first: a language's embeddings share a large part, which hides the rest.
    """
    table = model.network.embedding.weight
    usual, mean, lengths = _centred(model)
    directions = normalize(table[ids] - mean, dim=-1)
    similarity = (linear(directions, table) - (directions @ mean)[:, None]) / lengths
    similarity = similarity.where(usual & similarity.isfinite(), -torch.inf)
    similarity[range(len(ids)), ids] = -torch.inf
    top = similarity.topk(min(count, len(table)))
    return [
        [
            {"token": label(model, other, "source"), "similarity": value}
            for other, value in zip(others, values, strict=True)
            if value > -torch.inf
        ]
        for others, values in zip(top.indices.tolist(), top.values.tolist(), strict=True)
    ]
