"""The runs that the Gradients page learns from, and checks for harm."""

from dataclasses import replace

from ...families.own_language_model import OwnLanguageModel
from ...page.page import Page
from ...page.state import State
from ...page.windows import at_the_writing
from ...runs.request import Request
from ...text.cleaning import has_chinese


def _as_next_word(page: Page, right: str) -> str:
    """Our word-piece decoders read text as it is typed, and nobody types a space first."""
    model, seam = page.model, page.state.text[-1:] + right[0]
    in_pieces = isinstance(model, OwnLanguageModel) and not model.vocabulary.by_character
    is_joined = not seam[0].isspace() and seam[-1].isalnum() and not has_chinese(seam)
    return f" {right}" if in_pieces and is_joined else right


def _known(page: Page) -> str:
    return page.state.target.strip() or page.state.example.get("means", "")


def ask_for_right(page: Page) -> Request:
    page.ask_for("right", page.words["right_optional" if _known(page) else "right_hint"])
    return corrected(page)


def at_the_answer(state: State, request: Request) -> Request:
    """Here a step counts the positions of a prompt too."""
    return at_the_writing(state, request, state.step - len(request.given) + 1)


def corrected(page: Page) -> Request:
    """The sentence with its right answer: as typed, or the example's, or else the model's own."""
    state = page.state
    if right := state.right.rstrip() or _known(page):
        return at_the_answer(state, page.request_for(state.text, _as_next_word(page, right)))
    [intact] = page.traces(replace(page.request, off=()))
    return replace(page.request, written=tuple(intact.written))


def another_sentence(page: Page) -> Request:
    state = page.state
    examples = [one["text"] for one in state.guide["sentences"].values()]
    usual = next((text for text in examples if text != state.text), state.text)
    return page.request_for(page.ask_for("other", usual).strip() or usual)
