"""A published model takes 512 tokens, and a page is given an excerpt of that run."""

from dataclasses import replace

import pytest
import torch

import transformer
from tests import hub
from tests.every_view import EveryModelHost
from transformer.families.names import short_name
from transformer.page.limits import Limits
from transformer.runs.excerpt import SHOWN, Excerpt, Window
from transformer.runs.sites import Site
from transformer.runs.survey import OneHead, Thumbnails
from transformer.runs.switches import Switch, edits_for

LONG_TEXT = " ".join([hub.TEXT] * 5)


@pytest.fixture(scope="module")
def host(published):
    return EveryModelHost(published)


def whole_run(host, name, request):
    model = host.loaded_apart(name)
    edits = edits_for(request.switches, model.config)
    return model.record([request.given], [host.results([request])[0].trace.written], edits)[0]


@pytest.mark.parametrize("off", ["", "residual,scale"])
@pytest.mark.parametrize("name", [hub.BERT, hub.GPT2, hub.QWEN3, hub.T5])
def test_an_excerpt_has_the_numbers_of_the_whole_run(host, name, off):
    name = short_name(name)
    config = host.open(name).config
    switches = tuple(Switch.parse(code, config) for code in off.split(",") if code)
    target = LONG_TEXT if name == "t5-small" else ""
    request = replace(host.request(name, LONG_TEXT, target), window=Window(30, 50), off=switches)
    excerpt, whole = host.results([request])[0].trace, whole_run(host, name, request)
    assert isinstance(excerpt, Excerpt) and list(excerpt) == list(whole)
    source, target = slice(30, 30 + SHOWN), slice(50, 50 + SHOWN)
    assert (excerpt.source, excerpt.target) == (whole.source[source], whole.target[target])
    assert (excerpt.whole.source, excerpt.whole.target) == (whole.source, whole.target)
    last = target if whole.target else source
    assert excerpt.predicted == whole.predicted[last]
    parts = {"probabilities": (last,)}
    if whole.source:
        parts |= {"encoder.1.self.weights": (..., source, source), "encoder.1.ffn.out": (source,)}
    if whole.target:
        parts |= {"decoder.1.self.weights": (..., target, target), "decoder.input": (target,)}
    if whole.source and whole.target:
        parts["decoder.1.cross.weights"] = (..., target, source)
        parts["decoder.1.cross.v"] = (slice(None), source)
    for point, part in parts.items():
        torch.testing.assert_close(excerpt[point], whole[point][part], atol=1e-4, rtol=1e-3)


def test_gaps_outside_the_window_are_filled_and_the_first_is_shown(host):
    text = f"{LONG_TEXT} the [MASK] {LONG_TEXT} a [MASK]."
    [result] = host.results([host.request("bert-base-uncased", text)])
    assert result.trace.output == host.loaded_apart("bert-base-uncased").run(text).output
    assert result.trace.source.count("[MASK]") == 1


def test_a_decoder_opens_on_the_end_of_its_prompt(host):
    [result] = host.results([request := host.request("distilgpt2", LONG_TEXT)])
    assert result.trace.spans.target.stop == len(request.given)
    assert result.trace.output == host.loaded_apart("distilgpt2").run(LONG_TEXT).output


def test_heads_are_surveyed_without_another_pass(host, monkeypatch):
    request = host.request("bert-base-uncased", LONG_TEXT + " again")
    whole = whole_run(host, "bert-base-uncased", request)["encoder.2.self.weights"]
    monkeypatch.setattr(host.open("bert-base-uncased"), "run_network", None)
    studies = OneHead(Site("encoder", 2, 5)), Thumbnails("encoder")
    one, every = (r.findings for r in host.results([replace(request, study=s) for s in studies]))
    torch.testing.assert_close(one["weights"], whole[5])
    block = -(-whole.size(-1) // 20)
    corner = whole[5, block : 2 * block, :block].max()
    torch.testing.assert_close(every["weights"][2, 5, 1, 0], corner)


@pytest.mark.parametrize("name", [hub.BERT, hub.GPT2, hub.LLAMA, hub.T5])
def test_past_the_limit_both_counts_are_given(published, name):
    model = transformer.load(published / name)
    with pytest.raises(transformer.InputError, match=r"has [\d,]+ tokens; the limit is 512"):
        model.run(" ".join([hub.TEXT] * 40))


def test_bert_takes_exactly_512_tokens(host):
    model = host.open("bert-base-uncased")
    assert len(model.read("a " * 510)) == 512
    with pytest.raises(transformer.InputError, match=r"513 tokens; the limit is 512"):
        model.read("a " * 511)


def test_a_server_may_take_less(host, monkeypatch):
    monkeypatch.setattr(host, "limits", Limits(tokens=100))
    assert host.request("bert-base-uncased", "a " * 98)
    with pytest.raises(transformer.InputError, match=r"101 tokens; this server takes at most 100"):
        host.request("bert-base-uncased", "a " * 99)


def test_a_sliding_window_is_the_limit_of_its_model(tmp_path):
    hub.make_decoder(tmp_path, "Llama", sliding_window=200)
    assert transformer.load(tmp_path).limit == 200
