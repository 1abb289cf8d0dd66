"""The runs that the Gradients page learns from, and checks for harm."""

from dataclasses import replace

from ...page.page import Page
from ...runs.request import Request


def corrected(page: Page) -> Request:
    """The sentence with its right answer: as typed, or the example's, or else the model's own."""
    state = page.state
    known = state.target.strip() or state.example.get("means", "")
    if right := page.ask_for("right", known or page.words["right_hint"]).rstrip() or known:
        return page.request_for(state.text, right)
    [intact] = page.traces(replace(page.request, off=()))
    return replace(page.request, written=tuple(intact.written))


def another_sentence(page: Page) -> Request:
    state = page.state
    examples = [one["text"] for one in state.guide["sentences"].values()]
    usual = next((text for text in examples if text != state.text), state.text)
    return page.request_for(page.ask_for("other", usual).strip() or usual)
