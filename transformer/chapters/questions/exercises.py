"""Pencil exercises made from a seed. Each answer comes from the code that the model runs.

Homework takes its numbers from other ranges, so that no seed of the public page solves it.
"""

import json
import math
import random
from collections.abc import Callable, Iterable
from typing import Any, NotRequired, TypedDict

import torch

from ...model.attention import attention, causal_mask
from ...model.config import Config
from ...model.layers import EncoderLayer
from ...model.parts.uninitialised import uninitialised
from ...model.positions import sinusoids
from ...page.pictures.view import Data
from ...runs.trace import Recorder
from . import hand_work

# The numbers that an exercise's words may use, and the answer that the learner types.
Exercise = tuple[dict[str, Any], float]


class Card(TypedDict):
    kind: str
    title: str
    question: str
    tolerance: float  # 0 for a count, which must be exact
    answer: NotRequired[float]
    worked: NotRequired[str]


def _list(values: Iterable[float], digits: int = 3) -> str:
    return "[" + ", ".join(f"{round(v, digits) + 0:g}".replace("-", "−") for v in values) + "]"


def _attend(dice: random.Random, homework: bool, row: int, mask: torch.Tensor) -> Exercise:
    q, k = (
        torch.tensor([dice.choices((-1.0, 0.0, 1.0, 2.0), k=4) for _ in range(3)]) for _ in "qk"
    )
    v = torch.tensor([[float(value)] for value in dice.sample(range(1, 10), 3)])
    v[0] *= -1 if homework else 1
    out = attention(q[None], k[None], v[None], mask[None], probe := Recorder({}))[0, row, 0].item()
    found = {name: probe.tensors[name][0, row].tolist() for name in ("scores", "scaled", "weights")}
    values = {name: _list(numbers) for name, numbers in found.items()}
    values |= {"q": _list(q[row].tolist()), "keys": ", ".join(map(_list, k.tolist()))}
    return values | {"v": _list(v[:, 0].tolist())}, out


def _one_query(dice: random.Random, homework: bool) -> Exercise:
    return _attend(dice, homework, 0, torch.ones(3, 3, dtype=torch.bool))


def _masked(dice: random.Random, homework: bool) -> Exercise:
    return _attend(dice, homework, 1, causal_mask(3))


def _norm(dice: random.Random, homework: bool) -> Exercise:
    x = torch.tensor(dice.sample(range(-4, 9), 4)).float()
    x[-1] = dice.randint(9, 14) if homework else x[-1]
    result = torch.nn.functional.layer_norm(x, [4]).tolist()
    spread = {"mean": f"{x.mean():g}", "variance": f"{x.var(correction=0):g}"}
    return spread | {"x": _list(x.tolist()), "result": _list(result)}, result[0]


def _position(dice: random.Random, homework: bool) -> Exercise:
    pos, dimension = dice.randint(*(10, 63) if homework else (1, 9)), dice.randint(0, 3)
    angle = pos / 10_000 ** (2 * (dimension // 2) / 8)
    values = {"pos": pos, "dimension": dimension, "i": dimension // 2, "angle": f"{angle:g}"}
    answer = sinusoids(torch.tensor([pos]), 8)[0, dimension].item()
    return values | {"wave": ("sin", "cos")[dimension % 2]}, answer


def _parameters(dice: random.Random, homework: bool) -> Exercise:
    widths = range(72, 256, 16) if homework else (64, 128, 256, 512)
    d, heads = dice.choice(widths), dice.choice((2, 4, 8))
    layer = uninitialised(lambda: EncoderLayer(Config(d_model=d, heads=heads, d_ff=4 * d)))
    count = sum(weights.numel() for weights in layer.parameters() if weights.dim() == 2)
    return {"d": d, "heads": heads, "d_ff": 4 * d, "square": f"{d * d:,}"}, count


def _cache(dice: random.Random, homework: bool) -> Exercise:
    depths = range(36, 84, 4) if homework else (12, 24, 32)
    sizes = {"layers": dice.choice(depths), "d_k": dice.choice((64, 128))}
    sizes |= {"shared": dice.choice((1, 4, 8)), "tokens": dice.choice((1024, 2048, 4096))}
    size = 2 * 2 * math.prod(sizes.values()) / 2**20
    return sizes | {"full": f"{size * 32 / sizes['shared']:g}"}, size


def _loss(dice: random.Random, homework: bool) -> Exercise:
    logits, right = torch.tensor(dice.sample(range(-1, 4), 3)).float(), dice.randrange(3)
    logits += torch.tensor(dice.sample((0, 0.2, 0.5), 3)) if homework else 0
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor(right)).item()
    chances = _list(logits.softmax(0).tolist())
    return {"logits": _list(logits.tolist()), "right": "ABC"[right], "chances": chances}, loss


KINDS: dict[str, Callable[[random.Random, bool], Exercise]] = {
    "attention": _one_query,
    "masked": _masked,
    "norm": _norm,
    "position": _position,
    "loss": _loss,
    "parameters": _parameters,
    "cache": _cache,
}
_COUNTS = ("parameters", "cache")
_WIDEST = 0.1  # the most that rounding may move a result in homework, right or wrong


def _read(numbers: Data, name: str) -> list[float]:
    return json.loads(numbers[name].replace("−", "-"))


def _seen_by_query(kind: str, numbers: Data) -> tuple[list[float], list[float]]:
    """The scaled scores and the values of the keys that are not masked."""
    seen = 2 if kind == "masked" else 3
    return _read(numbers, "scaled")[:seen], _read(numbers, "v")[:seen]


def tolerance(kind: str, numbers: Data) -> float:
    """What right work to two decimals can be off by, with these numbers."""
    if kind in ("attention", "masked"):
        return hand_work.attention_tolerance(*_seen_by_query(kind, numbers))
    if kind == "loss":
        return hand_work.loss_tolerance(_read(numbers, "logits"), "ABC".index(numbers["right"]))
    if kind == "position":
        return hand_work.wave_tolerance(float(numbers["angle"]))
    return 0 if kind in _COUNTS else hand_work.LEAST


def _mistakes(kind: str, numbers: Data, answer: float) -> list[float]:
    """What the commonest wrong methods give."""
    if kind in ("attention", "masked"):
        scores, values = _seen_by_query(kind, numbers)
        # Not scaled, divided by d_k and not by its root, and a plain mean.
        wrong = [hand_work.softmax([times * one for one in scores]) for times in (2, 0.5, 0)]
        wrong.append(scores)  # no softmax
        results = [hand_work.weighted(weights, values) for weights in wrong]
        if kind == "masked":  # no mask, and the mask after the softmax
            unmasked = hand_work.softmax(_read(numbers, "scaled"))
            results.append(hand_work.weighted(unmasked, _read(numbers, "v")))
            results.append(hand_work.weighted(unmasked[:2], values))
        return results
    if kind == "norm":  # dividing by 3, and by the variance itself
        return [answer * math.sqrt(3 / 4), answer / math.sqrt(float(numbers["variance"]))]
    if kind == "loss":  # other logarithms, and none
        return [
            answer / math.log(10),
            answer / math.log(2),
            math.exp(-answer),
            -math.expm1(-answer),
        ]
    if kind == "position":  # the other wave, degrees, and the dimension taken for i
        angle, odd = float(numbers["angle"]), numbers["dimension"] % 2
        wave, other = (math.cos, math.sin) if odd else (math.sin, math.cos)
        results = [other(angle), wave(math.radians(angle))]
        if dimension := numbers["dimension"]:
            results.append(wave(numbers["pos"] / 10**dimension))
        return results
    return []


def for_homework(kind: str, dice: random.Random) -> Exercise:
    """With numbers on which rounding matters little, and no common mistake comes out right."""
    while True:
        numbers, answer = KINDS[kind](dice, True)
        within = tolerance(kind, numbers)
        misses = [abs(wrong - answer) for wrong in _mistakes(kind, numbers, answer)]
        if within <= _WIDEST and all(miss > within + _WIDEST for miss in misses):
            return numbers, answer


def worded(kind: str, exercise: Exercise, words: Data, solved: bool = True) -> Card:
    """`words` has a title, a question and a worked answer for each kind."""
    values, answer = exercise
    shown = f"{round(answer, 3) + 0:,.10g}".replace("-", "−")
    title, question, worked = (text.format(**values, answer=shown) for text in words[kind])
    card = Card(kind=kind, title=title, question=question, tolerance=tolerance(kind, values))
    if solved:
        card["answer"], card["worked"] = answer, worked
    return card


def exercises(seed: int, words: Data, worked: bool = True) -> list[Card]:
    """The public page's set. The browser checks them itself, so that a saved file can too."""
    cards = [
        worded(kind, make(random.Random(f"{kind} {seed}"), False), words)
        for kind, make in KINDS.items()
    ]
    for card in () if worked else cards:
        del card["worked"]
    return cards
