"""Masks: who may look at whom?"""

from dataclasses import replace

from transformer.chapters.masks import masks
from transformer.chapters.masks.batch import every_row, in_a_batch, suggestion
from transformer.chapters.masks.sees import readable_run, what_each_sees
from transformer.model.attention import causal_mask, padding_mask
from transformer.model.layers import DecoderLayer
from transformer.page import controls
from transformer.page.frame import frame
from transformer.runs.switches import Switch

page = frame("masks", lit=["encoder", "decoder", "cross"])
state, model = page.state, page.model
padding, causal = [Switch("padding")], [Switch("causal")]

if state.view == "sees":
    page.controls(controls.tabs(page), controls.switch(page, causal[0]))
    [trace] = page.traces(readable := readable_run(page))
    page.show(what_each_sees(model, trace, is_copy=readable != page.request))
    page.offer_switches()
elif state.view == "uses":
    page.controls(controls.tabs(page), controls.layer(page), controls.head(page))
    page.show(masks.three_uses(model, page.trace, state.site))
    page.offer_switches(causal)
elif state.view == "future":
    page.controls(controls.tabs(page), controls.switch(page, causal[0]))
    [intact] = page.traces(page.intact)
    given, written = masks.swapped(model, intact)
    [other] = page.traces(replace(page.request, given=given, written=written))
    page.show(masks.future(model, page.run_like(page.request, page.intact), other))
    page.offer_switches(causal)
else:
    page.controls(
        controls.tabs(page),
        controls.layer(page),
        controls.head(page),
        controls.switch(page, padding[0]),
    )
    page.ask_for("second", suggestion(page))
    with page.refusals():
        alone, short, in_batch = in_a_batch(page)
        padded = page.run_like(in_batch, short)
        page.show(
            masks.padding(model, alone, padded, state.site, every_row(page, in_batch, padded))
        )
        if masks.is_padded(padded):
            page.offer_switches(padding, causal, result=page.compare(short, in_batch))

page.close(padding_mask, causal_mask, DecoderLayer)
