"""The tokens that a model might have written at each step, and the one that it took."""

from typing import TypedDict

import torch

from ...page.pictures.labels import Label, Sentence, label, sentence
from ...page.pictures.view import View
from ...runs.excerpt import spans_of, whole_of
from ...runs.model import Model
from ...runs.request import Request
from ...runs.trace import Trace


class Candidate(TypedDict):
    token: Label
    id: int
    taken: bool
    logit: float
    probability: float
    chance: float  # after temperature, top-k and top-p


class Step(TypedDict):
    candidates: list[Candidate]  # the likeliest first
    rest: float  # the probability of all other tokens


class Choices(TypedDict):
    tokens: Sentence
    steps: list[Step]
    prompt: int  # positions before the first step, in a model that goes on with a text
    earlier: int  # steps before the first, of a long text
    vocabulary: int
    sampled: bool
    forced: list[int]
    chooser: str  # "model", token by token; "beam"; or "given", where the learner wrote them
    opening: int


def steps_in(trace: Trace) -> tuple[int, range]:
    """How many of its positions are a prompt's, and which steps of writing the others are."""
    prompt, shown = len(whole_of(trace).target) - len(trace.written), spans_of(trace).target
    steps = range(max(0, shown.start - prompt), shown.stop - prompt)
    return len(shown) - len(steps), steps


def choices(model: Model, request: Request, trace: Trace, count: int) -> Choices:
    """It opens on the step with the strongest runner-up, where there is most to choose."""
    writable, sampler = model.writable, request.decoding.sampler
    prompt, steps = steps_in(trace)
    logits, probabilities = trace["logits"][prompt:], trace["probabilities"][prompt:]
    allowed = writable(probabilities)
    chances = sampler.chances(allowed) if sampler else probabilities
    top = allowed.topk(min(count, len(model.vocabulary)))
    likeliest, taken = (
        top.indices,
        torch.tensor([token.id for token in trace.predicted_tokens[prompt:]]),
    )
    likeliest[:, -1] = likeliest[:, -1].where((likeliest == taken[:, None]).any(1), taken)
    columns = [column.gather(1, likeliest) for column in (logits, probabilities, chances)]

    def step(ids: list[int], numbers: list[list[float]], chosen: int) -> Step:
        candidates = [
            Candidate(
                token=label(model, i, "target"),
                id=i,
                taken=i == chosen,
                logit=logit,
                probability=probability,
                chance=chance,
            )
            for i, (logit, probability, chance) in zip(ids, numbers, strict=True)
        ]
        return Step(candidates=candidates, rest=max(1 - sum(row[1] for row in numbers), 0))

    rows = (likeliest, torch.stack(columns, dim=-1), taken)
    return Choices(
        tokens=sentence(model, trace),
        steps=list(map(step, *(column.tolist() for column in rows))),
        prompt=prompt,
        earlier=steps.start,
        vocabulary=len(model.vocabulary),
        sampled=sampler is not None,
        forced=[step for step, _ in request.decoding.forced if step <= len(trace.written)],
        chooser="given" if request.written else "beam" if request.decoding.beam else "model",
        opening=int(top.values[:, 1].argmax()) + 1 if trace.source else 1,
    )


def choice(model: Model, request: Request, trace: Trace) -> View:
    return View("output/choice", choices(model, request, trace, count=5))
