"""One run of a model: what is asked for, and what comes back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import torch
from torch import Tensor

from ..model.decoding import Beam, Hypothesis, TokenByToken
from ..model.parts.rounding import Rounding
from ..model.parts.sampling import Sampler
from ..text.vocabulary import Token
from .excerpt import Window
from .layer_guesses import EachLayer
from .model import UNPADDED, Lengths
from .picture_studies import Viewing
from .stepped_models import Descent
from .studies import Findings, Study
from .survey import Survey
from .switches import LOOKING_AHEAD, Switch
from .trace import Trace


def _likeliest(chances: Tensor) -> Tensor:
    """NumPy finds it in a tenth of torch's time, which a class pays for every row of every step."""
    return torch.from_numpy(chances.detach().numpy().argmax(-1))


@dataclass(frozen=True)
class Decoding:
    """The way of choosing tokens. The default is greedy."""

    sampler: Sampler | None = None
    seed: int = 0
    forced: tuple[tuple[int, int], ...] = ()  # (step, from 1; the token that it must take)
    beam: int = 0
    most: int | None = None  # tokens to write. None leaves that to the model.

    @property
    def can_go_on(self) -> bool:
        """Whether it begins as a shorter one does. A beam may change its mind about any token."""
        return self.most is not None and not self.beam

    def search(
        self, limit: int, ends: Collection[int], begun: Sequence[int] = ()
    ) -> Beam | TokenByToken:
        """After the tokens that it has `begun` with, it chooses as if it had never stopped."""
        if self.beam:
            return Beam(limit, self.beam, ends)
        dice, forced = torch.Generator().manual_seed(self.seed), dict(self.forced)
        steps, thrown = count(len(begun) + 1), iter(begun)

        def choose(chances: Tensor) -> Tensor:
            for _ in thrown if self.sampler else ():  # any throw moves the dice on equally far
                torch.multinomial(chances, 1, generator=dice)
            drawn = self.sampler.draw(chances, dice) if self.sampler else _likeliest(chances)
            return torch.tensor([forced[step]]) if (step := next(steps)) in forced else drawn

        search = TokenByToken(limit, choose, ends)
        search.written = [*begun[:limit]]
        if begun and (len(begun) >= limit or begun[-1] in ends):
            search.rows = 0
        return search


@dataclass(frozen=True)
class Request:
    """Equal requests have equal results, so a result can be remembered and shared."""

    model: str  # as `transformer.load` takes it
    given: tuple[Token, ...]
    written: tuple[Token, ...] | None = None  # None leaves that to decoding
    off: tuple[Switch, ...] = ()
    decoding: Decoding = Decoding()
    words_of: "Request | None" = None  # run over the words that this other request decodes
    brief: bool = False  # keep only the probabilities
    confidence_only: bool = False  # keep only those of the predicted tokens, and so send little
    words_only: bool = False  # decode, and record nothing
    every_step: bool = False  # trace all that is written, even where a run stops at the prompt
    padded_to: Lengths = UNPADDED  # as if it shared a batch with a sentence this long
    alone: bool = False  # share no batch, since its other rows change the rounding
    rounding: Rounding | None = None  # run a copy of the model with fewer bits
    descent: Descent | None = None  # run a copy that has taken these steps
    study: Study | Survey | Viewing | EachLayer | None = None  # find this out, and trace nothing
    window: Window | None = None  # what to keep, if the text is long. None keeps all of it.
    only: tuple[str, ...] = ()  # of a long run's layers, keep only the points with these endings

    @property
    def weights(self) -> tuple[str, Rounding | None, Descent | None]:
        """Only requests with the same weights can share a pass."""
        return self.model, self.rounding, self.descent

    @property
    def to_decode(self) -> "Request":
        """The request without all that concerns only the recorded pass."""
        request = replace(self.words_of or self, window=None, only=(), confidence_only=False)
        return replace(request, brief=False, words_only=False, every_step=False, alone=False)

    def at_most(self, tokens: int | None) -> "Request":
        return replace(self, decoding=replace(self.decoding, most=tokens))

    @property
    def at_any_length(self) -> "Request":
        """Equal for all requests that write the same text, however much of it each wants."""
        return self.to_decode.at_most(None)

    @property
    def switches(self) -> tuple[Switch, ...]:
        """Those that have an effect: the padding mask has none without padding."""
        return tuple(s for s in self.off if s.part != "padding" or self.padded_to != UNPADDED)

    @property
    def shares_a_batch(self) -> bool:
        return not self.alone and self.padded_to == UNPADDED and LOOKING_AHEAD not in self.off

    @property
    def keeps_the_cache(self) -> bool:
        return not any(switch.part in ("causal", "padding") for switch in self.switches)


@dataclass(frozen=True)
class Abandoned:
    """Nobody waits for this request any longer."""

    request: Request


@dataclass(frozen=True)
class Result:
    trace: Trace
    size: int  # in bytes
    beam: list[list[Hypothesis]] = field(default_factory=list)  # what it kept at each step
    findings: Findings = field(default_factory=dict)  # of a study
