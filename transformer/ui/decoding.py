"""The ways of decoding that the Linear and softmax page offers."""

from functools import lru_cache

from ..figures import output
from ..model.decoding import Hypothesis, best_hypothesis
from ..model.sampling import Sampler
from ..runner import Model
from ..switches import Switch, edits_for
from ..trace import Trace
from .lesson import Lesson
from .state import State


def sampler(state: State) -> Sampler | None:
    """None where no token is chosen on its own: in beam search, or on the learner's target."""
    if state.method == "beam" or state.view == "beam" or state.target.strip():
        return None
    return Sampler(
        temperature=0 if state.method == "greedy" else state.temperature,
        top_k=state.top_k if state.method == "top-k" else None,
        top_p=state.top_p if state.method == "top-p" else 1,
    )


def search(lesson: Lesson) -> list[list[Hypothesis]]:
    return _search(lesson.model, lesson.state.text, lesson.state.beam, lesson.state.switches)


@lru_cache(64)
def _search(model: Model, text: str, width: int, off: tuple[Switch, ...]) -> list[list[Hypothesis]]:
    return model.search(model.read(text), width, edits_for(off, model.config))


def decode(lesson: Lesson) -> Trace:
    state, model = lesson.state, lesson.model
    greedy = state.view == "steps" and state.method == "greedy" and not state.force
    if greedy or state.view == "training" or state.target.strip():
        return lesson.trace
    source = model.read(state.text)
    if chooser := sampler(state):
        written = output.write(model, source, lesson.edits, chooser, state.seed, state.forced)
    else:
        written = [model.vocabulary.token(i) for i in best_hypothesis(search(lesson)).ids]
    return model.record([source], [written], lesson.edits)[0]
