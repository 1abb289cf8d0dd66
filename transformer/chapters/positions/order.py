"""Positions: the same tokens in another order, and whether the model can tell."""

import random
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypedDict

from torch import Tensor

from ...page.pictures.labels import Label, labels
from ...page.pictures.tops import has_top, summary
from ...page.pictures.two_sentences import SHOWN, distance, inner, is_word, longest, tokens_read
from ...page.pictures.view import Data, View
from ...runs.excerpt import first_of, whole_of
from ...runs.model import Model
from ...runs.sites import Site, stack_output, stacks
from ...runs.switches import Switch, is_in
from ...runs.trace import Trace
from ...text.vocabulary import Token


class Panel(TypedDict):
    positions: bool
    numbers: list[Tensor]  # for each sentence, [position, the first dimensions]
    outputs: list[str]
    verdict: str


class Order(TypedDict):
    sentences: list[list[Label]]
    twins: list[int | None]  # where each token of the first sentence stands in the second
    opening: int  # the token that it opens on
    panels: list[Panel]
    only_here: bool  # of a long text, the tokens that are not shown stay where they are


class Shuffle(TypedDict):
    tokens: list[Label]
    order: list[int]
    before: Tensor  # [position, d_model], as is after
    after: Tensor
    change: Tensor
    outputs: list[str]
    verdict: str


def twins(tokens: Sequence[Token], others: Sequence[Token]) -> list[int | None]:
    """Each token's place among the others. Equal tokens keep their order, as none can be told."""
    places: dict[int, deque[int]] = defaultdict(deque)
    for place, token in enumerate(others):
        places[token.id].append(place)
    return [places[token.id].popleft() if places[token.id] else None for token in tokens]


def _movable(tokens: Sequence[Token], shown: range) -> range:
    """Of a long text only the tokens that are shown change places, so that all stay in view."""
    text = inner(tokens)
    return range(max(text.start, shown.start), min(text.stop, shown.stop))


def backwards(model: Model, tokens: Sequence[Token], shown: range) -> tuple[Token, ...]:
    """The words from last to first. A word's pieces stay in order, and a final mark stays last."""
    text = _movable(tokens, shown)
    end = text.stop - (len(text) > 2 and not is_word(tokens[text[-1]]))
    spelled = labels(model, tokens, "source")
    cuts = [at for at in range(text.start + 1, end) if not spelled[at]["continues"]]
    words = [tokens[a:b] for a, b in pairwise([text.start, *cuts, end])]
    return (*tokens[: text.start], *(t for word in words[::-1] for t in word), *tokens[end:])


def shuffled_order(tokens: Sequence[Token], seed: int, shown: range) -> list[int]:
    """An order that reads differently, if there is one. [CLS] and [SEP] stay where they are."""
    text, dice = _movable(tokens, shown), random.Random(seed)
    order, ids = list(text), [tokens[at].id for at in text]
    while len(set(ids)) > 1 and [tokens[at].id for at in order] == ids:
        dice.shuffle(order)
    moved = [tokens[at] for at in (*range(text.start), *order, *range(text.stop, len(tokens)))]
    return [place for place in twins(moved, tokens) if place is not None]


def verdict(model: Model, trace: Trace, other: Trace, off: Sequence[Switch]) -> str:
    """Whether the first stack tells the two runs apart, and by what: the name of a sentence."""
    first, second = ([token.id for token in tokens_read(whole_of(run))] for run in (trace, other))
    if first == second:
        return "one_token" if len(inner(tokens_read(trace))) == 1 else "same_order"
    if sorted(first) != sorted(second):
        return "other_tokens"
    places = twins(tokens_read(trace), tokens_read(other))
    if all(twin in (at, None) for at, twin in enumerate(places)):
        return "elsewhere"
    change, parts = _change(trace, other, _top(model)), {switch.part for switch in off}
    if not change.isfinite().all():
        return ""
    if not change.any():
        return "only_permuted"
    if is_in(model.config, "positions") and "positions" not in parts:
        return "really_changed"
    masked = not model.has("encoder") and is_in(model.config, "causal") and "causal" not in parts
    if masked:
        return "told_by_mask"
    # Rounding needs layers to grow in. What differs after the first attention has another cause.
    first_out = Site(stacks(model.config)[0]).point("out")
    return "really_changed" if _change(trace, other, first_out).any() else "only_rounding"


def _top(model: Model) -> str:
    return stack_output(model.config, stacks(model.config)[0])


def _change(trace: Trace, other: Trace, point: str) -> Tensor:
    """For each token of `other`, how far its vector is from the same token's in `trace`."""
    places = twins(tokens_read(other), tokens_read(trace))
    shared = [at for at, twin in enumerate(places) if twin is not None]
    return distance(
        trace[point][[twin for twin in places if twin is not None]], other[point][shared]
    )


def _differ_only_here(trace: Trace, other: Trace) -> bool:
    """Whether two long texts are the same outside their window."""
    shown, first = len(tokens_read(trace)), first_of(tokens_read(trace))
    a, b = ([token.id for token in tokens_read(whole_of(run))] for run in (trace, other))
    return len(a) > shown and a[:first] + a[first + shown :] == b[:first] + b[first + shown :]


def two_orders(
    model: Model, runs: Mapping[tuple[Switch, ...], Sequence[Trace]], words: Data
) -> View:
    """`runs` has both sentences under each set of switches."""
    has_output = model.writes != "gaps" or has_top(model)
    first, second = map(tokens_read, next(iter(runs.values())))
    places = twins(first, second)
    moved = [at for at, twin in enumerate(places) if twin not in (at, None)]
    shared = [at for at, twin in enumerate(places) if twin is not None]
    panels = [
        Panel(
            positions=is_in(model.config, "positions") and Switch("positions") not in off,
            numbers=[trace[_top(model)][:, :SHOWN] for trace in traces],
            outputs=[summary(model, t, words) + " …" * t.hit_limit for t in traces if has_output],
            verdict=verdict(model, traces[0], traces[1], off),
        )
        for off, traces in runs.items()
    ]
    data = Order(
        sentences=[labels(model, tokens, "source") for tokens in (first, second)],
        twins=places,
        opening=longest(first, moved or shared or inner(first)) + 1,
        panels=panels,
        only_here=_differ_only_here(*next(iter(runs.values()))),
    )
    return View("positions/order", data)


def shuffle(model: Model, trace: Trace, other: Trace, off: Sequence[Switch], words: Data) -> View:
    """`other` is the run on the same tokens in another order."""
    tokens = tokens_read(trace)
    data = Shuffle(
        tokens=labels(model, tokens, "source"),
        order=[at for at in twins(tokens_read(other), tokens) if at is not None],
        before=trace[_top(model)],
        after=other[_top(model)],
        change=_change(trace, other, _top(model)),
        outputs=[summary(model, one, words) for one in (trace, other)],
        verdict=verdict(model, trace, other, off),
    )
    return View("positions/shuffle", data)
