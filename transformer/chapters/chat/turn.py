"""A chat: what was said, the tokens that the model is really given, and what each model writes."""

from collections.abc import Callable, Sequence

from ...page.page import Page
from ...page.pictures.view import Data, View
from ...page.state import State
from ...text.vocabulary import Token
from .replies import Reply
from .turns import conversation, earlier_turns


def turn(page: Page, replies: Sequence[Reply]) -> Callable[[], View]:
    """Makes the view, with the replies as far as they have come."""
    state, earlier = page.state, earlier_turns(page.state.earlier)
    pieces = [*map(_piece, *conversation(page.model, state.text, state.system, earlier))]

    def view() -> View:
        said = [
            {"kind": kind, "model": model, "text": writing.text}
            | {"is_over": writing.is_over, "has_ended": writing.has_ended}
            for kind, model, writing in replies
        ]
        data = {
            "earlier": earlier,
            "pieces": pieces,
            "written": [_piece(token, "reply") for token in replies[0].writing.tokens],
            "replies": said,
            "progress": page.output and page.output.progress(),
        }
        return View("chat/turn", data)

    return view


def unanswered(state: State) -> View:
    """A conversation that the model cannot be given."""
    data = {"earlier": earlier_turns(state.earlier), "pieces": [], "written": [], "replies": []}
    return View("chat/turn", data)


def _piece(token: Token, speaker: str) -> Data:
    return {"text": token.text, "role": "control" if token.is_control else speaker or "added"}
