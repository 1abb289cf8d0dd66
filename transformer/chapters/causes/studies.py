"""The passes behind Why this word. They are asked for one piece at a time, so that a long study
holds up nobody, and stops when its learner moves on."""

from dataclasses import replace

import torch
from torch import Tensor

from ... import lessons
from ...errors import InputError
from ...page.frame.pickers import opening
from ...page.offers import downloads
from ...page.page import Page
from ...page.pictures.view import Data
from ...page.state import translator_for
from ...runs.request import Request
from ...runs.sites import KINDS, Site, sites
from ...runs.studies import Findings, Hiding, Patching, Slopes, Study
from .inputs import inputs_read
from .integration import MOST_POINTS, Integral, integrate

_HIDDEN_AT_ONCE = 8


def _find(page: Page, run: Request, study: Study) -> Findings:
    return page.findings(replace(run, study=study))[0]


def of_inputs(page: Page, run: Request, step: int) -> tuple[Tensor, Integral]:
    """log p with each input hidden, and the inputs' integrated gradients."""
    token = page.trace.predicted_tokens[step].id
    inputs, done = range(len(inputs_read(page.trace, step))), 0
    with page.progress() as report:

        def find(study: Study) -> Findings:
            nonlocal done
            found = _find(page, run, study)
            done += len(found["log_p"])
            report(done / (len(inputs) + MOST_POINTS))
            return found

        pieces = (inputs[first : first + _HIDDEN_AT_ONCE] for first in inputs[::_HIDDEN_AT_ONCE])
        hidden = torch.cat([find(Hiding(step, token, piece))["log_p"] for piece in pieces])
        return hidden, integrate(lambda places: find(Slopes(step, token, places)))


def check_pair(run: Request, other: Request) -> None:
    if len(run.given) != len(other.given):
        raise InputError.of("causes.lengths", own=len(run.given), other=len(other.given))


def of_heads(
    page: Page, run: Request, other: Request, step: int, tokens: tuple[int, int]
) -> dict[Site, Tensor]:
    """For each layer, the first token's lead with each of its heads patched."""
    layers, leads = sites(page.model.config, *KINDS), {}
    with page.progress() as report:
        for site in layers:
            leads[site] = _find(page, run, Patching(step, tokens, other.given, site))["lead"]
            report(len(leads) / len(layers))
    return leads


def examples(page: Page) -> list[Data]:
    """Buttons for the shipped examples."""
    state, words, known = page.state, page.words, lessons.read("examples")
    name, gpt = translator_for(state.text, state.lang), "gpt2"
    found = {
        place: opening(name) | known[name]["places"][place]
        for place in ("agree", "disagree")
        if state.view == "inputs"
    }
    if has_gpt := gpt in page.host.published:
        found["drink"] = opening(gpt, known["gpt2-family"]["sentences"]["drink"]["text"])
    buttons = [
        {"type": "button", "label": words[f"example_{place}"], "changes": changes}
        for place, changes in found.items()
    ]
    return buttons if has_gpt else [*buttons, downloads(page) | {"label": words["example_needs"]}]
