"""Softmax: the tree of a beam search."""

import math
from typing import TypedDict

from ...model.decoding import Hypothesis, best_hypothesis
from ...page.pictures.labels import Label, label
from ...page.pictures.view import View
from ...runs.excerpt import LONG
from ...runs.model import Model
from ...runs.trace import Trace
from .candidates import steps_in


class Node(TypedDict):
    token: Label
    parent: int
    total: float  # the log probability so far
    wins: bool
    ends: bool


def beam_tree(model: Model, search: list[list[Hypothesis]], width: int, trace: Trace) -> View:
    prompt, shown = steps_in(trace)
    if shown.stop == len(trace.written):
        shown = range(shown.start, len(search))[:LONG]  # it may go on after the winner's end
    # <s>, or a prompt's last token. Of a long search, only the steps in the window are drawn.
    root = "…" if shown.start else trace.target[prompt]
    winner = best_hypothesis(search)
    places = {h.ids: place for step in search for place, h in enumerate(step)}
    overflowed = trace.confidence()[prompt:].isnan()

    def known(number: float, hypothesis: Hypothesis) -> float:
        """Where the model gave NaN, the search went on with a stand-in, which is not drawn."""
        return math.nan if overflowed[: max(0, len(hypothesis.ids) - shown.start)].any() else number

    nodes: list[list[Node]] = [
        [
            {
                "token": label(model, h.ids[-1], "target"),
                "parent": places.get(h.ids[:-1], 0),
                "total": known(h.log_probability, h),
                "wins": winner.ids[: len(h.ids)] == h.ids,
                "ends": h.finished,
            }
            for h in step
        ]
        for step in search[shown.start : shown.stop]
    ]
    ends = [h for step in search for h in step if h.finished] or search[-1]
    finished = [
        {
            "sentence": model.spell(h.ids),
            "total": known(h.log_probability, h),
            "score": known(h.score(), h),
        }
        for h in sorted(ends, key=Hypothesis.score, reverse=True)
    ]
    return View(
        "output/beam",
        {
            "steps": nodes,
            "earlier": shown.start,
            "finished": finished,
            "width": width,
            "root": root,
        },
    )
