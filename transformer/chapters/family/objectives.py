"""What BERT and GPT-2 were each trained to do."""

import random
from collections.abc import Sequence
from typing import TypedDict

from ...page.pictures.labels import Label, label, labels
from ...runs.excerpt import spans_of, whole_of
from ...runs.model import Model
from ...runs.trace import Trace
from ...text.vocabulary import Token

_CHOSEN, _MASKED, _SWAPPED = 0.15, 0.8, 0.1  # Devlin et al., 2019, section 3.1


class Scored(TypedDict):
    at: int
    how: str  # "masked", "swapped", "kept" or "next"
    answer: Label
    guess: Label
    loss: float


class Objective(TypedDict):
    name: str
    fed: list[Label]
    scored: list[Scored]


def corrupt(model: Model, tokens: Sequence[Token], seed: int) -> tuple[list[Token], dict[int, str]]:
    """BERT's training input, and what was done at each chosen position: 15%, and at least one."""
    dice, vocabulary, fed = random.Random(seed), model.vocabulary, list(tokens)
    words = [at for at, token in enumerate(tokens) if not token.is_control]
    done = {}
    for at in dice.sample(words, min(len(words), max(1, round(_CHOSEN * len(words))))):
        draw, segment = dice.random(), tokens[at].segment
        done[at] = (
            "masked" if draw < _MASKED else "swapped" if draw < _MASKED + _SWAPPED else "kept"
        )
        if done[at] == "masked":
            fed[at] = model.hidden(tokens[at])
        elif done[at] == "swapped":
            fed[at] = vocabulary.token(dice.randrange(len(vocabulary)))._replace(segment=segment)
    return fed, done


def next_words(model: Model, name: str, trace: Trace) -> Objective:
    is_the_end = spans_of(trace).target.stop == len(whole_of(trace).target)  # which has no answer
    scored = dict.fromkeys(range(len(trace.target) - is_the_end), "next")
    return objective(model, name, trace, trace.predicted_tokens, scored)


def objective(
    model: Model, name: str, trace: Trace, answers: Sequence[Token], scored: dict[int, str]
) -> Objective:
    logits, spelled = trace["logits"], labels(model, answers, "source")
    places = [
        Scored(
            at=at,
            how=how,
            answer=spelled[at],
            guess=label(model, int(logits[at].argmax()), "source"),
            loss=-logits[at].log_softmax(-1)[answers[at].id].item(),
        )
        for at, how in sorted(scored.items())
    ]
    fed = labels(model, trace.source_tokens or trace.target_tokens, "source")
    return Objective(name=name, fed=fed, scored=places)
