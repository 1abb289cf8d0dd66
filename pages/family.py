"""BERT and GPT-2: what came next?"""

from transformer.chapters.family import published
from transformer.chapters.family.fill import fill, fills_gaps, gap_places, shown_tokens
from transformer.chapters.family.guesses import guesses
from transformer.chapters.heads import long_text, search
from transformer.chapters.heads.grid import find
from transformer.chapters.output.steps import steps
from transformer.model.parts.single_stack import DecoderOnly, EncoderOnly
from transformer.page import controls
from transformer.page.frame import frame, need_sentence
from transformer.page.windows import is_long

page = frame("family", lit=["all"], compares=False)
state, model, tabs = page.state, page.model, controls.tabs(page)

if state.view == "gap":
    page.controls(tabs)
    need_sentence(page)
    with page.refusals():
        page.show(guesses(page))
elif state.view == "fill" and fills_gaps(model):
    page.controls(tabs, published.other_pages(page))
    need_sentence(page)
    typed = shown_tokens(model, page.request_for(state.text, state.target))
    page.show(fill(model, typed, state.token, page.trace))
    gaps = gap_places(model, typed, state.token)
    pinned = search.pinned_request(page)
    if is_long(page.request) or (pinned and is_long(pinned)):
        page.show(long_text.find(page, pinned, [typed.kept[at] for at in gaps]))
    else:
        other = page.traces(pinned)[0] if pinned else None
        page.show(find(model, page.trace, other, "encoder", gaps))
elif state.view == "continue" and model.writes == "continuation":
    page.controls(tabs, *([] if state.target.strip() else controls.decoding(page)))
    need_sentence(page)
    page.show(steps(model, page.request, page.trace))
elif state.view in ("fill", "continue", "trained") and not model.has("output layer"):
    page.controls(tabs)
    page.why_not("guesses_nothing", "family", {"view": "halves"})
elif state.view == "halves":
    page.controls(tabs, controls.layer(page), controls.head(page))
    need_sentence(page)
    with page.refusals():
        page.show(published.both_masks(page))
elif state.view == "trained":
    page.controls(tabs, controls.another_seed(page))
    need_sentence(page)
    with page.refusals():
        page.show(published.objectives(page))
else:
    page.controls(tabs)
    page.say("needs")

if page.host.can("downloads"):
    page.show(published.downloads(page))
page.close(EncoderOnly, DecoderOnly)
