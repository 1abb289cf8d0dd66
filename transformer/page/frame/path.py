"""Where a page stands on the path: its number, what it cites, and the way on from its end."""

from cachetools import cached

from ... import lessons
from ..chapter import chapter
from ..host import Host
from ..page import Page
from ..pictures.view import Data, View
from ..sections import FOR_CLASSES, SECTION_OF, SECTIONS
from ..state import translator_for


@cached({}, key=lambda host: host.lacks)
def _offered(host: Host) -> tuple[str, ...]:
    """The pages that menus list, which follow from what the host lacks and from nothing else."""
    return tuple(slug for slug in SECTION_OF if chapter(slug).works_on(host))


def numbers(host: Host) -> dict[str, int]:
    """Of the pages that this host offers, in order and from 1."""
    on_path = (slug for slug in _offered(host) if slug not in FOR_CLASSES)
    return {slug: number for number, slug in enumerate(on_path, 1)}


def sections(page: Page) -> list[Data]:
    """The top bar's parts. A page with no number is one for classes."""
    offered, numbered, names = _offered(page.host), numbers(page.host), page.words["chapter"]
    return [
        {
            "name": page.words["section"][section],
            "pages": [
                {"slug": slug, "title": names[slug or "start"], "number": numbered.get(slug)}
                for slug in slugs
                if slug in offered
            ],
        }
        for section, slugs in SECTIONS.items()
    ]


def place(page: Page) -> str:
    """Markdown for the line beside the page's title."""
    if page.slug not in (numbered := numbers(page.host)):
        return ""
    words = lessons.read(f"{page.state.lang}/path")
    parts = (
        words["number"].format(number=numbered[page.slug], count=len(numbered)),
        page.words["section"][SECTION_OF[page.slug]],
        page.words.get("cites") or words["pages"][page.slug or "start"].get("cites"),
    )
    return " · ".join(filter(None, parts))


def ending(page: Page) -> View | None:
    """What was learned, and Next. A lesson has its own way on, and an exercise has none."""
    state, numbered = page.state, numbers(page.host)
    if page.slug not in numbered or state.tour or state.present or not state.controls:
        return None
    words, later = lessons.read(f"{state.lang}/path"), [*numbered][numbered[page.slug] :]
    ways = later[:1]
    if later and SECTION_OF[later[0]] == "advanced" != SECTION_OF[page.slug]:
        ways += [slug for slug in later if SECTION_OF[slug] != "advanced"][:1]
    onward = [
        {
            "page": slug,
            "number": numbered[slug],
            "title": page.words["chapter"][slug],
            "section": page.words["section"][SECTION_OF[slug]],
            "carried": _carried(page, slug),
        }
        for slug in ways
    ]
    data = {
        "learned": page.words.get("learned_here")
        or words["pages"][page.slug or "start"]["learned"],
        "onward": onward,
        "further": [one for one in words["further"] if not later and _is_offered(page, one)],
        "words": words["ending"],
    }
    return View("web/frame/ending", data, needs_app=True)


def _is_offered(page: Page, way: Data) -> bool:
    return way["link"]["view"] in chapter(way["page"]).views_on(page.host)


def _carried(page: Page, slug: str) -> Data | None:
    """What Next takes along within a part: a sentence that was typed, and a model that was chosen.

    A new part opens on its own example, such as a sentence that the model gets wrong. So does a
    page that needs another model, for which this is None.
    """
    state, is_same_part = page.state, SECTION_OF[slug] == SECTION_OF[page.slug]
    is_chosen = state.model == page.host.exact(state.asked)
    is_usual = state.model == translator_for(state.text, state.lang)
    if not (is_usual or (is_chosen and is_same_part)) or not chapter(slug).suits(state.opened):
        return None
    if is_same_part and state.text.strip() and not state.example and not page.refusal:
        return {"text": state.text} | ({} if is_usual else {"model": state.model})
    return {} if state.model == lessons.home_model(state.lang) else {"model": state.model}
