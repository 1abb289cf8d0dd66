"""BERT and GPT-2: what came next?"""

from dataclasses import replace

from ...page.chapter import Chapter
from ...page.requests import as_the_learner_decodes
from ...page.state import State
from ...runs.request import Request
from .fill import fills_gaps, shown_tokens, with_gaps
from .published import windowed

_BOTH = ("bert", "gpt2")


def _request(state: State, request: Request) -> Request:
    if state.view == "fill" and fills_gaps(state.opened):
        typed = shown_tokens(state.opened, request)
        return replace(request, given=with_gaps(state.opened, typed, state.token))
    return as_the_learner_decodes(state, request) if state.view == "continue" else request


CHAPTER = Chapter(
    views=("gap", "halves", "fill", "continue", "trained"),
    borrows={"continue": ("output", "steps"), "fill": ("heads", "find")},
    needs=dict.fromkeys(("fill", "continue", "trained"), "downloads"),
    clears=("force", "token"),
    families={
        "gap": _BOTH,
        "halves": _BOTH,
        "fill": ("bert",),
        "continue": ("gpt2",),
        "trained": _BOTH,
    },
    request=_request,
    whole_text=("gap",),
    chosen=lambda state: ("encoder", state.token * (state.view == "fill")),
    windowed=windowed,
)
