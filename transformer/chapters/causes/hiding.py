"""The sentence run again with one word hidden. It needs no gradient, only a few more runs."""

from collections.abc import Sequence
from dataclasses import replace

from ...page.page import Page
from ...page.pictures.differences import Marked, differences
from ...page.pictures.labels import labels
from ...page.pictures.view import Data, View
from ...page.pictures.whole_words import Word, whole_words
from ...runs import causes
from ...runs.model import Model
from ...runs.request import Request
from ...runs.studies import Confidence, Looking
from ...text.vocabulary import Token
from .asking import case_of, subject_of
from .subjects import about, named

_MOST_LABELS = 6  # that get bars
_MOST_TOKENS = 16  # of a long text that do
_CONTEXT = 24  # words and spaces on each side of a difference, in a long output


def without(model: Model, given: Sequence[Token], word: range) -> tuple[Token, ...]:
    """The word is left out. A model that answers for each position reads a gap, and so does one
    with nothing left."""
    kept = [token for at, token in enumerate(given) if at not in word]
    is_by_position = model.has("token labels") or (
        model.writes == "gaps" and model.has("output layer")
    )
    if not is_by_position and not all(token.is_control for token in kept):
        return tuple(kept)
    return tuple(model.hidden(token) if at in word else token for at, token in enumerate(given))


def hiding(page: Page) -> View:
    """What becomes of the words that a model writes."""
    model, state = page.model, page.state
    run = replace(page.request_for(state.text), every_step=model.writes == "continuation")
    words = whole_words(model, run.given, "source")
    # It opens on the example's word, or else on the longest that is not part of a task's prefix.
    prefix, texts = model.task_prefix(state.text), [word.label["text"] for word in words]
    asks = state.example.get("asks")
    opening = max(texts, key=lambda text: (text == asks, text not in prefix, len(text)))
    hidden, data = _hide(page, run, words, texts.index(opening))
    case = case_of(page, run)
    places = list(range(-len(case.written), 0))
    if model.writes == "gaps":  # it writes only where there is a gap
        places = [at for at in places if run.given[at] == model.hidden(run.given[at])] or places
    before, after = (
        one.find(Confidence(tuple(places)))["chances"]
        for one in (case, replace(case, given=hidden.given))
    )
    shown = list(range(len(places)))
    if len(places) > causes.LONG:
        shown = sorted((before - after).topk(_MOST_TOKENS).indices.tolist())
    tokens = labels(model, [case.written[at] for at in places], "target")
    data |= {"tokens": [tokens[at] for at in shown], "before": before[shown], "after": after[shown]}
    return View("causes/hide", data | {"is_selection": len(shown) < len(places)})


def hiding_from_a_reader(page: Page) -> View:
    """What becomes of a label, a score or a likeness. It opens on the word most looked at."""
    model, case = page.model, case_of(page, page.request)
    subject, words = subject_of(page, case), whole_words(model, case.given, "source")
    step, looks = subject.measure.step, subject.attention.tolist()
    merits = [(w.label["text"].isalnum(), max(looks[at] for at in w.places)) for w in words]
    hidden, data = _hide(page, page.request, words, merits.index(max(merits)))
    both = [one.find(Looking(step))["outcome"] for one in (case, replace(case, given=hidden.given))]
    if causes.gives_chances(model):
        before, after = (causes.chances_of_labels(model, logits) for logits in both)
        likely = (before + after).topk(min(_MOST_LABELS, len(before))).indices.tolist()
        likely = likely[:2] + [at for at in likely[2:] if before[at] + after[at] > 0.01]
        shown = sorted({subject.choice, *likely})
        data |= {"rows": named(model, shown), "before": before[shown], "after": after[shown]}
        data["row"] = shown.index(subject.choice)
    else:
        data["values"] = [float(subject.measure(outcome[None])[0]) for outcome in both]
    return View("causes/hide_label", about(case, step, subject.choice) | data)


def _hide(page: Page, run: Request, words: list[Word], opening: int) -> tuple[Request, Data]:
    chosen = min(page.state.word or opening + 1, len(words)) - 1
    hidden = replace(run, given=without(page.model, run.given, words[chosen].places))
    outputs = differences(*(trace.output for trace in page.traces(run, hidden)))
    data = {"words": [word.label for word in words], "chosen": chosen}
    return hidden, data | {"outputs": [*map(_around_differences, outputs)]}


def _around_differences(output: Marked) -> Marked:
    """Of a long output, with "…" for each stretch that is far from any."""
    if len(output) <= 8 * _CONTEXT:
        return output
    marked = [at for at, (_, differs) in enumerate(output) if differs] or [0]
    near = {at + offset for at in marked for offset in range(-_CONTEXT, _CONTEXT + 1)}
    return [
        piece if at in near else (" … ", False)
        for at, piece in enumerate(output)
        if at in near or at - 1 in near or at == 0
    ]
