"""A private copy of the model learns one answer, a step at a time."""

from dataclasses import replace

from torch import Tensor

from ...page.page import Page
from ...page.pictures.differences import differences
from ...page.pictures.labels import label, labels
from ...page.pictures.view import View
from ...page.pictures.whole_words import whole_words
from ...runs.excerpt import Stretch, first_of, whole_of
from ...runs.request import Request
from ...runs.stepped_models import MOST_STEPS, Descent
from ...runs.trace import Trace
from .backward import answer_steps, whole_answer


def learning(page: Page, pair: Request) -> View:
    """If the model cannot take steps, the page says why, and shows it as it is."""
    assert pair.written is not None
    model, state = page.model, page.state
    runs = [pair, replace(pair, written=None, every_step=model.writes == "continuation")]
    first, own = now, writes = page.traces(*runs)
    answer, taken = answer_steps(model, first), 0
    if state.steps:
        taught = whole_answer(model, first)
        descent = Descent(pair.given, pair.written, pair.off, taught, state.rate, state.steps)
        with page.refusals():
            now, writes = page.traces(*(replace(run, descent=descent) for run in runs))
            taken = state.steps
    whole, skipped = whole_answer(model, first), first_of(first.predicted_tokens)
    earlier = skipped + answer.start - whole.start  # steps of a long answer, before the window
    right = whole_of(first).predicted_tokens[whole.start : whole.stop]
    tokens = Stretch(right, range(earlier, earlier + len(answer)))

    def chances(trace: Trace) -> Tensor:
        return trace.confidence()[answer.start : answer.stop]

    def rivals(trace: Trace) -> list[int | None]:
        """At each step, the token that the model prefers to the right one, if there is one."""
        likeliest = trace["probabilities"].argmax(-1).tolist()[answer.start : answer.stop]
        return [None if one == due.id else one for one, due in zip(likeliest, tokens, strict=True)]

    preferred = [None if one is None else label(model, one, "target") for one in rivals(now)]
    # Up to its first mistake the model's own output is the answer, so that spells the whole word.
    mistake = next((at for at, one in enumerate(preferred) if one), None)
    for word in whole_words(model, writes.written, "target"):
        if word.places.start == mistake and not earlier:
            preferred[mistake] = word.label
    is_the_example = state.example == state.guide["sentences"].get("mistake")
    has_own_answer = state.right.strip() or state.target.strip()
    data = {
        "about": state.example[state.lang] if is_the_example and not has_own_answer else "",
        "tokens": labels(model, tokens, "target"),
        "before": chances(first),
        "after": chances(now),
        "was_wrong": [one is not None for one in rivals(first)],
        "rivals": preferred,
        "outputs": differences(own.output, writes.output if taken else first.output),
        "taken": taken,
        "most": MOST_STEPS,
    }
    return View("gradients/learn", data)
