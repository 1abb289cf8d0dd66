"""Gradients: how does it learn from one mistake?"""

from dataclasses import replace

from transformer.chapters.gradients import labels
from transformer.chapters.gradients.backward import backward_from, error, first_mistake, through
from transformer.chapters.gradients.learning import learning
from transformer.chapters.gradients.mistakes import another_sentence, ask_for_right
from transformer.chapters.gradients.update import RATES, update
from transformer.page import controls
from transformer.page.frame import frame, need_sentence
from transformer.page.offers import a_translator
from transformer.page.pictures.tops import has_top
from transformer.runs.causes import gives_chances
from transformer.runs.excerpt import first_of, index_of
from transformer.runs.gradients import backward, loss_at
from transformer.runs.stepped_models import Descent, descend
from transformer.runs.switches import Switch

page = frame("gradients", lit=["all"], compares=False)
state, model, tabs = page.state, page.model, controls.tabs(page) | {"clears": ["query"]}
need_sentence(page)
if classifies := gives_chances(model) and model.has("labels"):
    tabs["options"] = [tab for tab in tabs["options"] if tab[0] in labels.TABS]

if classifies and state.view not in labels.TABS:
    page.why_not("takes_no_steps", "gradients", {"view": "error"})
elif has_top(model) and not classifies:
    page.why_not("has_no_loss", "causes", {"view": "inputs"})
elif model.writes == "gaps" and not classifies:
    page.why_not("writes_nothing", "gradients", a_translator(page))
elif state.view == "learn":
    page.controls(tabs)
    with page.refusals():
        page.show(learning(page, ask_for_right(page)))
    if state.steps:
        page.controls(controls.slider(page, "rate", RATES), key="rate")
else:
    page.controls(
        tabs,
        controls.switch(page, Switch("residual")) if state.view == "error" else {},
        controls.switch(page, Switch("scale")) if state.view != "update" else {},
        controls.slider(page, "rate", RATES) if state.view == "update" else {},
    )
    with page.refusals():
        pair, step = labels.ask_for_label(page) if classifies else (ask_for_right(page), 0)
        trace, intact = page.traces(pair, replace(pair, off=()))
        tokens = trace.predicted_tokens
        if not classifies:
            step = index_of(tokens, state.step) if state.step else first_mistake(model, intact)
        if state.view == "update":
            assert pair.written is not None
            descent = Descent(
                pair.given, pair.written, pair.off, first_of(tokens) + step, state.rate
            )
            runs = [pair, replace(pair, written=None), another_sentence(page)]
            after = page.traces(*(replace(run, descent=descent) for run in runs))
            page.show(update(model, page.traces(*runs), after, step, state.site))
        else:
            study = replace(pair, study=backward_from(trace, step))
            found = page.findings(study, replace(study, off=()))
            if state.view == "error":
                page.show(error(model, trace, step, *found))
            else:
                page.show(through(model, trace, step, state.site, *found))
    if state.view != "error":
        heads = controls.kind(page), controls.layer(page), controls.head(page)
        page.controls(*heads, key="head")
    if classifies:
        page.offer_switches()

page.close(loss_at, backward, descend)
