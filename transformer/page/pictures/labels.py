"""Tokens as the pictures label them."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict
from weakref import WeakKeyDictionary

from torch import Tensor

from ...families.own_language_model import OwnLanguageModel
from ...runs.card import Card
from ...runs.excerpt import Stretch
from ...runs.model import Model
from ...runs.trace import Trace
from ...text.cleaning import has_chinese
from ...text.glosses import glosses
from ...text.pinyin import pinyin
from ...text.vocabulary import Token
from .view import Data


class Label(TypedDict):
    text: str
    gloss: str
    pinyin: str
    unknown: bool
    padding: bool
    continues: bool  # a later piece of a word
    place: NotRequired[int]  # in the whole text and from 1, where only a part of that is shown
    among: NotRequired[int]  # the tokens of that text


class Sentence(TypedDict):
    source: list[Label]
    target: list[Label]
    predicted: list[Label]


_labels: WeakKeyDictionary[Model, dict[tuple[int, str], Label]] = WeakKeyDictionary()


def labels(model: Model | None, tokens: Sequence[Token], side: str) -> list[Label]:
    """A sentence of the "source" or "target" side, with the help that a reader may need."""
    if isinstance(tokens, Stretch) and len(tokens) < len(tokens.whole):
        every = labels(model, tokens.whole, side)
        return [every[at] | {"place": at + 1, "among": len(every)} for at in tokens.kept]
    card = model.card if model else Card()
    lexicon = card.glosses[side == "target"]
    if side == "source" and card.languages[1] not in ("en", "zh"):
        lexicon = {}  # its glosses would be in neither language of the interface
    befores = [None, *tokens] if len(tokens) > 1 else tokens  # a token alone may be any piece
    in_pieces = not (isinstance(model, OwnLanguageModel) and model.vocabulary.by_character)
    sounds = pinyin(tuple(token.text for token in tokens))
    return [
        {
            "text": token.text,
            "gloss": gloss,
            "pinyin": sound,
            "unknown": not token.known,
            "padding": token.is_padding,
            "continues": in_pieces and _continues(token) and bool(before and _is_spelled(before)),
        }
        for token, before, gloss, sound in zip(
            tokens, befores, glosses(tokens, lexicon), sounds, strict=False
        )
    ]


def label(model: Model, token_id: int, side: str) -> Label:
    """One entry of the vocabulary, out of any sentence."""
    known = _labels.setdefault(model, {})
    if (token_id, side) not in known:
        [alone] = labels(model, [token := model.vocabulary.token(token_id)], side)
        known[token_id, side] = alone | {"gloss": ""} if _continues(token) else alone
    return known[token_id, side]


def sentence(model: Model | None, trace: Trace) -> Sentence:
    predicts = model is None or model.has("output layer")
    return {
        "source": labels(model, trace.source_tokens, "source"),
        "target": labels(model, trace.target_tokens, "target"),
        "predicted": labels(model, trace.predicted_tokens if predicts else [], "target"),
    }


def asking_tokens(model: Model, trace: Trace) -> Sequence[Token]:
    """What names each query of a decoder: the token that it predicts, or else its own."""
    return trace.predicted_tokens if model.has("output layer") else trace.target_tokens


def at_step(model: Model, trace: Trace, step: int) -> Data:
    """What web/controls/steps.js needs, to choose the token of an output that a page is about."""
    tokens = trace.predicted_tokens
    if model.has("labels"):  # a label of the whole text belongs to no token
        tokens = (trace.source_tokens or trace.target_tokens) if model.has("token labels") else []
    return {"tokens": labels(model, tokens, "target"), "step": step}


def likeliest(model: Model, probabilities: Tensor, count: int) -> list[tuple[Label, float]]:
    """None, if the probabilities are not numbers."""
    top = probabilities.topk(min(count, int(probabilities.isfinite().sum())))
    pairs = zip(top.indices.tolist(), top.values.tolist(), strict=True)
    return [(label(model, token_id, "target"), value) for token_id, value in pairs]


def longest_word(tokens: Sequence[Token]) -> int:
    """A position, from 1, that is more telling to open on than "the" or a full stop."""
    sizes = [len(token.text) * (not token.is_control) for token in tokens]
    return len(sizes) // 2 + 1 if max(sizes) <= 1 else sizes.index(max(sizes)) + 1


def _continues(token: Token) -> bool:
    return not token.opens_word and _is_spelled(token)


def _is_spelled(token: Token) -> bool:
    return token.text.isalpha() and not has_chinese(token.text)
