"""Positions: how does it know order?"""

from dataclasses import replace

import torch

from transformer.chapters.positions import charts
from transformer.chapters.positions.order import shuffle, shuffled_order, two_orders
from transformer.chapters.positions.runs import both_orders, shown_of
from transformer.chapters.positions.tables import addition, kinds
from transformer.experiments.plan import shipped
from transformer.model.network import Transformer
from transformer.model.parts.rotary import rotate
from transformer.model.positions import sinusoids
from transformer.page import controls
from transformer.page.frame import frame
from transformer.page.other_sentence import ask_for_other
from transformer.runs.switches import Switch

page = frame("positions", lit=["encoder-positions", "decoder-positions"])
state, model, words = page.state, page.model, page.words
positions = Switch("positions")

if state.view == "order":
    page.controls(controls.tabs(page))
    ways = both_orders(page, ask_for_other(page))
    page.show(two_orders(model, {off: page.traces(*runs) for off, runs in ways.items()}, words))
elif state.view == "sum":
    page.controls(controls.tabs(page), controls.switch(page, positions))
    page.show(addition(model, page.trace))
elif state.view == "shuffle":
    page.controls(
        controls.tabs(page), controls.switch(page, positions), controls.another_seed(page)
    )
    typed = page.request_for(state.text)
    order = shuffled_order(typed.given, state.seed, shown_of(page, typed))
    shuffled = replace(typed, given=tuple(typed.given[index] for index in order))
    before, after = page.traces(typed, shuffled)
    page.show(shuffle(model, before, after, state.switches, words))
elif state.view == "kinds":
    compared = {"type": "button", "label": words["compare"], "page": "experiments"}
    page.controls(controls.tabs(page), compared | {"changes": {"experiment": "position-kinds"}})
    page.show(kinds(model, torch.tensor(shipped()["position-kinds"].table()), state.seed))
else:
    page.controls(controls.tabs(page))
    page.controls(
        controls.slider(page, "d_model", (4, 8, 16, 32, 64, 128, 256, 512)),
        controls.slider(page, "length", (8, 16, 32, 64, 128, 256)),
        controls.slider(page, "base", (10, 100, 1000, 10_000, 100_000)),
        controls.slider(page, "pair", range(state.d_model // 2)),
        controls.slider(page, "shift", range(1, 17)),
        key="sliders",
    )
    sizes = (state.length, state.d_model, state.base)
    figures = {
        "table": charts.position_table(*sizes, words),
        "curves": charts.position_curves(*sizes, state.pair, words),
        "similarity": charts.position_similarity(*sizes, words),
        "rotation": charts.position_rotation(*sizes[1:], state.pair, state.shift, words),
    }
    page.charts(figures, columns=2)

page.offer_switches([positions])
page.close(sinusoids, Transformer.embed, rotate)
