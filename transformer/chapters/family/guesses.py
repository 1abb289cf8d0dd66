"""A gap, guessed from the words before it as GPT does, and from both sides as BERT does."""

import re
from dataclasses import replace
from typing import TypedDict

import torch

from ...page.page import Page
from ...page.pictures.labels import Label, label, likeliest
from ...page.pictures.view import View
from ...page.state import HOME_DECODER
from ...page.windows import around, is_long
from ...runs.excerpt import first_of
from ...runs.language_model import LIKELIEST
from ...runs.request import Request
from ...runs.studies import Filling
from ...text.cleaning import has_chinese
from ...text.glosses import words

_MASK = "[MASK]"
_SHOWN = 5
_WORDS = 17  # that are drawn of a long text, around the gap
_TRIED, _AT_ONCE = 64, 16  # tokens that a decoder tries in the gap, where it stands in for BERT


class Guesses(TypedDict):
    name: str  # of the model
    stands_in: bool
    guesses: list[tuple[Label, float]]


def _spans(page: Page, text: str) -> list[tuple[int, int]]:
    """Where each word, number or mark of the text begins and ends."""
    found = [mask.span() for mask in re.finditer(re.escape(_MASK), text)]
    rest = text.replace(_MASK, " " * len(_MASK))
    found += [(at, at + len(word)) for at, word in words(rest, page.model.card.glosses[0])]
    taken = {at for start, end in found for at in range(start, end)}
    found += [one.span() for one in re.finditer(r"\d+|\S", rest) if one.start() not in taken]
    return sorted(found)


def _published(page: Page, family: str, in_chinese: bool) -> str | None:
    """The open model if it will do, or else one on disk that can guess in this language."""
    for name in (page.state.model, page.host.best(family, in_chinese)):
        its = page.host.published.get(name or "")
        if its and its.family == family and its.has_head and its.reads_chinese >= in_chinese:
            return name
    return None


def _request(page: Page, name: str, text: str) -> Request:
    """Switches belong to the open model."""
    return page.request_for(text) if name == page.state.model else page.host.request(name, text)


def _going_on(page: Page, name: str, before: str) -> Request:
    request = replace(_request(page, name, before.rstrip()), written=(LIKELIEST,), brief=True)
    return around(request, len(request.given))


def _from_the_left(page: Page, name: str, before: str) -> list[tuple[Label, float]]:
    [trace] = page.traces(_going_on(page, name, before))
    return likeliest(page.host.open(name), trace["probabilities"][-1], _SHOWN)


def _by_bert(page: Page, name: str, before: str, after: str) -> list[tuple[Label, float]]:
    model = page.host.open(name)
    request = _request(page, name, before + _MASK + after)
    gaps = [at for at, token in enumerate(request.given) if token == model.hidden(token)]
    gap = gaps[before.count(_MASK)]
    [trace] = page.traces(
        around(replace(request, brief=True), gap) if is_long(request) else request
    )
    return likeliest(model, trace["probabilities"][gap - first_of(trace.source_tokens)], _SHOWN)


def _by_trying(page: Page, name: str, before: str, after: str) -> list[tuple[Label, float]]:
    """Bayes' rule: each likely token's share is the probability of the whole text with it."""
    model, left = page.host.open(name), _going_on(page, name, before)
    chances = page.traces(left)[0]["probabilities"][-1]
    likely = model.vocabulary.tokens(chances.topk(min(_TRIED, len(chances))).indices.tolist())
    tried = [token for token in likely if not token.is_control]
    right = model.read(after) if after.strip() else []
    run = replace(left, written=(*right, LIKELIEST), brief=False)
    parts = (tuple(tried[at : at + _AT_ONCE]) for at in range(0, len(tried), _AT_ONCE))
    found = page.findings(*(replace(run, study=Filling(part)) for part in parts))
    best = torch.cat([one["log_p"] for one in found]).softmax(-1).topk(min(_SHOWN, len(tried)))
    pairs = zip(best.indices.tolist(), best.values.tolist(), strict=True)
    return [(label(model, tried[at].id, "target"), share) for at, share in pairs]


def guesses(page: Page) -> View:
    """GPT needs a word to go on from, so the gap is never the first. A lone word gets one added."""
    text = page.state.text.strip().replace("<mask>", _MASK)
    spans = _spans(page, text)
    spans += [(len(text), len(text))] * (len(spans) == 1)
    typed = [text[start:end] for start, end in spans]
    asks = page.state.example.get("asks", _MASK)
    opening = typed.index(asks) + 1 if asks in typed else (len(typed) + 1) // 2
    gap = min(max(page.state.word or opening, 2), len(spans)) - 1
    before, after = text[: spans[gap][0]], text[spans[gap][1] :]
    ours, in_chinese = HOME_DECODER, has_chinese(text)
    gpt, bert = (_published(page, family, in_chinese) for family in ("gpt2", "bert"))
    shown = range(len(spans))
    if is_long(page.request):
        first = max(0, min(gap - _WORDS // 2, len(spans) - _WORDS))
        shown = shown[first : first + _WORDS]
    # Our own model takes short texts only, so where it stands in, it reads the words shown.
    near = text[spans[shown[0]][0] : spans[gap][0]], text[spans[gap][1] : spans[shown[-1]][1]]
    both = _by_bert(page, bert, before, after) if bert else _by_trying(page, ours, *near)
    left = _from_the_left(page, gpt or ours, before if gpt else near[0])
    data = {
        "words": typed[shown.start : shown.stop],
        "gap": gap - shown.start,
        "earlier": shown.start,
        "count": len(spans),
        "gpt2": Guesses(name=gpt or ours, stands_in=not gpt, guesses=left),
        "bert": Guesses(name=bert or ours, stands_in=not bert, guesses=both),
        "tried": _TRIED,
    }
    return View("family/gap", data)
