"""Why this word? Which inputs, and which heads, caused one token of the output, or a label."""

from transformer.chapters.causes import asking
from transformer.chapters.causes.hiding import hiding, hiding_from_a_reader, without
from transformer.page import controls
from transformer.page.frame import frame, need_sentence
from transformer.page.frame.pickers import opening
from transformer.page.offers import a_translator
from transformer.page.other_sentence import ask_for_other
from transformer.page.state import translator_for
from transformer.runs.causes import has_an_outcome
from transformer.runs.integration import integrate
from transformer.runs.studies import Hiding, Patching, Slopes

page = frame("causes", lit=["all"], compares=False)
state, model = page.state, page.model
need_sentence(page)
has_examples = state.view != "hide" and model.has("output layer")  # they are all about words
page.controls(controls.tabs(page), *(asking.examples(page) if has_examples else []))

with page.refusals():
    if not has_an_outcome(model):
        page.why_not("no_output", "causes", a_translator(page))
    elif state.view == "hide":
        page.show(hiding(page) if model.has("output layer") else hiding_from_a_reader(page))
    elif state.view == "inputs":
        page.show(asking.of_inputs(page))
    elif not (other := ask_for_other(page)):
        example = opening(translator_for(state.text, state.lang)) | {"view": "patch"}
        page.why_not("needs_other", "causes", example)
    elif heads := asking.of_heads(page, other):
        page.show(heads)

page.close(without, Slopes, integrate, Hiding, Patching)
