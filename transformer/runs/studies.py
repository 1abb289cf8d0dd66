"""Questions about a run that one recorded pass cannot answer.

Each is a request of a few batched passes at most. A page asks for them one at a time, and a worker
runs one between its other work, so a long study holds up nobody.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from ..model.config import Config
from ..model.parts.products import fixed_weights, slices
from ..model.parts.rotary import rotate
from ..model.parts.rounding import Rounding
from ..model.parts.sampling import Sampler
from ..model.parts.speculative import draw, verify
from ..model.parts.tops import top_of
from ..text.vocabulary import Token
from .gradients import attention_kept_small, tracking
from .measures import Measure
from .model import Model, ids_of
from .rounded_models import rounded_model
from .sites import Site, depth, sites, stacks
from .trace import Edits, Recorder

Findings = dict[str, Tensor]
Changes = dict[str, Callable[[Tensor], Tensor]]  # by point, each of a whole batch
_KEPT = ("weights", "scaled", "scores")  # the points whose gradient `Backward` keeps whole
_SIZED = ("input", "sum")  # and those of which it keeps only the length


class _FarEnoughError(Exception):
    """The rest of a pass is not needed."""


class Run(NamedTuple):
    model: Model
    given: tuple[Token, ...]
    written: tuple[Token, ...]
    edits: Edits  # the switches'

    def outcome(self, step: int, changes: Changes) -> Tensor:
        """The logits at one step, or a pooled vector. A change may turn the one row into many."""
        return self.tensor(self.end, changes | self.only_at([step])).flatten(1)

    @property
    def end(self) -> str:
        return "pooled" if self.model.has("pooled") else "logits"

    @property
    def pools_all(self) -> bool:
        """Whether the top is given every position to pool, and reads more than the first."""
        top = top_of(self.model.config)
        return top.pooling not in ((), ("cls",)) or top.skipped > 0

    def only_at(self, steps: Sequence[int]) -> Changes:
        """After the last attention no position reads another, so the others can be dropped."""
        config = self.model.config
        last = sites(config, f"{stacks(config)[-1]}-ffn")[-1]
        return {} if self.pools_all else {last.point("input"): lambda x: x[:, list(steps)]}

    def tensor(self, point: str, changes: Changes) -> Tensor:
        return self.tensors([point], changes)[0]

    def tensors(self, points: Sequence[str], changes: Changes) -> list[Tensor]:
        """Some points of a pass, which ends at the last of them. The changes follow the switches,
        and may alter a tensor's shape."""
        found: Findings = {}

        def change(name: str, x: Tensor) -> Tensor:
            x = changes[name](x) if name in changes else x
            if name in points:
                found[name] = x
            if name == points[-1]:
                raise _FarEnoughError
            return x

        kept = {*points, *changes, *self.edits.values()}  # an edit may name an earlier point to use
        with suppress(_FarEnoughError):
            self.model.run_network([self.given], [self.written], Recorder(self.edits, kept, change))
        return [found[point] for point in points]


def _embedding(model: Model) -> tuple[str, Tensor]:
    """The point where the inputs enter, and a blank for it: the mean of all embeddings.

    An image's patches have no table to take the mean of, so theirs is a patch of the mean colour.
    """
    config = model.config
    if model.has("pictures"):
        return "encoder.embedding", model.network.get_parameter("patches.linear.bias").detach()
    scale = config.d_model**0.5 if config.scaled_embeddings else 1
    table = model.network.embedding.weight
    blank = torch.stack([rows.sum(0) for rows in slices(table)]).sum(0) / len(table) * scale
    return f"{stacks(config)[0]}.embedding", blank


@dataclass(frozen=True)
class Backward:
    """The gradient of one step's loss: whole at each softmax, and elsewhere its length."""

    step: int

    def __call__(self, run: Run) -> Findings:
        gradients = run.model.differentiate(run.given, run.written, self.step, run.edits)
        whole = {name: one for name, one in gradients.items() if name.rpartition(".")[2] in _KEPT}
        error = gradients["logits"].reshape(-1, gradients["logits"].size(-1))[self.step]
        return {"logits": error} | whole | lengths_of_gradients(gradients, run)


def lengths_of_gradients(gradients: Findings, run: Run) -> Findings:
    """At each sublayer's input and sum, and of what went through the sublayer."""
    found = {}
    for name, gradient in gradients.items():
        sublayer, _, point = name.rpartition(".")
        if point in _SIZED:
            found[name] = gradient.double().norm()
        if point == "sum":  # what the residual did not carry came through the sublayer
            carried = 0 if name in run.edits or not run.model.config.residuals else gradient
            through = gradients[f"{sublayer}.input"] - carried
            found[f"{sublayer}.through"] = through.double().norm()
    return found


@dataclass(frozen=True)
class Looking:
    """One step as it is: its `outcome`, and its attention to each input, as a mean of all heads."""

    step: int

    def __call__(self, run: Run) -> Findings:
        config = run.model.config
        kind = next(kind for kind in ("cross", "decoder", "encoder") if depth(config, kind))
        points = [site.point("weights") for site in sites(config, kind)]
        *weights, outcome = run.tensors([*points, run.end], run.only_at([self.step]))
        queries = slice(None) if run.pools_all else slice(self.step, self.step + 1)
        if top_of(config).pooling == ("lasttoken",):
            queries = slice(-1, None)
        attention = torch.stack([layer[0, :, queries].mean((0, 1)) for layer in weights]).mean(0)
        return {"attention": attention, "outcome": outcome.flatten()}


@dataclass(frozen=True)
class Favourites:
    """The likeliest token or label at each step."""

    def __call__(self, run: Run) -> Findings:
        return {"favourites": run.tensor("logits", {}).argmax(-1).flatten()}


@dataclass(frozen=True)
class Confidence:
    """The probability of what is written at these steps."""

    steps: tuple[int, ...]

    def __call__(self, run: Run) -> Findings:
        predicted = run.model.axes(run.given, run.written)[-1]
        chances = run.tensor("probabilities", run.only_at(self.steps))[0]
        return {"chances": chances[range(len(chances)), [predicted[at].id for at in self.steps]]}


@dataclass(frozen=True)
class Hiding:
    """A measure, with each of these inputs blank in turn."""

    measure: Measure
    inputs: tuple[int, ...]

    def __call__(self, run: Run) -> Findings:
        point, blank = _embedding(run.model)

        def hide(x: Tensor) -> Tensor:
            each = torch.eye(x.size(1), dtype=torch.bool)[list(self.inputs)]
            return torch.where(each[..., None], blank, x)

        return {"values": self.measure(run.outcome(self.measure.step, {point: hide}))}


@dataclass(frozen=True)
class Slopes:
    """What integrated gradients (Sundararajan et al., 2017) add up: each input's slope of a
    measure, at some `places` on the way from blanks (0) to the real inputs (1)."""

    measure: Measure
    places: tuple[float, ...]
    held: tuple[int, ...] = ()  # inputs that are real all the way

    @tracking()
    @fixed_weights()
    def __call__(self, run: Run) -> Findings:
        point, blank = _embedding(run.model)
        encoded, decoded, _ = run.model.axes(run.given, run.written)
        length = len(encoded or decoded)
        is_held = torch.tensor([[at in self.held] for at in range(length)])
        # Each input has its own copy of each place, so that each gets its own slope.
        along = torch.tensor(self.places).float()[:, None, None].repeat(1, length, 1)
        along.requires_grad_()

        def fade_in(x: Tensor) -> Tensor:
            return torch.where(is_held, x, blank + along * (x - blank))

        with attention_kept_small(run.model.config.heads, length):
            values = self.measure(run.outcome(self.measure.step, {point: fade_in}))  # [place]
        [slopes] = torch.autograd.grad(values.sum(), along)
        return {"values": values.detach(), "slopes": slopes[..., 0]}  # [place, input]


@dataclass(frozen=True)
class Filling:
    """For a decoder alone: log p of each of these tokens after the prompt, and of all that is
    written after that."""

    tokens: tuple[Token, ...]

    def __call__(self, run: Run) -> Findings:
        prompts = [(*run.given, token) for token in self.tokens]
        probe = Recorder(run.edits, {"logits", *run.edits.values()})
        run.model.run_network(prompts, [run.written] * len(prompts), probe)
        ids = ids_of([(token, *run.written[:-1]) for token in self.tokens])
        log_p = probe.tensors["logits"][:, len(run.given) - 1 : -1].log_softmax(-1)
        return {"log_p": log_p.gather(-1, ids[..., None]).sum((1, 2))}


@dataclass(frozen=True)
class Patching:
    """A measure, when each of these heads of a layer in turn is given the output that it has on
    the `other` sentence."""

    measure: Measure
    other: tuple[Token, ...]
    site: Site
    heads: tuple[int, ...]

    def __call__(self, run: Run) -> Findings:
        point = self.site.point("heads")
        theirs = run._replace(given=self.other).tensor(point, {})
        each = torch.eye(theirs.size(1), dtype=torch.bool)[list(self.heads)][..., None, None]
        patch: Changes = {point: lambda own: torch.where(each, theirs, own)}
        return {"values": self.measure(run.outcome(self.measure.step, patch))}


@dataclass(frozen=True)
class Speculation:
    """The first rounds of speculative decoding, in which a rounded copy of the model drafts."""

    rounding: Rounding
    ahead: int  # tokens in a draft
    sampler: Sampler
    seed: int
    rounds: int
    most: int | None = None  # tokens to write. None leaves that to the model.

    def __call__(self, run: Run) -> Findings:
        model, dice = run.model, torch.Generator().manual_seed(self.seed)
        copy, most = rounded_model(model, self.rounding), model.most_to_write(run.given, self.most)
        written: list[int] = []
        found: Findings = {}
        for turn in range(self.rounds):
            drafts, drafted, q = copy.drafts([run.given]), [], []
            for token in written:
                drafts.extend([0], [token])
            for _ in range(min(self.ahead, most - len(written))):
                q.append(self.sampler.chances(drafts.probabilities()[0]))
                drafted.append(draw(q[-1], dice))
                if drafted[-1] in model.ends:
                    break
                drafts.extend([0], drafted[-1:])
            p = self._checked(run, written, drafted)
            kept, places = verify(drafted, p, torch.stack(q), dice), range(len(drafted))
            if drafted[-1] in model.ends or len(written) + len(drafted) == most:
                kept = kept[: len(drafted)]  # nothing may follow this draft
            found[f"{turn}.drafted"], found[f"{turn}.kept"] = map(torch.tensor, (drafted, kept))
            found[f"{turn}.p"], found[f"{turn}.q"] = (
                chances[places, drafted] for chances in (p, torch.stack(q))
            )
            written += kept
            if written[-1] in model.ends or len(written) == most:
                break
        return found

    def _checked(self, run: Run, written: list[int], drafted: list[int]) -> Tensor:
        """One pass of the real model: its chances in place of each drafted token, and after all."""
        model = run.model
        fed = model.tokens_after(run.given, [*written, *drafted])
        room = len(fed) < model.most_to_write(run.given, self.most)  # for one after the draft
        only_there = run.only_at(range(-len(drafted) - room, 0))
        # The last token of a run is only ever predicted, so any may stand there.
        whole = run._replace(written=(*fed, *fed[-1:] * room))
        return self.sampler.chances(model.writable(whole.tensor("probabilities", only_there)[0]))


@dataclass(frozen=True)
class ReadingOn:
    """The loss at each position of texts that are longer than any in training."""

    texts: tuple[tuple[int, ...], ...]
    turning: Config  # the rotary positions to read them with

    def __call__(self, run: Run) -> Findings:
        unturned: Findings = {}

        def turn(name: str, x: Tensor) -> Tensor:
            """Turn the newest query or key afresh."""
            letter, _, form = name.rpartition(".")[2].partition("_")
            if form == "rotated" and name not in run.edits:
                return rotate(unturned[letter], 0, self.turning)
            if letter in ("q", "k"):
                unturned[letter] = x
            return x

        probe = Recorder(run.edits, {"logits", *run.edits.values()}, turn)
        rows = [run.model.vocabulary.tokens(text) for text in self.texts]
        run.model.run_network(rows, [()] * len(rows), probe)
        log_p = probe.tensors["logits"].log_softmax(-1)
        return {"loss": -log_p.gather(-1, torch.tensor(self.texts)[:, 1:, None])[..., 0].mean(0)}


_OfCauses = Looking | Favourites | Confidence | Hiding | Slopes | Patching
Study = _OfCauses | Backward | Filling | Speculation | ReadingOn
