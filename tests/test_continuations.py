"""A published decoder's picture does not wait for its continuation, and is the same run."""

from dataclasses import replace

import pytest
from torch.testing import assert_close

from tests import hub
from transformer.families.folder import describe, read_folder
from transformer.page import continuations
from transformer.page.host import Host
from transformer.page.requests import request_of, together
from transformer.page.state import read_state
from transformer.runs.batching.batch import Batch

TEXTS = [
    "She went to the",
    "a",
    "我爱",
    "cat's milk.",
    "the library to",
    "北京 é",
    "borrow",
    "book",
]


@pytest.fixture(params=[hub.GPT2, hub.LLAMA])
def host(request, published):
    host = Host({"it": read_folder(published / request.param)})
    host.published = {"it": describe(published / request.param)}
    return host


def asked(host, **query):
    state, _ = read_state({"model": "it", **query}, "heads", "en", host)
    return state, request_of(state, host)


@pytest.mark.parametrize("off", ["", "positions", "head.decoder.1.2"])
def test_only_reading_the_output_decodes(host, off, monkeypatch):
    batches, begin = [], Batch.__init__
    monkeypatch.setattr(Batch, "__init__", lambda *given: batches.append(begin(*given)))
    waited = []
    for text in TEXTS:
        state, request = asked(host, text=text, off=off)
        right = host.results([request])[0].trace
        batches.clear()
        trace = continuations.results(host, state, None, [request])[0].trace
        waited.append(bool(batches))
        # A byte of a character is named by the bytes after it.
        assert waited[-1] == ("\ufffd" in state.opened.vocabulary.text(right.written))
        for name in ("output", "written", "target_tokens", "predicted_tokens"):
            assert getattr(trace, name) == getattr(right, name), (text, name)
        words = host.results([replace(request, words_only=True)])[0].trace.written
        assert trace.hit_limit == (words[-1].id not in state.opened.ends)
        assert_close(dict(trace), dict(right))
    assert set(waited) == {True, False}


def test_a_comparison_still_reads_the_intact_models_words(host):
    state, broken = asked(host, text=TEXTS[0], off="ffn")
    requests = together(broken, replace(broken, off=()))
    intact, own, along = (one.trace for one in continuations.results(host, state, None, requests))
    assert along.written == intact.written != own.written
