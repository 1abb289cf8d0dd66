"""A large decoder's picture needs one pass over the prompt, and its continuation a dozen more.

So the two are asked for apart, and only what reads the continuation waits for it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from ..runs.excerpt import Excerpt, whole_of
from ..runs.language_model import LIKELIEST
from ..runs.model import Lengths, Model
from ..runs.request import Decoding, Request, Result
from ..text.vocabulary import Token
from .host import Host
from .state import State
from .writing import Output


def results(
    host: Host, state: State, output: Output | None, requests: Sequence[Request]
) -> list[Result]:
    if state.model not in host.published:
        return host.results(requests)
    model, source = state.opened, host.source(state.model)
    free = [r for r in requests if r.model == source and r.written is None]
    bounded = {r: _bounded(r, output) if output else r for r in free}
    apart = [r for r in free if model.writes == "continuation" and _needs_only_the_prompt(r)]

    def note_as_pictured(some: Sequence[Request]) -> None:
        if output:
            steps = (bounded[r].decoding.most or 0 for r in some if not r.words_of)
            output.pictured = max([output.pictured, *steps])

    @cache
    def continuations() -> dict[Request, Result]:
        words = [replace(bounded[r].to_decode, words_only=True) for r in apart]
        return dict(zip(apart, host.results(words), strict=True))

    def written(request: Request, is_pictured: bool = True) -> Sequence[Token]:
        note_as_pictured([request] * is_pictured)
        return continuations()[request].trace.written

    note_as_pictured([r for r in free if r not in apart])
    passes = bounded | {r: replace(r, written=(LIKELIEST,)) for r in apart}
    found = host.results([passes.get(request, request) for request in requests])
    return [
        _joined(model, request, result, partial(written, request)) if request in apart else result
        for request, result in zip(requests, found, strict=True)
    ]


def _bounded(request: Request, output: Output) -> Request:
    if not (like := request.words_of):
        return request.at_most(output.steps(request))
    is_traced = like.every_step or output.writing.model.has("encoder")
    return replace(request, words_of=like.at_most(output.steps(like) if is_traced else 1))


def _needs_only_the_prompt(request: Request) -> bool:
    is_greedy = request.at_most(None).decoding == Decoding()
    return is_greedy and not (request.every_step or request.words_of or request.words_only)


def _joined(
    model: Model, request: Request, result: Result, written: Callable[..., Sequence[Token]]
) -> Result:
    """With a trace of its own, since other pages share the one in `result`."""
    first = result.trace.written
    if "\ufffd" in model.vocabulary.text(first):  # part of a character, which later tokens name
        first = written(is_pictured=False)[:1]
    lengths = Lengths(target=len(whole_of(result.trace).target))
    trace = model.trace_of(result.trace, request.given, tuple(first), lengths)
    if isinstance(result.trace, Excerpt):
        trace = Excerpt(result.trace, trace.without_tensors(), result.trace.spans)
    trace.output = lambda: model.vocabulary.text(written())
    trace.hit_limit = lambda: written()[-1].id not in model.ends
    return replace(result, trace=trace)
