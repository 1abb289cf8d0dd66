"""Which part of a long text a run keeps: the one that the address names, or else a telling one."""

from dataclasses import replace

from ..runs.batching.long_pass import lengths_of, spans_for
from ..runs.excerpt import LONG, SHOWN, Spans, Window
from ..runs.model import Model
from ..runs.request import Request
from .state import State

_LEAD = 3  # tokens of a prompt that are shown before the first step of writing


def is_long(request: Request) -> bool:
    """As far as can be told before anything is written."""
    length = len(request.given) + len(request.written or ())
    return request.window is not None and length > LONG


def spans_ahead(model: Model, request: Request) -> Spans:
    """What a run will keep of the tokens that it is given. One token stands for its output."""
    return spans_for(model, request, request.written or request.given[-1:])


def placed(state: State, request: Request) -> Request:
    """The window is spelled out, so that all runs which are made from this request share it.

    A link that names a token and no window gets one that holds the token.
    """
    if not request.window:
        return request
    model, (kind, chosen) = state.opened, state.chapter.chosen(state)
    lengths = lengths_of(model, request, request.written or request.given[-1:])
    asked, firsts = (state.from_source, state.from_target), list[int | None]()
    for side, usual in enumerate(spans_ahead(model, request)):
        is_cut, is_chosen = lengths[side] > LONG, kind.startswith("encoder") == (side == 0)
        if asked[side] or not usual:
            firsts.append(asked[side] - 1 if usual else None)
        elif is_chosen and chosen > (0 if is_cut else SHOWN) and chosen - 1 not in usual:
            firsts.append(_holding(chosen - 1))
        else:
            firsts.append(usual.start if is_cut else None)
    return replace(request, window=Window(firsts[0], firsts[1]))


def at_the_writing(state: State, request: Request, step: int) -> Request:
    """For a view of the steps of writing, which a window on a prompt alone would leave empty.

    `step` counts what is written from 1, and is 0 if none is chosen.
    """
    if not request.window or state.opened.writes != "continuation":
        return request
    begins = len(request.given) - 1
    first = state.from_target - 1 if state.from_target else begins - _LEAD
    if step > 0 and not state.from_target:
        first += _holding(_LEAD + step - 1)
    earliest = max(0, begins - SHOWN + 1)
    return replace(request, window=Window(target=max(first, earliest), earliest=earliest))


def around(request: Request, position: int) -> Request:
    """The window of its first stack has this position, from 0, in the middle."""
    first = max(0, position - SHOWN // 2)
    return replace(request, window=request.window and Window(first, first))


def _holding(position: int) -> int:
    """One of the windows that lie end to end, so that it stays while a neighbour is chosen."""
    return position - position % SHOWN
