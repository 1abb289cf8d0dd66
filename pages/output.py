"""Chapter 6: how does a vector become a word?"""

from transformer.model.decoding import Beam, Drafts, TokenByToken, write
from transformer.model.network import Transformer
from transformer.model.parts.sampling import Sampler
from transformer.ui import controls
from transformer.ui.frame import frame
from transformer.views.output.beam import beam_tree
from transformer.views.output.candidates import choice
from transformer.views.output.steps import steps
from transformer.views.output.teacher import teacher_forcing

lesson = frame("output", lit=["linear", "softmax"], compares=False)
state, model = lesson.state, lesson.model
# With one's own translation the model chooses nothing, so no way of choosing is offered.
decoding = [] if state.target.strip() else controls.decoding(lesson)

if model.writes == "gaps":
    lesson.why_not("writes_nothing", "family", {"view": "fill"})
elif state.view == "choice":
    lesson.controls(controls.tabs(lesson))
    lesson.show(choice(model, lesson.request, lesson.trace))
    lesson.controls(*decoding, key="decoding")
elif state.view == "steps":
    lesson.controls(controls.tabs(lesson), *decoding)
    lesson.show(steps(model, lesson.request, lesson.trace))
elif state.view == "beam" and lesson.request.written is not None:
    lesson.controls(controls.tabs(lesson))
    lesson.why_not("nothing_to_search", "output", {"target": None, "view": "beam"})
elif state.view == "beam":
    lesson.controls(controls.tabs(lesson), controls.slider(lesson, "beam", range(1, 9)))
    [searched] = lesson.results(lesson.request)
    lesson.show(beam_tree(model, searched.beam, state.beam, searched.trace))
else:
    lesson.controls(
        controls.tabs(lesson), controls.slider(lesson, "smoothing", (n / 20 for n in range(11)))
    )
    examples = state.guide["sentences"].values()
    known = next((one.get("means", "") for one in examples if one["text"] == state.text), "")
    whose = "own" if state.target.strip() else "example" if known else "model"
    with lesson.refusals():
        [taught] = lesson.traces(lesson.request_for(state.text, state.target.strip() or known))
        lesson.show(teacher_forcing(model, taught, state.smoothing, whose))

lesson.close(Transformer.logits, write, Drafts, TokenByToken, Sampler, Beam)
