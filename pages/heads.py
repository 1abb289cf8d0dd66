"""Heads: why eight?"""

from functools import partial

from transformer.chapters.heads import long_text, search, table
from transformer.chapters.heads.atlas import saved_heads
from transformer.chapters.heads.grid import concat, find, grid, same_head
from transformer.chapters.heads.jobs import three_jobs
from transformer.model.attention import MultiHeadAttention
from transformer.page import controls
from transformer.page.frame import frame
from transformer.runs.excerpt import Excerpt
from transformer.runs.switches import Switch

page = frame("heads", lit=["{kind}"])
state, model, trace = page.state, page.model, page.trace

is_long = long_text.is_cut(trace, state.kind)
tabs, kinds = controls.tabs(page), controls.kind(page)
if is_long:  # three heads' lines would be a thicket, so a long text opens on the grid
    tabs |= {"options": tabs["options"][1:], "shown": "find" if state.view == "find" else "grid"}
    kinds |= {"sets": {"view": tabs["shown"]}}

if state.view == "find":
    page.controls(tabs, kinds, search.example(page))
elif state.view == "jobs" and not is_long:
    page.controls(tabs | {"sets": {"kind": state.kind}})
    page.show(three_jobs(model, trace, state.kind))
else:
    page.controls(tabs, kinds)

other = search.pinned_request(page)
pinned = page.traces(other)[0] if other else None
either_is_long = is_long or (pinned is not None and long_text.is_cut(pinned, state.kind))
if state.view == "find":
    found = (
        long_text.find(page, other) if either_is_long else find(model, trace, pinned, state.kind)
    )
    page.show(found, whole=partial(saved_heads, page, other))
    page.offer_switches()
else:
    if search.is_pinned(state):
        other, pinned = page.request, trace
    every = long_text.grid(page) if is_long else grid(model, trace, state.kind)
    page.show(every, whole=partial(saved_heads, page, other))
    if other and either_is_long:
        page.show(long_text.same_head(page, other), whole=list)
    elif pinned:
        page.show(same_head(model, pinned, trace, state.kind), whole=list)
    page.offer_switches(Switch("head", state.kind, state.layer, state.head).widening())

for _ in page.fold("table"):
    page.show(search.head_table(page))
    if recorded := table.recorded(state.model):
        page.say("recorded", **recorded)
for _ in page.fold("concat"):
    if isinstance(trace, Excerpt):
        rows = trace.spans.source if state.kind == "encoder" else trace.spans.target
        page.say("concat_part", first=rows.start + 1, last=rows.stop)
    page.show(concat(model, trace, state.site))

page.close(MultiHeadAttention)
