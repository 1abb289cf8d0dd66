"""Fewer bits: how coarse can the weights be?"""

from dataclasses import replace

from transformer.chapters.bits.levels import levels, roundings
from transformer.model.parts.rounding import quantise, round_network, rounded
from transformer.page import controls
from transformer.page.frame import frame, need_sentence
from transformer.page.offers import a_translator
from transformer.runs.rounded_models import GROUPS, MOST_WEIGHTS, count_weights

page = frame("bits", lit=["all"], compares=False)
state, model = page.state, page.model

if count_weights(model) > MOST_WEIGHTS:
    page.why_not("too_large", "bits", a_translator(page))
elif model.writes == "gaps":
    page.why_not("writes_nothing", "bits", a_translator(page))
else:
    need_sentence(page)
    page.controls(controls.choice(page, "rounding", GROUPS))
    intact = replace(page.request, written=None)
    coarse = [replace(intact, rounding=one, brief=True) for one in roundings(state.rounding)]
    with page.refusals():
        traces = page.traces(intact, *coarse)
        page.show(levels(model, state.model, state.rounding, state.site, traces))
    page.controls(controls.kind(page), controls.layer(page), key="matrix")

page.close(quantise, rounded, round_network)
