"""The whole: how does it fit together?"""

from transformer.chapters.model import charts, sizes
from transformer.chapters.model.follow import journey, way
from transformer.model.layers import DecoderLayer, EncoderLayer
from transformer.model.network import Transformer
from transformer.page import controls
from transformer.page.frame import frame
from transformer.page.pictures.tops import names_of
from transformer.runs.excerpt import whole_of

page = frame("model", lit=["all"], compares=False)
state, model, trace, config = page.state, page.model, page.trace, page.model.config
d_model = controls.slider(
    page, "d_model", sorted({32, 64, 128, 256, 512, 1024, min(1024, config.d_model)})
)
length = controls.slider(page, "length", (2**n for n in range(13)))
whole = whole_of(trace)
tokens = state.length or len(whole.source or whole.target)

if state.view == "way":
    page.controls(controls.tabs(page))
    page.show(way(model, trace, state.side, state.token, names_of(model, page.words)))
elif state.view == "follow":
    page.controls(controls.tabs(page))
    page.show(journey(model, trace, state.side, state.token, names_of(model, page.words)))
elif state.view == "sizes":
    lengths = (tokens, state.length or len(whole.target or whole.source))
    page.controls(controls.tabs(page))
    page.controls(
        controls.slider(page, "layers", range(1, 13)),
        d_model,
        controls.slider(page, "heads", sorted({1, 2, 4, 8, 16, 32, config.heads})),
        controls.slider(page, "d_ff", (64, 128, 256, 512, 1024, 2048, 4096)),
        length | {"shown": lengths[0]},
        key="sliders",
    )
    with page.refusals():
        chosen = sizes.resized(config, state.layers, state.d_model, state.heads, state.d_ff)
        page.show(sizes.overview(config, chosen, *lengths))
else:
    page.controls(controls.tabs(page), d_model, length | {"shown": tokens})
    figures = charts.layer_costs(state.d_model, tokens, page.words)
    page.charts({f"cost-{number}": figure for number, figure in enumerate(figures)}, columns=3)
    page.say("reading", n=tokens, d=state.d_model, **charts.work(tokens, state.d_model))

page.close(Transformer, EncoderLayer, DecoderLayer)
