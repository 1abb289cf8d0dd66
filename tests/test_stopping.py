"""Decoding that is watched, abandoned, and taken up again."""

import time
from dataclasses import replace
from functools import cache

import pytest

import transformer
from tests.hub import GPT2, LLAMA, T5
from transformer.model.parts.sampling import Sampler
from transformer.runs.batching import batcher as batching
from transformer.runs.batching.batcher import Batcher
from transformer.runs.request import Decoding, Request
from transformer.runs.switches import Switch
from transformer.server.models.workers import ModelWorkers

load = cache(transformer.load)


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(batching, "_STEPS", 3)
    monkeypatch.setattr(batching, "_SECONDS", 60)


def words(folder, text, most, **how):
    given, decoding = tuple(load(str(folder)).read(text)), Decoding(most=most, **how)
    return Request(str(folder), given, decoding=decoding, words_only=True)


def ids(tokens):
    return [token.id for token in tokens]


def in_one_go(request):
    return ids(Batcher(load).results([request])[0].trace.written)


@pytest.mark.parametrize("name", [GPT2, LLAMA, T5])
@pytest.mark.parametrize("how", [{}, {"sampler": Sampler(1.5), "seed": 4, "forced": ((9, 7),)}])
def test_going_on_takes_only_the_missing_steps_and_writes_the_same(
    published, name, how, monkeypatch
):
    whole, batcher = words(published / name, "She went to the", 20, **how), Batcher(load)
    expected = in_one_go(whole)
    batcher.add(whole)
    list(batcher.advance())
    [(_, so_far)] = batcher.written_so_far()
    batcher.abandon(whole)
    assert ids(so_far) == expected[:4] and not batcher.busy

    network, steps = load(whole.model).network, []
    scores = network.probabilities
    monkeypatch.setattr(network, "probabilities", lambda *a: steps.append(1) or scores(*a))
    assert ids(batcher.results([whole.at_most(3)])[0].trace.written) == expected[:3]
    assert not steps
    assert ids(batcher.results([whole])[0].trace.written) == expected
    assert len(steps) == len(expected) - 4


@pytest.mark.parametrize("name", [LLAMA, T5])
def test_one_leaves_a_shared_batch_and_returns_and_the_others_are_unharmed(published, name):
    texts = "She went to the", "milk", "the cat's book " * 12
    first, second, third = asked = [words(published / name, text, 30) for text in texts]
    asked[1] = second = replace(second, off=(Switch("ffn", "decoder-ffn", 1),))
    batcher = Batcher(load)
    for request in asked:
        batcher.add(request)
    list(batcher.advance())
    batcher.abandon(first)
    list(batcher.advance())
    assert {request for request, _ in batcher.written_so_far()} == {second, third}
    batcher.abandon(second)
    batcher.add(second)
    batcher.add(first)
    found = {}
    while batcher.busy:
        found.update(batcher.advance())
    assert [ids(found[one].trace.written) for one in asked] == [*map(in_one_go, asked)]


@pytest.mark.parametrize("off", [(), (Switch("causal"),)])
def test_a_short_answer_does_not_wait_for_a_long_one(published, off):
    long, short = (
        replace(words(published / GPT2, t, n), off=off) for t, n in (("a", 99), ("b", 3))
    )
    batcher = Batcher(load)
    batcher.add(long)
    list(batcher.advance())
    batcher.add(short)
    assert [request for request, _ in batcher.advance()] == [short] and batcher.busy


def test_a_worker_writes_until_the_last_who_waits_has_left(published):
    workers = ModelWorkers()
    long = replace(words(published / GPT2, "She went", 1000), off=(Switch("causal"),))

    def grows():
        known, deadline = len(workers.written(long)), time.monotonic() + 120
        while len(workers.written(long)) == known and time.monotonic() < deadline:
            time.sleep(0.005)
        return len(workers.written(long)) > known

    def after_another_run(text):
        workers.submit([words(published / GPT2, text, 40)])[0].result(120)
        return len(workers.written(long))

    try:
        with workers.waiting_for([long]) as [future]:
            with workers.waiting_for([long]):
                assert grows()
            assert grows() and grows()
        assert after_another_run("a") == after_another_run("b") < 1000 and not future.done()
    finally:
        workers.close()
