"""A step that shows its author's own text, formulas and image."""

from collections.abc import Iterable

from ... import lessons
from ...messages import Message
from ..host import Host
from ..page import Page
from ..pictures.mathml import Node
from ..pictures.rich_text import rich_text, unreadable, with_formulas
from ..pictures.view import Data, View
from ..state import State
from .images import name_of
from .library import TOUR
from .plan import Step


def slide_step(slug: str, state: State, host: Host) -> Step | None:
    """The lesson's step, if it is at a slide. Slides are played on Start."""
    plan = host.library.find(state.lesson or TOUR, state.lang) if state.tour and not slug else None
    return step if plan and (step := plan.steps[state.tour - 1]).slide is not None else None


def slide_of(page: Page) -> View | None:
    """If the lesson is at a slide, the page becomes that slide's."""
    if not (step := slide_step(page.slug, page.state, page.host)):
        return None
    return become_slide(page, step, page.state.lesson if page.host.library.serves_images else "")


def become_slide(page: Page, step: Step, served_as: str = "") -> View:
    """With `served_as`, the lesson's name, the image is left for the browser to fetch and keep."""
    page.has_sentence = False
    page.words = page.words | {"title": lessons.read(f"{page.state.lang}/course")["slide"]}
    data = {
        "title": step.title,
        "text": rich_text(step.slide or "", keep_lines=True),
        "image": name_of(step.image) if step.image and served_as else step.image,
        "alt": step.alt,
        "lesson": served_as,
    }
    return View("web/teaching/slide", data)


def formulas_on_card(shown: Data) -> dict[str, list[Node]]:
    """A slide's question, options and answer may hold formulas. Its note is plain, as all are."""
    note, question, because = shown["note"], shown["question"], shown.get("because", "")
    drawn = {text: with_formulas(text) for text in (*shown["options"], because)}
    return drawn | {" ".join(filter(None, [note, question])): [note, " ", *with_formulas(question)]}


def mistakes_in(markdown: str, lines: Iterable[str] = ()) -> list[Message]:
    """What to tell the author of this Markdown, and of these lines with formulas."""
    nodes = [
        *rich_text(markdown, keep_lines=True),
        *(n for one in lines for n in with_formulas(one)),
    ]
    return [
        Message(
            "lesson.formula_because" if cause else "lesson.formula", formula=typed[:80], cause=cause
        )
        for typed, cause in dict.fromkeys(unreadable(nodes))
    ]


def mistakes(step: Step) -> list[Message]:
    if step.slide is None:
        return []
    return mistakes_in(step.slide, [step.question, *step.options, step.because])
