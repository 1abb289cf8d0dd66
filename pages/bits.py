"""Fewer bits: how coarse can the weights be?"""

from dataclasses import replace

from transformer.chapters.bits.draft import draft, speculation
from transformer.chapters.bits.formats import POWERS, SIZES, formats
from transformer.chapters.bits.levels import levels, roundings
from transformer.model.parts.number_formats import Format
from transformer.model.parts.rounding import quantise, round_network, rounded
from transformer.model.parts.speculative import acceptance, residual, verify
from transformer.page import controls
from transformer.page.frame import frame, need_sentence
from transformer.page.offers import a_translator
from transformer.page.pictures.tops import has_top
from transformer.runs.rounded_models import GROUPS, MOST_WEIGHTS, count_weights

page = frame("bits", lit=["all"], compares=False, sentence=("levels", "draft"))
state, model, tabs = page.state, page.model, controls.tabs(page)
if state.example and not state.asked:  # another tab may open another model, on its own example
    tabs["clears"] = [*tabs["clears"], "text"]

if state.view == "formats":
    power = state.power or POWERS[state.holds]
    size = {"label": page.words["sizes"][state.holds], "options": SIZES[state.holds]}
    page.controls(tabs)
    page.controls(
        controls.choice(page, "holds", POWERS) | {"clears": ["power"]},
        {"type": "choice", "name": "power", "shown": power} | size,
        key="number",
    )
    page.show(formats(model, state.site, state.holds, power))
elif count_weights(model) > MOST_WEIGHTS:
    page.controls(tabs)
    page.why_not("too_large", "bits", a_translator(page))
elif has_top(model) and state.view == "draft":
    page.controls(tabs)
    page.why_not("drafts_nothing", "bits", {"view": "levels"})
elif model.writes == "gaps" and not has_top(model):
    page.controls(tabs)
    page.why_not("writes_nothing", "bits", a_translator(page))
elif state.view == "levels":
    page.controls(tabs, controls.choice(page, "rounding", GROUPS))
    need_sentence(page)
    intact = page.request if has_top(model) else replace(page.request, written=None)
    coarse = [replace(intact, rounding=one, brief=True) for one in roundings(state.rounding)]
    with page.refusals():
        outputs = [*map(page.summary, page.traces(intact, *coarse))]
        page.show(levels(model, state.model, state.rounding, state.site, outputs))
    page.controls(controls.kind(page), controls.layer(page), key="matrix")
elif not model.config.causal_mask or any(switch.part == "causal" for switch in state.switches):
    page.controls(tabs)
    page.why_not("no_mask", "bits", a_translator(page))
else:
    page.controls(tabs, controls.choice(page, "draft", ("8", "4", "3", "2")))
    need_sentence(page)
    sampled = state.method != "greedy"
    with page.refusals():
        [rounds] = page.results(speculation(page))
        page.show(draft(model, rounds, sampled))
    page.controls(
        controls.choice(page, "ahead", range(1, 7)),
        controls.choice(page, "method", ("greedy", "sample")),
        controls.another_seed(page) if sampled else {},
        key="rounds",
    )

CODE = {"formats": (Format,), "draft": (acceptance, residual, verify)}
page.close(*CODE.get(state.view, (quantise, rounded, round_network)))
