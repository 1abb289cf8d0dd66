"""The heads of a long text. A page is sent small pictures of all, and one head or one row whole."""

from dataclasses import replace

from ...page.page import Page
from ...page.pictures.labels import sentence
from ...page.pictures.view import Data, View
from ...runs.excerpt import LONG, Excerpt, whole_of
from ...runs.model import Model
from ...runs.request import Request
from ...runs.studies import Findings
from ...runs.survey import OneHead, OneQuery, Survey, Thumbnails
from ...runs.trace import Trace
from ...text.cleaning import has_chinese
from ...text.vocabulary import Token
from .grid import all_heads, parking


def surveyed(page: Page, request: Request, *surveys: Survey) -> list[Findings]:
    """A short run is at hand. Of a long one, the worker has the weights."""
    [trace] = page.traces(request)
    if not isinstance(trace, Excerpt):
        return [survey(trace) for survey in surveys]
    known = request if request.written is not None else replace(request, written=(*trace.written,))
    return page.findings(*_asking(known, *surveys))


def _asking(known: Request, *surveys: Survey) -> list[Request]:
    return [replace(known.to_decode, window=known.window, study=survey) for survey in surveys]


def _of_the_grid(page: Page) -> tuple[Survey, Survey]:
    return Thumbnails(page.state.kind), OneHead(page.state.site)


def asked_early(page: Page) -> list[Request]:
    """If nothing has to be decoded first, the worker can go straight on to the grid."""
    request = page.request
    is_due = request.written == () and len(request.given) > LONG and page.state.view != "find"
    return _asking(request, *_of_the_grid(page)) if is_due else []


def _axes(trace: Trace, kind: str) -> tuple[list[Token], list[Token]]:
    """The queries and the keys. In cross-attention, a query is named by what it writes."""
    whole = whole_of(trace)
    source, target = [*whole.source_tokens], [*whole.target_tokens]
    queries = {"encoder": source, "decoder": target, "cross": [*whole.predicted_tokens]}[kind]
    return queries, target if kind == "decoder" else source


def is_cut(trace: Trace, kind: str) -> bool:
    """A translator may read a short text and write a long one, or the reverse."""
    return isinstance(trace, Excerpt) and max(map(len, _axes(trace, kind))) > LONG


def labelled(model: Model, trace: Trace, kind: str) -> Data:
    tokens = sentence(model, whole_of(trace))
    return {"tokens": tokens, "kind": kind, "parking": parking(_axes(trace, kind)[1])}


def _with_one_head(page: Page, request: Request) -> Data:
    state, [trace] = page.state, page.traces(request)
    if not is_cut(trace, state.kind):
        return {**all_heads(page.model, trace, state.kind)}
    [head] = surveyed(page, request, OneHead(state.site))
    shown = head | {"layer": state.layer, "head": state.head}
    return labelled(page.model, trace, state.kind) | {"shown": shown}


def grid(page: Page) -> View:
    thumbnails, _ = surveyed(page, page.request, *_of_the_grid(page))
    return View("heads/heads", _with_one_head(page, page.request) | {"thumbnails": thumbnails})


def same_head(page: Page, pinned: Request) -> View:
    return View("heads/head", {"grids": [_with_one_head(page, r) for r in (pinned, page.request)]})


def _is_telling(token: Token) -> bool:
    """A word that is more than "the" or "of"."""
    text = token.text.strip()
    return text.isalpha() and (has_chinese(text) or (len(text) > 3 and token.opens_word))


def _with_one_query(page: Page, request: Request, query: int | None) -> Data:
    kind, [trace] = page.state.kind, page.traces(request)
    queries, keys = (tuple(map(_is_telling, axis)) for axis in _axes(trace, kind))
    [row] = surveyed(page, request, OneQuery(kind, query, (queries, keys)))
    return labelled(page.model, trace, kind) | row | {"query": int(row["query"])}


def find(page: Page, pinned: Request | None, gaps: list[int] | None = None) -> View:
    kind = page.state.kind
    queries, _ = _axes(page.trace, kind)
    chosen = min(page.state.query, len(queries)) - 1
    chosen = gaps[0] if gaps and chosen not in gaps else chosen
    now, other = _with_one_query(page, page.request, None if chosen < 0 else chosen), None
    if pinned:
        others, _ = _axes(page.traces(pinned)[0], kind)
        at, text = now["query"], queries[now["query"]].text
        # The nearest token with the same text, or else the same position.
        there = min(range(len(others)), key=lambda i: (others[i].text != text, abs(i - at)))
        other = _with_one_query(page, pinned, there)
    return View("heads/find", {"grid": now, "pinned": other, "gaps": gaps})
