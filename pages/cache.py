"""Cache and memory: what does a decoder keep while it writes?"""

from transformer.chapters.cache.calculator import calculator
from transformer.chapters.cache.growth import every_step, growth, sharing
from transformer.chapters.cache.latent import latent
from transformer.chapters.cache.paged import paged, replies_to
from transformer.chapters.cache.training import shape_of, training
from transformer.model.attention import MultiHeadAttention
from transformer.model.parts.cache_cost import Decoder
from transformer.model.parts.grouped_heads import grouped, key_heads
from transformer.model.parts.latent import down_and_up, through_latent
from transformer.model.parts.paging import block_tables
from transformer.model.parts.training_cost import Shape, model_states
from transformer.page import controls
from transformer.page.frame import frame, need_sentence
from transformer.page.frame.pickers import opening
from transformer.page.offers import a_translator, downloads

with_sentence = ("steps", "groups", "latent", "paged", "size")
page = frame("cache", lit=["decoder", "cross"], compares=False, sentence=with_sentence)
state, model, config = page.state, page.model, page.model.config
site, tabs = state.site._replace(kind="decoder"), controls.tabs(page)

if state.view == "size":
    page.controls(tabs, controls.slider(page, "context", (2**n for n in range(7, 21))))
    sizes = {name: getattr(state, name) for name in ("kv_heads", "d_k", "latent", "window")}
    sizes |= {"layers": state.n_layers, "heads": state.n_heads}
    load = (state.context, state.batch, int(state.precision))
    page.show(calculator(model, state.text, state.preset, sizes, load))
elif state.view == "training":
    page.controls(tabs, controls.slider(page, "gpus", (2**n for n in range(11))))
    if shape := shape_of(model, state.preset):
        page.show(training(state, shape))
    else:
        page.why_not("no_plain_stack", "cache", {"preset": None, "view": "training"})
elif model.writes == "gaps":
    page.controls(tabs)
    page.why_not("no_decoder", "cache", a_translator(page))
elif not config.causal_mask or any(switch.part == "causal" for switch in state.switches):
    page.controls(tabs)
    page.why_not("no_mask", "cache", a_translator(page))
elif state.view == "steps":
    page.controls(tabs)
    need_sentence(page)
    with page.refusals():
        [trace] = page.traces(every_step(page))
        page.show(growth(model, trace, site))
    page.controls(controls.layer(page, "decoder"), controls.head(page), key="head")
elif state.view == "latent":
    page.controls(tabs, controls.within_tab(page))
    need_sentence(page)
    page.show(latent(model, page.trace, site, state.latent_width))
    page.controls(controls.layer(page, "decoder"), key="head")
elif state.view == "paged":
    page.controls(tabs, controls.choice(page, "prefix", ("shared", "copied")))
    need_sentence(page)
    with page.refusals():
        replies = page.traces(*replies_to(page.request, state.seed))
        page.show(paged(model, replies, int(state.block), state.prefix == "shared"))
    page.controls(
        controls.choice(page, "block", ("2", "4", "8", "16")),
        controls.another_seed(page),
        key="blocks",
    )
else:
    page.controls(tabs, controls.within_tab(page))
    need_sentence(page)
    page.show(sharing(model, page.trace, site, state.kv_heads))
    offer = {}
    if key_heads(config) == config.heads and (name := page.host.best("llama")):
        label = page.words["open_grouped"].format(name=name)
        offer = {"type": "button", "label": label, "changes": opening(name, state.text)}
    elif key_heads(config) == config.heads:
        page.say("needs_grouped")
        offer = downloads(page)
    page.controls(controls.layer(page, "decoder"), offer, key="head")

CODE = {
    "latent": (down_and_up, through_latent),
    "paged": (block_tables,),
    "training": (model_states, Shape),
}
page.close(*CODE.get(state.view, (MultiHeadAttention.cached, grouped, Decoder)))
