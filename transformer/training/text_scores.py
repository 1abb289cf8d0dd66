"""How well a language model does on a text."""

import math
from collections import Counter
from collections.abc import Iterator

import torch
from torch import Tensor

from ..errors import InputError
from ..families.own_language_model import OwnLanguageModel
from ..messages import Message
from ..model.config import UNKNOWN
from ..runs.model import Model
from .batches import Batch

_AT_ONCE = 1024  # tokens in a batch


def encoded(model: Model, text: str) -> Tensor:
    if isinstance(model, OwnLanguageModel):
        return torch.from_numpy(model.vocabulary.ids(text))
    return torch.tensor([token.id for token in model.vocabulary.source(text)], dtype=torch.int32)


def shifted(rows: Tensor) -> Batch:
    """What is expected is what is fed, one token on. There is no source."""
    rows = rows.long()
    return Batch(rows[:, :0], rows[:, :-1], rows[:, 1:])


def windows(ids: Tensor, context: int, most: int | None = None) -> Iterator[Batch]:
    """Each token but the first is expected once. With `most`, about so many, evenly spread."""
    context = min(context, _AT_ONCE, len(ids) - 1)
    whole = ids.unfold(0, context + 1, context)
    rest = ids[None, len(whole) * context :]
    stride = math.ceil(len(ids) / most) if most else 1
    yield from map(shifted, whole[::stride].split(_AT_ONCE // context))
    if rest.size(1) > 1 and stride == 1:
        yield shifted(rest)


@torch.no_grad()
def mean_loss(model: Model, ids: Tensor, most: int | None = None) -> float:
    """Cross-entropy in nats a token. Each window starts with no context, as in training."""
    total = tokens = 0.0
    for batch in windows(ids, model.config.max_positions, most):
        _, fed, expected = batch.to(model.device)
        logits = model.network.logits(model.network(fed)).flatten(0, 1)
        total += torch.nn.functional.cross_entropy(
            logits, expected.flatten(), reduction="sum"
        ).item()
        tokens += expected.numel()
    return total / tokens


def score(model: Model, ids: Tensor) -> dict[str, float]:
    if len(ids) < 2:
        raise InputError.of("text.too_short_to_score")
    loss = mean_loss(model, ids)
    perplexity = math.exp(min(loss, 700))
    return {"loss": round(loss, 4), "perplexity": round(perplexity, 2), "tokens": len(ids) - 1}


def unknown_tokens(model: OwnLanguageModel, text: str, ids: Tensor) -> list[Message]:
    """A note on what the model cannot read, if anything. Raises if that is most of the text."""
    if not (count := int((ids == UNKNOWN).sum())):
        return []
    common = (character for character, _ in Counter(text).most_common(200))
    lacked = (c for c in common if model.vocabulary.ids(c)[0] == UNKNOWN)
    some = " ".join([c if c.strip() else repr(c) for c in lacked][:8]) or "…"
    if 2 * count > len(ids):
        raise InputError.of("text.foreign", share=count / len(ids), some=some)
    return [Message("text.unknown", count=count, total=len(ids), some=some)]
