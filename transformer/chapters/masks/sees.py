"""Masks at first sight: one sentence, and what each of its words may see."""

from contextlib import suppress
from typing import TypedDict

import torch
from torch import Tensor

from ...errors import InputError
from ...page.page import Page
from ...page.pictures.attention_parts import whole_rows
from ...page.pictures.labels import Label, labels
from ...page.pictures.two_sentences import is_word
from ...page.pictures.view import View
from ...runs.excerpt import spans_of, whole_of
from ...runs.model import Model
from ...runs.request import Request
from ...runs.sites import sites, stacks
from ...runs.trace import Trace
from ...text.vocabulary import Token


class Sees(TypedDict):
    tokens: list[Label]
    answers: list[Label]  # what each position is to predict; none, unless the stack writes
    seen: Tensor  # [query, key]
    sees_on: bool  # the last position that is shown of a long text sees later ones
    kind: str
    opening: int  # the position that it opens on
    is_copy: bool  # whether the decoder was fed the source in place of a translation


def readable_run(page: Page) -> Request:
    """A mask is the same for any words, so a decoder that writes a language which the learner may
    not read is fed their own sentence."""
    state, model = page.state, page.model
    is_readable = model.card.task or model.card.languages[1] == state.lang or state.target.strip()
    if model.has("cross-attention") and not is_readable:
        with suppress(InputError):  # as when only the source's vocabulary can spell it
            return page.request_for(state.text, state.text)
    return page.request


def what_each_sees(model: Model, trace: Trace, is_copy: bool) -> View:
    """A key is hidden only if every layer masks it, and every head really gives it 0."""
    kind = stacks(model.config)[-1]
    tokens = trace.target_tokens or trace.source_tokens
    seen = [
        trace[site.point("mask")] | (trace[site.point("weights")] != 0)
        for site in sites(model.config, kind)
    ]
    rows = [whole_rows(trace, site) for site in sites(model.config, kind)]
    side = "target" if model.has("cross-attention") and not is_copy else "source"
    whole, shown = whole_of(trace), spans_of(trace).target or spans_of(trace).source
    fed = whole.target_tokens or whole.source_tokens
    last = whole.predicted_tokens[-1:] if model.has("output layer") else [Token(0, "–")]
    answers = labels(model, [*fed, *last], side)[1:]
    pairs = [at for at in range(len(tokens) - 1) if is_word(tokens[at]) and is_word(tokens[at + 1])]
    data = Sees(
        tokens=labels(model, tokens, side),
        answers=answers[shown.start : shown.stop] if kind == "decoder" else [],
        seen=torch.cat(seen).any(0),
        sees_on=bool(torch.cat(rows)[:, -1, shown.stop :].any()),
        kind=kind,
        opening=1 + (pairs[len(pairs) * 2 // 3] if pairs else 0),
        is_copy=is_copy,
    )
    return View("masks/sees", data)
