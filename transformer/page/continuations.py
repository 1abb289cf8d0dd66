"""A large decoder's picture needs one pass over the prompt, and its header a dozen more.

So the two are asked for apart, and only what reads the continuation waits for it.
"""

from collections.abc import Sequence
from dataclasses import replace

from ..runs.excerpt import Excerpt, whole_of
from ..runs.language_model import LIKELIEST
from ..runs.model import Lengths
from ..runs.request import Decoding, Request, Result
from ..text.vocabulary import Token
from .host import Host
from .state import State


def results(host: Host, state: State, requests: Sequence[Request]) -> list[Result]:
    apart = [request for request in requests if _comes_apart(host, state, request)]
    if not apart or any(request.words_of for request in requests):  # those need the words first
        return host.results(requests)
    passes = [replace(r, written=(LIKELIEST,)) if r in apart else r for r in requests]
    host.begin([*passes, *map(_words, apart)])
    return [
        _joined(host, state, request, result) if request in apart else result
        for request, result in zip(requests, host.results(passes), strict=True)
    ]


def is_being_written(host: Host, state: State, request: Request) -> bool:
    return _comes_apart(host, state, request) and not host.begin([_words(request)])


def _comes_apart(host: Host, state: State, request: Request) -> bool:
    is_large = state.model in host.published and request.model == host.source(state.model)
    is_greedy = request.written is None and request.decoding == Decoding()
    return (
        is_large and state.opened.writes == "continuation" and is_greedy and not request.every_step
    )


def _words(request: Request) -> Request:
    return replace(request.to_decode, words_only=True)


def _joined(host: Host, state: State, request: Request, result: Result) -> Result:
    """With a trace of its own, since other pages share the one in `result`."""

    def written() -> Sequence[Token]:
        return host.results([_words(request)])[0].trace.written

    model, first = state.opened, result.trace.written
    if "\ufffd" in model.vocabulary.text(first):  # part of a character, which later tokens name
        first = written()[:1]
    lengths = Lengths(target=len(whole_of(result.trace).target))
    trace = model.trace_of(result.trace, request.given, tuple(first), lengths)
    if isinstance(result.trace, Excerpt):
        trace = Excerpt(result.trace, trace.without_tensors(), result.trace.spans)
    trace.output = lambda: model.vocabulary.text(written())
    return replace(result, trace=trace)
