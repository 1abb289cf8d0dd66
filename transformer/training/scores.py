"""How well a model does on pairs."""

import re
from collections.abc import Sequence
from functools import lru_cache

import torch

from ..errors import InputError
from ..model.config import PAD
from ..model.decoding import writable
from ..runs.model import MAX_TOKENS, Model
from ..text.cleaning import HAN, KANA
from ..text.corpus import Pair
from ..text.vocabulary import Vocabulary
from .batches import Batch, collate, example, grouped
from .loss import loss_of

_HAN = re.compile(f"[{HAN}]")
_UNSPACED = re.compile(f"[{KANA}\u0e00-\u109f\u1780-\u17ff]")  # also Thai to Burmese, and Khmer


def within_limit(model: Model, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs with 1 to 64 tokens on each side."""
    split = model.vocabulary
    return [
        (source, target)
        for source, target in pairs
        if 0 < len(split.source(source)) <= MAX_TOKENS
        and 0 < len(split.target(target)) <= MAX_TOKENS
    ]


def no_usable_pair() -> InputError:
    return InputError.of("scores.no_usable_pair", limit=MAX_TOKENS)


def score(model: Model, pairs: Sequence[Pair], beam: int = 1) -> dict[str, float]:
    """sacreBLEU's BLEU and chrF, lower-cased, and exact matches; all out of 100."""
    from sacrebleu.metrics.bleu import BLEU  # here, since the server never scores
    from sacrebleu.metrics.chrf import CHRF

    if not pairs:
        raise no_usable_pair()
    vocabulary = model.vocabulary
    outputs = model.translate([source for source, _ in pairs], beam)
    # Each reference is spelled as the model would spell it, had it written those very tokens.
    references = [vocabulary.text(vocabulary.target(target)) for _, target in pairs]
    # With `effective_order`, outputs that are all shorter than four words need not score 0.
    bleu = BLEU(lowercase=True, tokenize=_splitting(references), force=True, effective_order=True)
    exact = sum(a.lower() == b.lower() for a, b in zip(outputs, references, strict=True))
    return {
        "bleu": round(bleu.corpus_score(outputs, [references]).score, 2),
        "chrf": round(CHRF(lowercase=True).corpus_score(outputs, [references]).score, 2),
        "exact": round(100 * exact / len(pairs), 2),
        "pairs": len(pairs),
    }


def _splitting(references: list[str]) -> str:
    """The name of sacreBLEU's tokenizer for this script. Most put spaces between words."""
    text = "".join(references[:: len(references) // 500 + 1])
    if 5 * len(_UNSPACED.findall(text)) > len(text):
        return "char"
    return "zh" if 5 * len(_HAN.findall(text)) > len(text) else "13a"


@torch.no_grad()
def exact_by_forcing(model: Model, pairs: Sequence[Pair]) -> float:
    """The share of exact greedy outputs, in one pass rather than one for each token.

    Greedy decoding gives the target if and only if each of its tokens is the likeliest after the
    ones before. That needs the causal mask; without it the model has to decode.
    """
    if not model.config.causal_mask:
        return score(model, pairs)["exact"]
    batch = _whole_batch(model.vocabulary, tuple(pairs)).to(model.device)
    guesses = writable(model.network(batch.source, batch.fed).softmax(-1)).argmax(-1)
    right = ((guesses == batch.expected) | (batch.expected == PAD)).all(1)
    return round(100 * right.float().mean().item(), 2)


@lru_cache(1)
def _whole_batch(vocabulary: Vocabulary, pairs: tuple[Pair, ...]) -> Batch:
    return collate([example(vocabulary, *pair) for pair in pairs])


@torch.no_grad()
def mean_loss(model: Model, pairs: Sequence[Pair]) -> float:
    """Cross-entropy per target token, without smoothing."""
    total = tokens = 0.0
    for group in grouped([example(model.vocabulary, *pair) for pair in pairs], 1500):
        batch = collate(group).to(model.device)
        count = int((batch.expected != PAD).sum())
        total += loss_of(model.network, batch).item() * count
        tokens += count
    return total / tokens
