"""A page as one HTML file that works offline."""

from collections.abc import Iterable, Iterator

from .. import lessons
from ..messages import Message
from .address import Address
from .blocks import Block, Charts, Fold, Note, Picture
from .host import Host
from .page import Page
from .pictures.html_file import document
from .pictures.view import Data, View
from .scripts import render
from .state import read_state
from .teaching.slides import become_slide, slide_step


def page_file(address: Address, host: Host) -> str:
    """In every language, with the same model and sentence. A lesson's card is left out."""
    if not address.page and (file := _slide_file(address, host)):
        return file
    query = {name: value for name, value in address.query.items() if name not in ("tour", "lesson")}
    first = render(Address(address.page, query, address.locale), host)
    state = first.state
    if first.has_sentence:
        if first.refusal:
            first.results(first.request)  # which raises its cause
        query |= {"model": state.model, "text": state.text, "target": state.target}
    others = (lang for lang in lessons.LANGUAGES if lang != state.lang)
    pages = [first, *(render(Address(first.slug, query | {"lang": lang}), host) for lang in others)]
    scenes = []
    for page in pages:
        views = [*pictures(page.blocks, whole=True)]
        if not any(view.name != "notes" for view in views):
            views.append(notice(why_undrawn(page)))
        scenes.append(one := scene(page, {"lang": page.state.lang}, views))
        for tab in page.words["views"].values():  # a whole view may hold the page's other tabs
            one["words"] = tab.get("draws", {}) | one["words"]
    return document(scenes, first.model.card.credit if first.has_sentence else "")


def _slide_file(address: Address, host: Host) -> str:
    """Empty unless the address is at a lesson's slide, which Start shows in place of itself."""
    state, _ = read_state(address.query, "", address.locale, host)
    if not (step := slide_step("", state, host)):
        return ""
    page = Page("", state, {}, None, host)
    slide = become_slide(page, step)  # with its image inside
    return document([scene(page, {"lang": state.lang}, [slide])], "")


def pictures(blocks: Iterable[Block], whole: bool = False) -> Iterator[View]:
    """Those that work with no server. With `whole`, some hold more than the page shows at once."""
    for block in blocks:
        match block:
            case Picture(view) if not view.needs_app:
                yield from block.whole() if whole and block.whole else [view]
            case Charts(figures):
                yield View(
                    "web/draw/plots", {"plots": [one.view.data["plot"] for _, one in figures]}
                )
            case Fold(blocks=[*inside]):
                yield from pictures(inside, whole)


def why_undrawn(page: Page) -> str:
    """For a page that has no such picture."""
    said = [block.text for block in page.blocks if isinstance(block, Note)]
    cause = "lesson.needs_download" if page.has_sentence else "lesson.needs_server"
    return said[-1] if said else page.refusal or Message(cause).worded(page.state.lang)


def notice(text: str) -> View:
    return View("web/draw/notice", {"text": text})


def _output(page: Page) -> str:
    is_cut = page.output and not page.output.writing.has_ended
    return f"{page.written} {page.words['draws']['cut']}" if is_cut else page.written


def scene(page: Page, query: Data, views: Iterable[View], half: bool = False) -> Data:
    """What a file shows while its address has `query`. `half` is as in `View.packed`."""
    return {
        "title": page.words["title"],
        "output": _output(page) if page.has_sentence and not page.refusal else None,
        "state": page.state.parameters(),
        "query": query,
        "words": page.words["draws"],
        "views": [{"script": view.path, "data": view.packed(half)} for view in views],
    }
