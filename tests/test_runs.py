"""However requests are batched, each gets what the model gives for it alone."""

import gc
import os
import weakref
from dataclasses import replace
from itertools import cycle, islice
from types import SimpleNamespace

import pytest
import torch
from torch.testing import assert_close

import transformer
from benchmarks.students import sentences
from tests.hub import BERT, GPT2
from tests.test_decoding import searched
from tests.test_variants import CHOICES, fresh
from transformer.model.decoding import Beam
from transformer.model.parts.rounding import Rounding
from transformer.model.parts.sampling import Sampler
from transformer.page.address import Address
from transformer.page.host import Host
from transformer.page.requests import together
from transformer.page.scripts import render
from transformer.runs.batching import pass_queue
from transformer.runs.batching.batcher import Batcher
from transformer.runs.measures import LogP
from transformer.runs.model import Lengths, ids_of
from transformer.runs.request import Decoding
from transformer.runs.stepped_models import Descent
from transformer.runs.studies import Hiding
from transformer.runs.switches import Switch, edits_for
from transformer.server.models.workers import ModelWorkers

TEXTS = [*islice(sentences(), 4), "好", "我喜欢🦊", "我喜欢读书，他也是。"]
OFF = ["", "head.cross.5.1", "positions", "scale.encoder", "residual.decoder.2", "causal"]
OFF += ["norm.cross.6,ffn.decoder-ffn.1", "padding", "head.decoder.1,head.encoder.2.3"]


def request(text, off="", model="zh-en", host=None, target="", **more):
    host = host or Host()
    config = host.open(model).config
    switches = tuple(Switch.parse(code, config) for code in off.split(",") if code)
    return replace(host.request(model, text, target), off=switches, **more)


def one_by_one(host, requests):
    """Each joins a batch that is under way."""
    batcher, found = Batcher(host.open), {}
    for asked in requests:
        batcher.add(asked)
        found.update(batcher.advance())
    while batcher.busy:
        found.update(batcher.advance())
    return [found[asked] for asked in requests]


def assert_each_as_alone(host, name, cases):
    """The independent answer is `Model.run`: one sentence, with no cache under an edit."""
    model = host.open(name)
    requests = [request(text, off, name, host, target) for text, off, target in cases]
    results = [*host.results(requests), *one_by_one(host, requests)]
    for (text, _, target), asked, result in zip(cases * 2, requests * 2, results, strict=True):
        trace, right = (
            result.trace,
            model.run(text, target or None, edits_for(asked.off, model.config)),
        )
        for label in ("output", "hit_limit", "source", "target", "predicted"):
            assert getattr(trace, label) == getattr(right, label), (text, asked.off)
        assert list(trace) == list(right)
        for point in right:
            assert_close(trace[point], right[point], atol=2e-3, rtol=1e-3, msg=point)


def test_rows_of_one_batch_keep_their_own_lengths_and_switches():
    cases = [(text, off, "") for text, off in zip(cycle(TEXTS), OFF)]
    assert_each_as_alone(Host(), "zh-en", [*cases, ("我喜欢猫。", "causal", "I love cats.")])


@pytest.mark.parametrize("choice", CHOICES)
def test_so_do_those_of_every_design(choice):
    cases = [("1 2 3 4", "", ""), ("5", "positions", ""), ("2 1", "norm,head.cross.1.2", "")]
    assert_each_as_alone(Host({"m": fresh(choice)}), "m", cases)


def test_so_do_prompts_that_join_a_cache_of_turned_keys():
    cases = [("To", "", ""), ("My lord, I will not", "", ""), ("What is", "positions", "")]
    assert_each_as_alone(Host(), "shakespeare", cases)


@pytest.mark.parametrize("name", [BERT, GPT2])
def test_so_do_those_of_published_models(published, name):
    cases = [("the cat", "", ""), ("She borrowed a [MASK] from", "positions", "")]
    cases += [("the", "scale", "a book"), ("She went to the", "ffn", ""), ("a cat", "causal", "")]
    assert_each_as_alone(Host({"m": transformer.load(published / name)}), "m", cases)


def test_a_switch_keeps_the_cache_and_waiting_requests_share_each_step(zh_en, monkeypatch):
    fed, embed = [], zh_en.network.embed

    def watched(ids, probe, start=0):
        fed.append(tuple(ids[:, start:].shape))
        return embed(ids, probe, start)

    monkeypatch.setattr(zh_en.network, "embed", watched)
    batcher, asked = Batcher(lambda _: zh_en), [request("我喜欢猫。", off) for off in OFF[:2]]
    asked.append(replace(asked[1], words_of=asked[0], brief=True))  # the same words: no third row
    steps = len(batcher.results(asked)[0].trace.predicted)
    assert fed == [(2, 5), *[(2, 1)] * steps, (2, 5), (2, steps)]
    fed.clear()
    batcher.results(asked[:1])  # its decoding is remembered
    assert fed == [(1, 5), (1, steps)]


def test_a_comparison_reads_the_intact_models_words(zh_en):
    intact, broken = request(TEXTS[0], brief=True), request(TEXTS[0], "positions")
    before, own, after = (result.trace for result in Host().results(together(broken, intact)))
    plain = zh_en.run(TEXTS[0])
    [right] = zh_en.record([plain.given], [plain.written], edits_for(broken.off, zh_en.config))
    assert own.predicted != after.predicted == before.predicted == right.predicted
    assert list(after) == ["probabilities"] and list(own) == list(right)
    assert_close(after.confidence(), right.confidence(), atol=1e-4, rtol=0)


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(beam=3), Decoding(forced=((2, 50),))])
def test_confidence_alone_is_that_of_a_whole_pass(zh_en, decoding):
    intact = request(TEXTS[0], decoding=decoding, brief=True)
    broken = request(TEXTS[0], "positions", decoding=decoding)
    asked = together(broken, replace(intact, confidence_only=True))
    found, whole = (Host().results(some)[::2] for some in (asked, together(broken, intact)))
    for ours, right in zip(found, whole, strict=True):
        assert list(ours.trace) == ["confidence"]
        assert_close(ours.trace.confidence(), right.trace.confidence(), atol=1e-4, rtol=0)
        for label in ("output", "hit_limit", "source", "target", "predicted"):
            assert getattr(ours.trace, label) == getattr(right.trace, label)


def test_a_run_to_the_length_limit_holds_up_no_later_one(zh_en):
    batcher, order = Batcher(lambda _: zh_en), []
    endless = Decoding(forced=tuple((step, 50) for step in range(1, 65)))
    batcher.add(slow := request(TEXTS[0], decoding=endless))
    order += batcher.advance()
    batcher.add(quick := request("我喜欢猫。"))
    while batcher.busy:
        order += batcher.advance()
    assert [asked for asked, _ in order] == [quick, slow] and order[1][1].trace.hit_limit


def test_long_studies_leave_a_decoding_its_turn(zh_en, monkeypatch):
    clock, record = [0.0], pass_queue.study
    monkeypatch.setattr(pass_queue, "time", SimpleNamespace(monotonic=lambda: clock[0]))

    def slow_study(*given):
        clock[0] += 10
        return record(*given)

    monkeypatch.setattr(pass_queue, "study", slow_study)
    batcher, order, run = Batcher(lambda _: zh_en), [], request("好", target="Good.")
    endless = request(TEXTS[0], decoding=Decoding(forced=tuple((n, 50) for n in range(1, 65))))
    first, second = (replace(run, study=Hiding(LogP(step, 50), (0,))) for step in (0, 1))
    for asked in (endless, first, second):
        batcher.add(asked)
    while batcher.busy:
        order += batcher.advance()
    assert [asked for asked, _ in order] == [first, endless, second]


def test_ways_of_decoding_share_a_batch(zh_en):
    text, [he] = "我喜欢猫。", zh_en.vocabulary.target("He")
    ways = [Decoding(beam=4), Decoding(forced=((1, he.id),)), Decoding(Sampler(0), 5)]
    ways += [Decoding(Sampler(2), 1), Decoding(Sampler(2), 2)]
    asked = [request(text, decoding=way) for way in ways]
    beam, forced, cold, first, other = Host().results(asked)
    alone = searched(zh_en.network, ids_of([zh_en.read(text)]), Beam(22, 4)).steps
    late = one_by_one(Host(), [request(TEXTS[0], "positions"), *asked])[1:]
    assert [r.trace.output for r in late] == [
        r.trace.output for r in (beam, forced, cold, first, other)
    ]
    assert [[h.ids for h in step] for step in beam.beam] == [[h.ids for h in s] for s in alone]
    assert forced.trace.output == "He likes cats."
    assert cold.trace.output == zh_en.run(text).output
    assert Host().results(asked[3:4])[0].trace.output == first.trace.output != other.trace.output


def test_a_padded_request_is_a_row_of_a_real_batch(zh_en):
    short, long = zh_en.run("我喜欢茶。"), zh_en.run(TEXTS[0])
    lengths = Lengths(len(long.source), len(long.target))
    asked = request("我喜欢茶。", "padding", written=tuple(short.written), padded_to=lengths)
    both = [short.given, long.given], [short.written, long.written]
    right = zh_en.record(*both, edits_for(asked.off, zh_en.config))[0]
    trace = Host().results([asked])[0].trace
    assert trace.source == right.source and trace.target == right.target
    assert_close(trace["logits"], right["logits"], atol=1e-3, rtol=0)


def test_workers_share_a_run_survive_a_bad_request_and_are_replaced(zh_en, tmp_path):
    workers, asked = ModelWorkers(), request(TEXTS[0], alone=True)
    try:
        first, second = workers.submit([asked, asked])
        trace, right = first.result(120).trace, zh_en.run(TEXTS[0])
        assert second is first and workers.submit([asked])[0].result(0) is first.result()
        assert trace.output == right.output and torch.allclose(
            trace["logits"], right["logits"], atol=1e-4
        )

        descent = Descent(asked.given, tuple(right.written), (), 0, 0.01)
        for copied in (replace(asked, rounding=Rounding(3)), replace(asked, descent=descent)):
            [there], [here] = workers.submit([copied]), Host().results([copied])
            assert_close(there.result(120).trace["logits"], here.trace["logits"], atol=1e-2, rtol=0)

        beyond = replace(asked, given=(asked.given[0]._replace(id=10**6),))
        with pytest.raises(transformer.InputError, match="could not be run"):
            workers.submit([beyond])[0].result(120)

        [dying] = workers.processes.values()
        os.kill(dying.process.pid, 9)
        assert workers.submit([request("我喜欢猫。")])[0].result(120).trace.output == "I like cats."
        assert dying not in workers.processes.values()
    finally:
        workers.close()


def test_a_page_that_has_been_sent_frees_its_trace_at_once():
    gc.disable()
    try:
        page = render(Address("heads"), Host())
        trace = weakref.ref(page.trace)
        page.let_go()
        del page
        assert trace() is None
    finally:
        gc.enable()
