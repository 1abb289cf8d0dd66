"""The parts of today's models, in our own encoder-decoder and in a decoder alone."""

from copy import copy
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

import transformer
from transformer.model.config import Config
from transformer.model.parts.rms_norm import RMSNorm
from transformer.model.parts.single_stack import NO_TOKEN, DecoderOnly
from transformer.model.parts.variant import build
from transformer.page.words import traits, words_for
from transformer.practice.exercise import exercises
from transformer.practice.fitting import fitted
from transformer.runs.trace import Recorder

SMALL = Config(vocab_size=20, d_model=16, heads=4, d_ff=24, encoder_layers=1, decoder_layers=2)
TODAY = {"norm": "pre", "norm_kind": "rms", "activation": "swiglu", "kv_heads": 2}
TODAY |= {"positions": "rotary", "biases": "none"}


def test_rms_norm_matches_torch():
    x = torch.randn(3, 8)
    assert_close(RMSNorm(8, 1e-5)(x), torch.nn.RMSNorm(8, 1e-5)(x))


def test_grouped_heads_match_torch_in_an_encoder_decoder():
    network, probe = build(replace(SMALL, **TODAY)).eval(), Recorder({})
    network(torch.tensor([[4, 5, 6]]), torch.tensor([[1, 7]]), probe)
    q, k, v, heads = (probe.tensors[f"decoder.1.cross.{name}"] for name in ("q", "k", "v", "heads"))
    assert k.shape == (1, 2, 3, 4)
    assert_close(heads, torch.nn.functional.scaled_dot_product_attention(q, k, v, enable_gqa=True))
    assert not [name for name in network.state_dict() if "bias" in name]


def test_heads_that_cannot_be_shared_out_are_refused_with_both_numbers():
    with pytest.raises(ValueError, match="4 heads cannot share 3"):
        build(replace(SMALL, kv_heads=3))


@pytest.mark.parametrize(
    "choices", [{}, TODAY, {"positions": "learned"}, {"positions": "none", "qk_norm": True}]
)
def test_a_decoder_alone_ignores_padding_and_needs_no_cache(choices):
    network, cache = DecoderOnly(replace(SMALL, encoder_layers=0, **choices)).eval(), {}
    with torch.inference_mode():
        network(torch.tensor([[NO_TOKEN, 4, 5]]), cache=cache)
        cached = network(torch.tensor([[NO_TOKEN, 4, 5, 6]]), cache=cache)
    alone = network(torch.tensor([[4, 5, 6]]))
    assert_close(cached[0, -1], alone[0, -1])
    alone.square().sum().backward()  # nothing that inference left behind is in the way
    assert network.embedding.weight.grad.isfinite().all()


@pytest.mark.parametrize("own_part", [False, True])
@torch.inference_mode()
def test_keys_are_cached_as_turned_for_their_own_positions_whatever_the_padding(own_part):
    model = transformer.load("shakespeare")
    trace = model.run("To be or")
    if own_part:
        model = fitted(exercises()["rotary"], exercises()["rotary"].compiled())
    ids, cache = [NO_TOKEN, NO_TOKEN, *(token.id for token in trace.given)], {}
    for end in range(4, len(ids) + 1):
        model.network(torch.tensor([ids[:end]]), cache=cache)
    keys, _ = cache[model.network.decoder[1].self_attention.sublayer]
    assert_close(keys[0, :, 2:], trace["decoder.1.self.k_rotated"], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("place", ["pre", "post"])
@pytest.mark.parametrize(
    ("kind", "right", "wrong"), [("rms", "RMS", "Layer"), ("layer", "Layer", "RMS")]
)
def test_the_pages_call_a_models_norm_by_its_own_name(lang, place, kind, right, wrong):
    model = copy(transformer.load("shakespeare"))
    model.network = DecoderOnly(replace(model.config, norm=place, norm_kind=kind))
    for page, view in (("block", "numbers"), ("block", "norm"), ("model", "follow")):
        words = words_for(lang, page, view, traits(model))
        own = [text for key, text in words["draws"].items() if not key.startswith("map_")]
        shown = str([words["lead"], words.get("formula"), own])
        assert f"{right}Norm" in shown and f"{wrong}Norm" not in shown, (page, view)
