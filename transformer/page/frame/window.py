"""Which tokens of a long text the pictures show, and the control that moves on to others."""

from contextlib import suppress

from ...errors import InputError
from ...runs.excerpt import Excerpt
from ..page import Page
from ..pictures.view import Data, View


def view(page: Page) -> View | None:
    sides = _sides(page)
    return View("web/frame/window", {"sides": sides}, needs_app=True) if sides else None


def for_files(page: Page) -> str:
    """Whatever is saved leaves the control behind."""
    words = page.words["note"]
    parts = words["and"].join(side["title"] for side in _sides(page))
    return words["part_shown"].format(parts=parts) if parts else ""


def output(page: Page) -> str:
    """A model that fills gaps repeats its text, so of a long one only the window is given."""
    fills_gaps = page.model.writes == "gaps" and page.model.has("output layer")
    if not (fills_gaps and isinstance(trace := page.trace, Excerpt)):
        return page.written
    shown, text = trace.spans.source, page.model.vocabulary.text(trace.predicted_tokens)
    return "… " * (shown.start > 0) + text.strip() + " …" * (shown.stop < len(trace.given))


def _sides(page: Page) -> list[Data]:
    """Those of which only a part is shown."""
    if page.refusal or page.state.view in page.state.chapter.whole_text:
        return []
    trace = None
    with suppress(InputError):  # the view says why, where it asks for the same run
        if page.request.window and (request := page.state.chapter.windowed(page)):
            [trace] = page.traces(request)
    if not isinstance(trace, Excerpt):
        return []
    assert request and request.window
    texts = {"source": trace.whole.source_tokens, "target": trace.whole.target_tokens}
    return [
        {
            "name": f"from_{side}",
            "title": page.words["note"][
                f"{side if all(texts.values()) else 'tokens'}_shown"
            ].format(first=span.start + 1, last=span.stop, count=len(tokens)),
            "first": span.start + 1,
            "earliest": min(span.start, request.window.earliest * (side == "target")) + 1,
            "shown": len(span),
            "pieces": [" " * token.opens_word + token.text for token in tokens],
        }
        for (side, tokens), span in zip(texts.items(), trace.spans, strict=True)
        if len(span) < len(tokens)
    ]
