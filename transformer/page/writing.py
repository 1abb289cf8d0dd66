"""What a published model writes. It takes seconds, so a page is drawn first, and then follows it.

The address says how many tokens are wanted. Stop only lowers that number to what has come.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..errors import InputError
from ..runs.model import Model
from ..runs.request import Request
from ..text.vocabulary import Token
from .host import Host
from .pictures.view import Data
from .state import State

_LENGTHS = (16, 32, 64, 128, 256, 512)  # that the control offers
_MOST_STEPS = 32  # that a picture waits for, and that one shows of a continuation


@dataclass
class Writing:
    """One text, as far as it has come."""

    model: Model
    request: Request
    tokens: Sequence[Token] = ()
    trouble: InputError | None = None

    def __post_init__(self) -> None:
        self.most = self.model.most_to_write(self.request.given, self.request.decoding.most)
        self.request = replace(self.request.to_decode.at_most(self.most), words_only=True)

    def hear(self, tokens: Sequence[Token]) -> None:
        """Others may have asked for more of the same text, or for less."""
        self.tokens = max(self.tokens, tokens[: self.most], key=len)

    @property
    def has_ended(self) -> bool:
        return any(token.id in self.model.ends for token in self.tokens[-1:])

    @property
    def is_over(self) -> bool:
        return self.has_ended or len(self.tokens) == self.most or self.trouble is not None

    @property
    def text(self) -> str:
        """Without the first bytes of a character whose last ones are still to come."""
        text = self.model.vocabulary.text(self.tokens)
        return text if self.has_ended else text.removesuffix("\ufffd")


@dataclass
class Output:
    """The page's own writing, and how much of it the pictures show."""

    state: State
    writing: Writing
    wanted: int  # tokens, if the learner has not pressed Stop
    ceiling: int  # the most that can be wanted
    pictured: int = 0  # the most tokens that a picture shows, if any shows some
    _steps: dict[Request, int] = field(default_factory=dict)

    @classmethod
    def of(cls, state: State, host: Host, request: Request) -> "Output | None":
        """None for a model of our own, which is done in a moment, and where nothing is written."""
        model = state.opened
        if state.model not in host.published or model.writes == "gaps" or request.written:
            return None
        ceiling = model.most_to_write(request.given, host.limits.tokens)
        usual = ceiling if model.has("encoder") else state.chapter.max_new_tokens
        if request.decoding.beam and not model.has("encoder"):  # it is no longer than its tree
            ceiling, usual = min(ceiling, _MOST_STEPS), model.usual_length(request.given)
        wanted = min(state.max_new_tokens or usual, ceiling)
        writing = Writing(model, request.at_most(min(wanted, state.stopped_at or wanted)))
        if writing.request.decoding.can_go_on:
            writing.hear(host.written(writing.request))
        return cls(state, writing, wanted, ceiling)

    def steps(self, request: Request) -> int:
        """How many tokens a picture's run may write. It waits for no more than a few."""
        return self._steps.setdefault(request, self._steps_now(request))

    @property
    def has_outgrown_the_pictures(self) -> bool:
        """Whether the same address would now be drawn with more of the text."""
        return any(self._steps_now(request) > steps for request, steps in self._steps.items())

    def _steps_now(self, request: Request) -> int:
        writing, model = self.writing, self.writing.model
        most = min(writing.most, request.decoding.most or writing.most)
        few = min(most, model.usual_length(request.given), _MOST_STEPS)
        if not model.has("encoder"):  # a translation's pictures are all of its whole answer
            asks_for_more = request.every_step and self.state.max_new_tokens
            most = min(most, _MOST_STEPS) if asks_for_more else few
        if request.decoding.beam:
            return most
        count = len(writing.tokens)
        has_come = count > few and (count >= most or writing.has_ended)
        return min(most, 2 * count) if has_come else few  # a broken copy may never end

    def progress(self) -> Data:
        """For web/frame/writing.js."""
        writing, count = self.writing, len(self.writing.tokens)
        status = "full" if count == self.ceiling else "cut" if count == self.wanted else "stopped"
        lengths = sorted({min(n, self.ceiling) for n in (*_LENGTHS, self.wanted)})
        return {
            "status": "ended" if writing.has_ended else status if writing.is_over else "going",
            "count": count,
            "wanted": self.wanted,
            "lengths": lengths,
            "longer": next((n for n in lengths if n >= 2 * self.wanted), self.ceiling),
            "pictured": self.pictured if count > self.pictured else 0,
            "trouble": writing.trouble.worded(self.state.lang) if writing.trouble else "",
        }
