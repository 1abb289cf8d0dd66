"""Chapter 2: why eight?"""

from functools import partial

from transformer.model.attention import MultiHeadAttention
from transformer.switches import Switch
from transformer.ui import controls, head_search
from transformer.ui.frame import frame
from transformer.views.heads import table
from transformer.views.heads.atlas import saved_heads
from transformer.views.heads.grid import concat, find, grid, same_head

lesson = frame("heads", lit=["{kind}"])
state, model, trace = lesson.state, lesson.model, lesson.trace

if state.view == "find":
    lesson.controls(controls.tabs(lesson), controls.kind(lesson), head_search.example(lesson))
    lesson.show(find(model, trace, head_search.pinned_trace(lesson), state.kind))
    lesson.offer_switches()
else:
    lesson.controls(controls.tabs(lesson), controls.kind(lesson))
    pinned = head_search.pinned_trace(lesson) or (trace if head_search.is_pinned(state) else None)
    lesson.show(grid(model, trace, state.kind), whole=partial(saved_heads, model, trace, pinned))
    if pinned:
        lesson.show(same_head(model, pinned, trace, state.kind), whole=list)
    lesson.offer_switches(Switch("head", state.kind, state.layer, state.head).widening())

for _ in lesson.fold("table"):
    lesson.show(head_search.head_table(lesson))
    if recorded := table.recorded(state.model):
        lesson.say("recorded", **recorded)
for _ in lesson.fold("concat"):
    lesson.show(concat(model, trace, state.site))

lesson.close(MultiHeadAttention)
