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
from ...runs.studies import POINTS, Findings, Hiding, Patching, Stretch, Study
from .inputs import inputs_read

_MOST_STRETCHES = 8
_TOLERANCE = 0.02  # of the whole change


def _find(page: Page, run: Request, study: Study) -> Findings:
    return page.findings(replace(run, study=study))[0]


def _miss(found: Findings) -> float:
    return float((found["shares"].sum() - found["ends"].diff()).abs())


def of_inputs(page: Page, run: Request, step: int) -> tuple[Tensor, list[Findings]]:
    """log p with each input hidden, and the stretches of the way from blanks to the inputs.

    The stretch whose shares miss its change by most is halved, until they add up.
    """
    token = page.trace.predicted_tokens[step].id
    places = range(len(inputs_read(page.trace, step)))
    pieces = [places[first : first + POINTS] for first in places[::POINTS]]
    passes, hidden = len(pieces) + _MOST_STRETCHES, []
    with page.progress() as report:
        for piece in pieces:
            hidden.append(_find(page, run, Hiding(step, token, piece))["log_p"])
            report(len(hidden) / passes)
        whole = Stretch(step, token)
        way = {whole: _find(page, run, whole)}
        allowed = _TOLERANCE * max(1, float(way[whole]["ends"].diff().abs()))
        while len(way) < _MOST_STRETCHES and sum(map(_miss, way.values())) > allowed:
            report((len(pieces) + len(way)) / passes)
            worst = max(way, key=lambda stretch: _miss(way[stretch]))
            middle = (worst.start + worst.end) / 2
            del way[worst]
            for half in (replace(worst, end=middle), replace(worst, start=middle)):
                way[half] = _find(page, run, half)
    return torch.cat(hidden), [way[one] for one in sorted(way, key=lambda one: one.start)]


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
