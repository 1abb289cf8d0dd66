"""Which inputs, and which heads, caused a token, a label or a likeness.

Why this word? and the public functions both ask here. The passes are asked for one small study at
a time, so that a long inquiry holds up nobody, and stops when its learner moves on.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

from ..errors import InputError
from ..model.parts.tops import top_of
from ..text.vocabulary import Token
from .batching.batch_size import most_positions
from .integration import MOST_POINTS, Integral, integrate
from .measures import Lead, Likeness, LogOdds, LogP, Measure
from .model import Model
from .sites import KINDS, sites
from .studies import Favourites, Findings, Hiding, Looking, Patching, Slopes, Study

LONG = 64  # tokens. In a longer text, what takes a pass for each token is done for a window.
_WINDOW = 16
_POSITIONS = 600  # of all the rows of one study together
_FEWEST_POINTS = 17
Report = Callable[[float], None]  # is told the share of the work that is done
_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Case:
    """A run whose words are known, and whoever makes its passes: a worker, or the caller."""

    model: Model
    given: tuple[Token, ...]
    written: tuple[Token, ...]
    ask: Callable[[tuple[Token, ...], tuple[Token, ...], Study], Findings]

    def find(self, study: Study) -> Findings:
        return self.ask(self.given, self.written, study)

    @property
    def steps(self) -> Sequence[Token]:
        """The token that each step predicts or labels. A whole sentence's label has no steps."""
        if self.model.has("output layer"):
            return self.model.axes(self.given, self.written)[-1]
        return self.given if self.model.has("token labels") else ()

    def inputs(self, step: int) -> Sequence[Token]:
        encoded, decoded, _ = self.model.axes(self.given, self.written)
        return encoded or (decoded[: step + 1] if self.steps else decoded)

    @property
    def held(self) -> tuple[int, ...]:
        """A label is read from tokens such as [CLS], so they are never blanked."""
        if self.model.has("output layer"):
            return ()
        frame = (t.is_control and t.known and not t.is_mask for t in self.given)
        return tuple(at for at, is_frame in enumerate(frame) if is_frame)

    @property
    def length(self) -> int:
        """The positions of one row of a pass."""
        return max(map(len, self.model.axes(self.given, self.written)[:2]))

    def pieces(
        self, rows: Sequence[_Row], positions: int = _POSITIONS
    ) -> Iterator[tuple[_Row, ...]]:
        size = max(1, positions // self.length)
        return (tuple(rows[first : first + size]) for first in range(0, len(rows), size))


class Subject(NamedTuple):
    """What is explained."""

    measure: Measure
    choice: int  # the token's id, or the label's number
    value: float  # of the measure, with nothing changed
    attention: Tensor  # to each input


def telling_step(case: Case) -> int:
    """What a decoder alone adds to the text, a gap, an unusual label, or else a long word."""
    model, steps = case.model, case.steps
    if not steps or model.writes == "continuation":
        return max(0, len(steps) - 1)
    sizes = [len(token.text) * (not token.is_control) for token in steps]
    if model.has("token labels"):
        labels = case.find(Favourites())["favourites"].tolist()
        words = [at for at, t in enumerate(steps) if t.opens_word and not t.is_later_piece]
        usual = max(labels, key=labels.count)
        return max(words or [0], key=lambda at: (sizes[at] > 0, labels[at] != usual, sizes[at]))
    longest = len(sizes) // 2 if max(sizes) <= 1 else sizes.index(max(sizes))
    gaps = (at for at, token in enumerate(case.given) if token == model.hidden(token))
    return next(gaps, longest) if model.writes == "gaps" else longest


def subject_at(case: Case, step: int, choice: int | None = None) -> Subject:
    """With no `choice`: the token that is written there, or else the likeliest."""
    model, seen = case.model, case.find(Looking(step))
    if choice is None:
        is_written = model.has("output layer") and case.steps[step].id >= 0
        choice = case.steps[step].id if is_written else int(seen["outcome"].argmax())
    measure = _odds(model, step, choice) if model.has("labels") else LogP(step, choice)
    return _subject(case, measure, choice, seen)


def _odds(model: Model, step: int, label: int) -> LogOdds:
    return LogOdds(step, label, has_rivals=top_of(model.config).scoring == "softmax")


def has_an_outcome(model: Model) -> bool:
    return any(map(model.has, ("output layer", "labels", "pooled")))


def gives_chances(model: Model) -> bool:
    """Whether it has labels with probabilities. A regression's logit is a score like any other."""
    return model.has("labels") and top_of(model.config).scoring != "none"


def chances_of_labels(model: Model, logits: Tensor) -> Tensor:
    return logits.softmax(-1) if top_of(model.config).scoring == "softmax" else logits.sigmoid()


def likeness_to(case: Case, other: Sequence[Token]) -> Subject:
    theirs = replace(case, given=tuple(other)).find(Looking(0))["outcome"]
    return _subject(case, Likeness(tuple(theirs.tolist())), 0, case.find(Looking(0)))


def _subject(case: Case, measure: Measure, choice: int, seen: Findings) -> Subject:
    attention = seen["attention"][: len(case.inputs(measure.step))]
    value = float(measure(seen["outcome"][None])[0])
    return Subject(measure, choice, value, attention)


def window_around(case: Case, subject: Subject, at: int) -> range:
    """The inputs to hide: all of a short text, and of a long one the stretch that holds `at`."""
    count = len(case.inputs(subject.measure.step))
    if count <= LONG:
        return range(count)
    first = min(at // _WINDOW * _WINDOW, count - _WINDOW)
    return range(first, first + _WINDOW)


def falls_when_hidden(case: Case, subject: Subject, inputs: range, report: Report) -> Tensor:
    """How far the measure falls with each of these inputs blank."""
    falls, held = torch.zeros(len(inputs)), case.held
    for piece in case.pieces([at for at in inputs if at not in held]):
        rows = [inputs.index(at) for at in piece]
        falls[rows] = subject.value - case.find(Hiding(subject.measure, piece))["values"]
        report((rows[-1] + 1) / len(inputs))
    return falls


def usual_points(case: Case) -> int:
    """A long text gets fewer, so that it is done in about a minute."""
    return max(_FEWEST_POINTS, min(MOST_POINTS, 2 * LONG * MOST_POINTS // case.length // 4 * 4 + 1))


def integrated(case: Case, subject: Subject, most: int, report: Report) -> Integral:
    """Each input's integrated gradient, from at most about so many points."""
    measure, done = subject.measure, 0
    # The way back keeps part of each pass, though less of it than a trace does.
    positions = min(_POSITIONS, 3 * most_positions(case.model.config))

    def sample(places: tuple[float, ...]) -> Findings:
        nonlocal done
        found = []
        for piece in case.pieces(places, positions):
            found.append(case.find(Slopes(measure, piece, case.held)))
            done += len(piece)
            report(min(1, done / most))
        return {name: torch.cat([one[name] for one in found]) for name in found[0]}

    way = integrate(sample, most, unit=0.1 if isinstance(measure, Likeness) else 1)
    return way._replace(shares=way.shares[: len(subject.attention)])


class Contrast(NamedTuple):
    """What differs between the runs of two sentences."""

    measure: Measure
    start: float  # the measure in this run
    end: float  # and in the other's
    steps: list[int]  # all that are worth asking about
    choices: tuple[int, ...]  # each run's favourite token, or the one label


def contrast(
    case: Case, other: tuple[Token, ...], step: int | None = None, label: int | None = None
) -> Contrast:
    """A `step` at which nothing differs gives way to one at which something does."""
    model, theirs = case.model, replace(case, given=other)
    check_lengths(case, other)
    measure: Measure
    choices: tuple[int, ...]
    if model.has("pooled"):
        measure, steps, choices = likeness_to(case, other).measure, [], ()
    else:
        own, its = (one.find(Favourites())["favourites"].tolist() for one in (case, theirs))
        steps = [at for at in range(len(own)) if own[at] != its[at]]
        if model.has("labels"):  # a label's odds may differ, though it stays the likeliest
            step = next(iter(steps), telling_step(case)) if step is None else step
            measure, chosen, *_ = subject_at(case, step, label)
            steps, choices = [*range(len(case.steps))], (chosen,)
        elif steps:
            step = step if step in steps else _telling_difference(case, steps)
            choices = (own[step], its[step])
            measure = Lead(step, own[step], its[step])
        else:
            raise InputError.of("causes.same")
    return contrast_in(case, other, measure, steps, choices)


def check_lengths(case: Case, other: Sequence[Token]) -> None:
    if len(case.given) != len(other):
        raise InputError.of("causes.lengths", own=len(case.given), other=len(other))


def contrast_in(
    case: Case,
    other: tuple[Token, ...],
    measure: Measure,
    steps: list[int],
    choices: tuple[int, ...],
) -> Contrast:
    both = case, replace(case, given=other)
    outcomes = [one.find(Looking(measure.step))["outcome"] for one in both]
    start, end = measure(torch.stack(outcomes)).tolist()
    if abs(start - end) < 1e-4:
        raise InputError.of("causes.no_difference")
    return Contrast(measure, start, end, steps, choices)


def _telling_difference(case: Case, steps: list[int]) -> int:
    """A decoder alone's last step, a gap, or else the first."""
    if case.model.writes == "translation":
        return steps[0]
    usual = telling_step(case)
    return usual if usual in steps else steps[-1 if case.model.writes == "continuation" else 0]


def head_shares(
    case: Case, other: tuple[Token, ...], differing: Contrast, report: Report
) -> dict[str, Tensor]:
    """[layer, head] for each kind of attention: how far that head alone, when it is patched, moves
    the measure from this run's to the other's."""
    measure, start, end, *_ = differing
    config, done = case.model.config, 0
    layers = sites(config, *KINDS)
    found: dict[str, list[Tensor]] = {kind: [] for kind in KINDS}
    for site in layers:
        for heads in case.pieces(range(config.heads)):
            found[site.kind].append(case.find(Patching(measure, other, site, heads))["values"])
            done += len(heads)
            report(done / (len(layers) * config.heads))
    values = {kind: torch.cat(one).view(-1, config.heads) for kind, one in found.items() if one}
    return {kind: (start - one) / (start - end) for kind, one in values.items()}
