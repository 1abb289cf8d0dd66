"""The calculator against real caches, counted operations, and published figures."""

from dataclasses import replace

import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from transformer.chapters.cache.calculator import PRESETS, calculator
from transformer.chapters.cache.growth import decoder_of, growth
from transformer.model.attention import attention
from transformer.model.config import Config
from transformer.model.parts.cache_cost import Decoder
from transformer.model.parts.continuations import Continuations
from transformer.model.parts.single_stack import DecoderOnly
from transformer.model.probe import UNWATCHED
from transformer.runs.sites import Site


def preset(name):
    return Decoder(**PRESETS[name]["sizes"])


def held(drafts, steps):
    with torch.no_grad():
        for token in range(steps):
            drafts.probabilities()
            drafts.extend([0], [5 + token])
    return [tensor for pair in drafts.cache.values() for tensor in pair]


@pytest.mark.parametrize("kv_heads", [4, 2, 1])
def test_the_bytes_are_those_of_a_real_cache(kv_heads):
    config = Config(20, 32, 4, 16, 0, 3, positions="rotary", kv_heads=kv_heads, head_width=6)
    drafts = Continuations(DecoderOnly(config).eval(), [[4, 5, 6, 7, 8]], UNWATCHED, True)
    tensors = held(drafts, steps=3)
    assert sum(t.nbytes for t in tensors) == decoder_of(config).cache_bytes(5 + 2, bits=32)


def test_the_drawn_rows_are_those_that_decoding_keeps(en_de):
    trace = en_de.run("I like tea.")
    data, drafts = growth(en_de, trace, Site("decoder", 0, 2)).data, en_de.drafts([trace.given])
    with torch.no_grad():
        for token in trace.written[:3]:
            drafts.probabilities()
            drafts.extend([0], [token.id])
    layer = en_de.network.decoder[0]
    for side, wrapped in (("target", layer.self_attention), ("source", layer.cross_attention)):
        for name, kept in zip("kv", drafts.cache[wrapped.sublayer], strict=True):
            drawn = data[side][name][: kept.size(2)]
            torch.testing.assert_close(drawn, kept[0, 2], atol=1e-4, rtol=0)
    size = sum(tensor.nbytes for pair in drafts.cache.values() for tensor in pair)
    assert size == (len(trace.source) + 3) * data["row_bytes"]


def test_a_steps_flops_are_those_that_torch_counts():
    q, k = torch.ones(1, 4, 1, 8), torch.ones(1, 4, 50, 8)
    with FlopCounterMode(display=False) as counter:
        attention(q, k, k, torch.ones(1, 50, dtype=torch.bool), UNWATCHED)
    for kv_heads in (4, 1):
        assert Decoder(3, 4, kv_heads, 8).step_flops(50) == 3 * counter.get_total_flops()


@pytest.mark.parametrize("window", [0, 7, 100])
def test_prefill_is_the_sum_of_its_steps(window):
    decoder = Decoder(3, 4, 2, 8, window=window)
    assert decoder.prefill_flops(20) == sum(map(decoder.step_flops, range(1, 21)))


def test_published_figures():
    assert preset("opt-13b").cache_bytes(1) == 800 * 1024  # Kwon et al., 2023, section 3
    assert preset("gpt2-xl").cache_bytes(1) == 300 * 1024
    assert preset("llama-3-8b").cache_bytes(1) == 128 * 1024
    assert preset("llama-3-70b").cache_bytes(128 * 1024) == 40 * 2**30
    assert round(preset("deepseek-v3").cache_bytes(1) / 1024) == 69
    mistral = preset("mistral-7b")  # its paper: 8 times less at 32k tokens
    assert replace(mistral, window=0).cache_bytes(32_768) == 8 * mistral.cache_bytes(32_768)


def test_presets_agree_with_the_configs_that_transformers_has_of_them():
    import transformers

    def sizes(config, **others):
        heads = config.num_attention_heads
        usual = Decoder(config.num_hidden_layers, heads, heads, config.hidden_size // heads)
        return replace(usual, **others)

    mistral, deepseek = transformers.MistralConfig(), transformers.DeepseekV3Config()
    assert preset("llama-2-7b") == sizes(transformers.LlamaConfig())
    assert preset("falcon-7b") == sizes(falcon := transformers.FalconConfig(), kv_heads=1)
    assert falcon.multi_query
    shared = {"kv_heads": mistral.num_key_value_heads, "window": mistral.sliding_window}
    assert preset("mistral-7b") == sizes(mistral, **shared)
    latent = {"d_k": deepseek.v_head_dim, "latent": deepseek.kv_lora_rank}
    assert preset("deepseek-v3") == sizes(deepseek, **latent)


def test_the_calculator_marks_each_presets_own_design_and_takes_other_sizes(en_de):
    def calculate(name, load=(8192, 1, 16), **changes):
        return calculator(en_de, "I like tea.", name, changes, load).data

    names = ("open", "llama-3-8b", "falcon-7b", "deepseek-v3", "mistral-7b")
    own = [calculate(name)["chosen"]["design"] for name in names]
    assert own == ["multi_head", "grouped", "multi_query", "latent", "window"]
    multi_head, grouped = calculate("llama-3-8b")["costs"][:2]
    assert (multi_head["cache"], multi_head["step"]) == (4 * grouped["cache"], grouped["step"])
    wider = calculate("gpt-3", (1000, 3, 8), heads=10, layers=2)
    assert (wider["chosen"]["cache"], wider["weights"]) == (2 * 2 * 10 * 128 * 1000 * 3, None)
    assert calculate("llama-3-8b", kv_heads=5)["chosen"] is None
