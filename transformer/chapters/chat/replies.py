"""The reply to the newest message, and what comes of that message with no template."""

from dataclasses import replace
from typing import NamedTuple

from ...families.own_chat_model import OwnChatModel
from ...page.page import Page
from ...page.writing import Writing
from ...runs.request import Request

_COMPARED = 16  # tokens, which show well enough whether a published model answers


class Reply(NamedTuple):
    kind: str  # "templated", "bare" or "base"
    model: str
    writing: Writing


def replies(page: Page, base: str | None) -> list[Reply]:
    """The templated one is first."""
    state, output = page.state, page.output
    own = output.writing if output else _at_once(page, state.model, page.request)
    found = [Reply("templated", state.model, own)]
    for kind, name in (("base", base), ("bare", state.model)):
        if not name:
            continue
        off = state.switches if name == state.model else ()
        request = replace(_without_template(page, name), off=off)
        if output:
            writing = Writing(page.host.open(name), request.at_most(min(_COMPARED, own.most)))
            writing.hear(page.host.written(writing.request))
            found.append(Reply(kind, name, page.follow(writing)))
        else:
            found.append(Reply(kind, name, _at_once(page, name, replace(request, words_only=True))))
    return found


def _at_once(page: Page, name: str, request: Request) -> Writing:
    return Writing(page.host.open(name), request, page.traces(request)[0].written)


def _without_template(page: Page, name: str) -> Request:
    """A model of ours puts its template round any text that it reads, so this takes it off."""
    request = page.host.request(name, page.state.text)
    if isinstance(page.host.open(name), OwnChatModel):
        return replace(request, given=tuple(t for t in request.given if not t.is_control))
    return request
