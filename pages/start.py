"""Start: what does it do?"""

from transformer.chapters.start.context import context
from transformer.chapters.start.flow import flow
from transformer.chapters.start.runs import second_reading
from transformer.model.decoding import Drafts, write
from transformer.model.network import Transformer
from transformer.model.parts.tops import Classifier, Pooler
from transformer.page import controls
from transformer.page.frame import frame
from transformer.page.other_sentence import ask_for_other
from transformer.page.pictures.tops import has_top
from transformer.runs.switches import Switch

page = frame("", lit=["encoder-embedding", "decoder-embedding"])
state, model, trace = page.state, page.model, page.trace
page.controls(controls.tabs(page))

if state.view == "context":
    other = ask_for_other(page)
    at, second = second_reading(page, other)
    both = page.traces(page.request, second)
    page.show(
        context(
            model,
            both,
            at,
            state.pointer,
            compared=other is not None and second.given != other.given,
        )
    )
    page.say("then")

page.show(flow(model, trace, state.pointer, page.words))
page.offer_switches([Switch("head", "cross" if model.has("cross-attention") else "")])
WRITING = (Transformer.forward, Drafts.probabilities, write)
page.close(*((Pooler, Classifier) if has_top(model) else WRITING))
