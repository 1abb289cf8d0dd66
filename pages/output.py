"""Softmax: how does a vector become a word?"""

from transformer.chapters.output import top
from transformer.chapters.output.beam import beam_tree
from transformer.chapters.output.candidates import choice
from transformer.chapters.output.steps import steps
from transformer.chapters.output.teacher import teacher_forcing
from transformer.model.decoding import Beam, Drafts, TokenByToken, write
from transformer.model.network import Transformer
from transformer.model.parts.sampling import Sampler
from transformer.model.parts.tops import Classifier, Pooler
from transformer.page import controls
from transformer.page.frame import frame
from transformer.page.pictures.tops import has_top
from transformer.runs.switches import Switch

page = frame("output", lit=["linear", "softmax"], compares=False)
state, model = page.state, page.model
# With one's own translation the model chooses nothing, so no way of choosing is offered.
decoding = [] if state.target.strip() else controls.decoding(page)

if has_top(model) and state.view in top.TABS:
    page.controls(
        controls.tabs(page) | {"options": [*zip(top.TABS, page.words["top_tabs"], strict=True)]}
    )
    page.show(top.top(page) if state.view == "choice" else top.each_layer(page))
    page.offer_switches([Switch("head")])
elif has_top(model):
    page.why_not("writes_nothing", "output", {"view": "choice"})
elif not model.has("output layer"):
    page.why_not("writes_nothing", "heads", {})
elif model.writes == "gaps":
    page.why_not("writes_nothing", "family", {"view": "fill"})
elif state.view == "choice":
    page.controls(controls.tabs(page))
    page.show(choice(model, page.request, page.trace))
    page.controls(*decoding, key="decoding")
elif state.view == "steps":
    page.controls(controls.tabs(page), *decoding)
    page.show(steps(model, page.request, page.trace))
elif state.view == "beam" and page.request.written is not None:
    page.controls(controls.tabs(page))
    page.why_not("nothing_to_search", "output", {"target": None, "view": "beam"})
elif state.view == "beam":
    page.controls(controls.tabs(page), controls.slider(page, "beam", range(1, 9)))
    [searched] = page.results(page.request)
    page.show(beam_tree(model, searched.beam, state.beam, searched.trace))
else:
    page.controls(
        controls.tabs(page), controls.slider(page, "smoothing", (n / 20 for n in range(11)))
    )
    examples = state.guide["sentences"].values()
    known = next((one.get("means", "") for one in examples if one["text"] == state.text), "")
    whose = "own" if state.target.strip() else "example" if known else "model"
    with page.refusals():
        [taught] = page.traces(page.request_for(state.text, state.target.strip() or known))
        page.show(teacher_forcing(model, taught, state.smoothing, whose))

WRITING = (Transformer.logits, write, Drafts, TokenByToken, Sampler, Beam)
page.close(*((Pooler, Classifier) if has_top(model) else WRITING))
