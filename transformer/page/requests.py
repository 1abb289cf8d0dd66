"""From an address to the one run that its header, pictures, numbers and exports all read."""

from dataclasses import replace

from ..model.parts.sampling import Sampler
from ..runs.request import Decoding, Request
from .host import Host
from .state import State
from .windows import at_the_writing, placed


def request_of(state: State, host: Host) -> Request:
    plain = host.request(state.model, state.text, state.target, state.task_prefix)
    request = state.chapter.request(state, replace(placed(state, plain), off=state.switches))
    if len(request.given) > len(plain.given):  # as a chat's template makes it
        host.check_length(state.opened, request.given, ())
    return request


def as_the_learner_decodes(state: State, request: Request, by_beam: bool = False) -> Request:
    """For a view that shows every step, and lets the learner choose how tokens are picked."""
    request = at_the_writing(state, request, state.step)
    if request.written is not None:
        return request
    every_step = state.opened.writes == "continuation"  # a translation's trace has them anyway
    return replace(request, decoding=_decoding(state, by_beam), every_step=every_step)


def together(request: Request, like: Request) -> list[Request]:
    """All that a comparison needs, for one batch. The last is `request` on the words of `like`."""
    if like.written is not None or request == like:
        return [like, request]
    along = replace(request, words_of=like, brief=like.brief, confidence_only=like.confidence_only)
    return [like, request, along]


def _decoding(state: State, by_beam: bool) -> Decoding:
    if by_beam or state.method == "beam":
        return Decoding(beam=state.beam)
    forced = tuple(sorted(state.forced.items()))
    if state.method == "greedy" or not state.temperature:
        return Decoding(forced=forced)
    sampler = Sampler(
        state.temperature,
        top_k=state.top_k if state.method == "top-k" else None,
        top_p=state.top_p if state.method == "top-p" else 1,
    )
    return Decoding(sampler, state.seed, forced)
