"""How far from the exact answer right work can end, when each step is rounded to two decimals."""

import math
from collections.abc import Iterator, Sequence

LEAST = 0.02
_HALF = 0.005  # the most that rounding moves a number


def softmax(scores: Sequence[float]) -> list[float]:
    powers = [math.exp(score) for score in scores]
    return [power / sum(powers) for power in powers]


def weighted(weights: Sequence[float], values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def attention_tolerance(scores: Sequence[float], values: Sequence[float]) -> float:
    """A value of 9 multiplies the error of its weight by 9."""
    exact = weighted(softmax(scores), values)
    results = []
    for weights in _softmaxes_by_hand(scores):
        results.append(weighted(weights, values))
        missing = 1 - sum(weights)  # one weight may be taken as 1 less the others
        results += [weighted(weights, values) + missing * value for value in values]
    return _covering(exact, results)


def loss_tolerance(logits: Sequence[float], right: int) -> float:
    """The logarithm magnifies the error of a small probability."""
    chances = [weights[right] for weights in _softmaxes_by_hand(logits)]
    return _covering(-math.log(softmax(logits)[right]), [-math.log(p) for p in chances if p])


def wave_tolerance(angle: float) -> float:
    """Whole turns may be taken off the angle as 6.28 each."""
    return max(LEAST, _rounded_up((angle / math.tau) * (math.tau - 6.28) + _HALF))


def _softmaxes_by_hand(scores: Sequence[float]) -> Iterator[list[float]]:
    """With the powers of e rounded or not, and with a score taken off them all or not."""
    found = [softmax(scores)]
    for shift in (0, max(scores), min(scores)):
        powers = [round(math.exp(score - shift), 2) for score in scores]
        found.append([power / sum(powers) for power in powers])
    for weights in found:
        yield weights
        for nudge in (-2e-4, 2e-4):  # a weight that is near a half may be rounded either way
            yield [round(weight + nudge, 2) for weight in weights]


def _covering(exact: float, results: Sequence[float]) -> float:
    return max(LEAST, _rounded_up(max(abs(result - exact) for result in results) + _HALF))


def _rounded_up(error: float) -> float:
    return math.ceil(100 * error) / 100
