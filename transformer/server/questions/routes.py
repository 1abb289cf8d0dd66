"""The requests of the Questions page."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ... import lessons
from ...chapters.questions.anki import deck
from ...chapters.questions.interview import public_bank
from ..classroom.homework.assignments import held_from
from ..http.routing import attachment, lang, table
from . import answers


def routes() -> list[Route]:
    return table({"anki": _anki}, {"answers": answers.merge})


def _anki(request: Request) -> Response:
    language = lang(request)
    asked = public_bank(language, held_from(request.cookies))["questions"]
    words = lessons.read(f"{language}/questions")["draws"]
    return attachment(deck(asked, language, words), f"attention-lab-{language}.apkg")
