"""BERT and GPT-2: what came next?"""

from transformer.model.parts.single_stack import DecoderOnly, EncoderOnly
from transformer.ui import controls, head_search, published
from transformer.ui.frame import frame, need_sentence
from transformer.ui.requests import fills_gaps
from transformer.views.family.fill import fill, gap_places
from transformer.views.heads.grid import find
from transformer.views.output.steps import steps

lesson = frame("family", lit=["all"], compares=False)
state, model, tabs = lesson.state, lesson.model, controls.tabs(lesson)

if state.view == "fill" and fills_gaps(state):
    lesson.controls(tabs, published.other_pages(lesson))
    need_sentence(lesson)
    typed = lesson.request_for(state.text, state.target).given
    lesson.show(fill(model, typed, state.token, lesson.trace))
    gaps = gap_places(model, typed, state.token)
    lesson.show(find(model, lesson.trace, head_search.pinned_trace(lesson), "encoder", gaps))
elif state.view == "continue" and model.writes == "continuation":
    lesson.controls(tabs, *([] if state.target.strip() else controls.decoding(lesson)))
    need_sentence(lesson)
    lesson.show(steps(model, lesson.request, lesson.trace))
elif state.view == "halves":
    lesson.controls(tabs, controls.layer(lesson), controls.head(lesson))
    need_sentence(lesson)
    with lesson.refusals():
        lesson.show(published.both_masks(lesson))
elif state.view == "trained":
    lesson.controls(tabs, controls.another_seed(lesson))
    need_sentence(lesson)
    with lesson.refusals():
        lesson.show(published.objectives(lesson))
else:
    lesson.controls(tabs)
    lesson.say("needs")

lesson.show(published.downloads(lesson))
lesson.close(EncoderOnly, DecoderOnly)
