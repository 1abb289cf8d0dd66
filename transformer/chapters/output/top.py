"""The Softmax page of a model that only reads: from its last vectors to labels or one vector."""

from dataclasses import replace

from ...model.parts.tops import top_of
from ...page.other_sentence import ask_for_other
from ...page.page import Page
from ...page.pictures import tops
from ...page.pictures.labels import labels
from ...page.pictures.view import Data, View
from ...runs.layer_guesses import EachLayer
from ...runs.request import Request

TABS = ("choice", "steps")  # the page's other views are about writing


def _pooling(page: Page) -> Data:
    """For pooling.js."""
    model, trace, top = page.model, page.trace, top_of(page.model.config)
    return {
        "tokens": labels(model, trace.given, "source"),
        "shares": tops.pooling_shares(model, trace),
        "pooling": top.pooling,
        "steps": [step and step._asdict() for step in top.steps],
        "pooled": trace["pooled"],
    }


def _others(page: Page) -> dict[str, Request]:
    """The sentences to compare with: the one that is typed, or else the example's own."""
    state = page.state
    if state.other.strip():
        other = ask_for_other(page)
        return {state.other.strip(): other} if other else {}
    examples = [one["text"] for one in state.guide["sentences"].values()]
    usual = state.example.get("beside") or [next(one for one in examples if one != state.text)]
    page.ask_for("other", usual[0])
    return {text: page.request_for(text) for text in usual}


def _chosen_token(page: Page) -> int:
    asked, trace = page.state.token, page.trace
    return min(asked, len(trace.given)) - 1 if asked else tops.telling_token(trace)


def top(page: Page) -> View:
    model, trace = page.model, page.trace
    if model.has("pooled"):
        others = _others(page)
        vectors = [one["pooled"] for one in page.traces(*others.values())]
        beside = [
            {"text": text, "vector": vector, "likeness": tops.likeness(trace["pooled"], vector)}
            for text, vector in zip(others, vectors, strict=True)
        ]
        return View("output/embedding", _pooling(page) | {"others": beside})
    values, logits = tops.scores(trace), tops.scores(trace, "logits")
    if model.has("token labels"):
        at = _chosen_token(page)
        chosen = {"chosen": at, "shown": tops.ranked(values[at], 5)}
        data = chosen | {"values": values[at], "logits": logits[at], "scoring": trace.scoring}
        return View("output/tags", data | tops.tagged(model, trace))
    page.ask_for("target", page.words["target_hint"])
    data = {
        "names": tops.names_of(model, page.words),
        "shown": tops.ranked(values[0], tops.LISTED),
        "values": values[0],
        "logits": logits[0],
        "scoring": trace.scoring,
    }
    return View("output/labels", _pooling(page) | data)


def each_layer(page: Page) -> View:
    model, trace = page.model, page.trace
    at = _chosen_token(page) if model.has("token labels") else 0
    others = _others(page) if model.has("pooled") else {}
    studies = (replace(one, study=EachLayer(at)) for one in (page.request, *others.values()))
    own, *theirs = (found["outputs"] for found in page.findings(*studies))
    if model.has("pooled"):
        columns = [
            (text, [*map(tops.likeness, own, vectors)])
            for text, vectors in zip(others, theirs, strict=True)
        ]
    else:
        names = tops.names_of(model, page.words)
        columns = [(names[label], own[:, label].tolist()) for label in tops.ranked(own[-1], 3)]
    tokens = labels(model, trace.given, "source") if model.has("token labels") else []
    are_chances = model.has("labels") and trace.scoring != "none"
    data = {"columns": columns, "layers": len(own), "are_chances": are_chances}
    return View("output/top_layers", data | {"tokens": tokens, "chosen": at})
