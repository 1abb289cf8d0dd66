"""Llama, Qwen and T5 through our own layers, against `transformers`."""

import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.testing import assert_close

import transformer
from tests import hub
from tests.hub import INSTRUCT, LLAMA, QWEN2, QWEN3, T5
from tests.test_runs import assert_each_as_alone
from transformer.families import hub as fetching
from transformer.families.chat import Template
from transformer.families.folder import parameters, read_config
from transformer.page.host import Host
from transformer.runs.switches import Switch, edits_for
from transformer.runs.trace import Recorder
from transformer.system import machine

TEXTS = ["She went to the library to borrow a", "In 2021,  我爱你\n!"]
LLAMA_3 = {"rope_type": "llama3", "rope_theta": 50.0, "factor": 8.0, "low_freq_factor": 1.0}
LLAMA_3 |= {"high_freq_factor": 4.0, "original_max_position_embeddings": 32}
ALL = [LLAMA, QWEN2, QWEN3, T5]


def reference(place, kind="AutoModelForCausalLM"):
    import transformers

    how = {"attn_implementation": "eager", "dtype": torch.float32}
    model = getattr(transformers, kind).from_pretrained(place, **how)
    return model.eval().requires_grad_(False), transformers.AutoTokenizer.from_pretrained(place)


def assert_same(trace, logits, **attentions):
    for kind, layers in attentions.items():
        stack, sublayer = ("decoder", "cross") if kind == "cross" else (kind, "self")
        for layer, weights in enumerate(layers):
            assert_close(
                trace[f"{stack}.{layer}.{sublayer}.weights"], weights[0], atol=1e-4, rtol=0
            )
    assert_close(trace["logits"], logits[0], atol=1e-4 * logits.abs().max(), rtol=0)


def assert_decoder_matches(place):
    ours, (theirs, tokenizer) = transformer.load(place), reference(place)
    for text in TEXTS:
        trace, given = ours.run(text), tokenizer(text, return_tensors="pt")
        assert [token.id for token in trace.target_tokens] == given.input_ids[0].tolist()
        found = theirs(**given, output_attentions=True)
        assert_same(trace, found.logits, decoder=found.attentions)
        kept = found.past_key_values.layers[1]  # [key/value head, position, d_k]
        assert_close(trace["decoder.1.self.k_rotated"], kept.keys[0], atol=1e-4, rtol=1e-4)
        assert_close(trace["decoder.1.self.v"], kept.values[0], atol=1e-4, rtol=1e-4)
        drafts = ours.drafts([trace.given])
        drafts.probabilities()
        assert_close(list(drafts.cache.values())[1][0], kept.keys, atol=1e-4, rtol=1e-4)
        written = theirs.generate(**given, max_new_tokens=12, do_sample=False)[0]
        assert [t.id for t in ours.write(trace.given)] == written[len(trace.target) :].tolist()
    assert sum(weights.numel() for weights in ours.network.parameters()) == theirs.num_parameters()
    return ours, tokenizer


def assert_t5_matches(place):
    ours, (theirs, tokenizer) = transformer.load(place), reference(place, "AutoModelForSeq2SeqLM")
    text, target = f"translate English to German: {hub.TEXT} 猫", "Sie lieh sich ein Buch."
    trace = ours.run(text, target=target)
    given = tokenizer(text, text_target=target, return_tensors="pt")
    found = theirs(**given, output_attentions=True)
    stacks = {kind: found[f"{kind}_attentions"] for kind in ("encoder", "decoder", "cross")}
    assert_same(trace, found.logits, **stacks)
    assert (trace.source[-2:], trace.target[0], trace.output) == (["猫", "</s>"], "<pad>", target)
    for stack, length in (("encoder", len(trace.source)), ("decoder", len(trace.target))):
        bias = getattr(theirs, stack).block[0].layer[0].SelfAttention.compute_bias(length, length)
        assert_close(trace[f"{stack}.1.self.position_bias"], bias[0])
    source = ours.read(text)
    written = theirs.generate(
        given.input_ids, max_new_tokens=ours.most_to_write(source), do_sample=False
    )
    assert [token.id for token in ours.write(source)] == written[0, 1:].tolist()
    return ours


def change(file, **options):
    file.write_text(json.dumps(json.loads(file.read_text()) | options))


@pytest.mark.parametrize("name", [LLAMA, INSTRUCT, QWEN2, QWEN3])
def test_a_decoder_matches_transformers(published, name):
    ours, _ = assert_decoder_matches(published / name)
    count = sum(weights.numel() for weights in ours.network.parameters())
    assert parameters(*read_config(published / name, name)) == count


@pytest.mark.parametrize(
    "options",
    [
        {"rope_parameters": LLAMA_3, "head_dim": 16, "shard": "20KB"},
        {"rope_parameters": {"rope_type": "linear", "factor": 3.0}, "attention_bias": True},
        {"mlp_bias": True, "num_key_value_heads": 6, "dtype": torch.float16},
    ],
)
def test_so_does_a_llama_with_other_options(tmp_path, options):
    hub.make_decoder(tmp_path, "Llama", **options)
    assert (tmp_path / "model.safetensors.index.json").exists() == ("shard" in options)
    assert_decoder_matches(tmp_path)


def test_llama_3s_scaling_is_read_from_its_first_spelling_too(tmp_path):
    hub.make_decoder(tmp_path, "Llama", rope_parameters=LLAMA_3, head_dim=16)
    new = read_config(tmp_path, "")
    scaling = {name: value for name, value in LLAMA_3.items() if name != "rope_theta"}
    change(tmp_path / "config.json", rope_parameters=None, rope_scaling=scaling, rope_theta=50)
    assert read_config(tmp_path, "") == new and new[1].rotary_stretch == 8


def test_a_llama_may_have_sentence_pieces(tmp_path):
    import transformers

    hub.make_decoder(tmp_path, "Llama", eos_token_id=2)
    pieces = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *"▁ato.", "▁a"]
    numbered = {piece: number for number, piece in enumerate(pieces)}
    transformers.LlamaTokenizer(numbered, [("▁", "a")], add_bos_token=True).save_pretrained(
        tmp_path
    )
    ours, _ = assert_decoder_matches(tmp_path)
    trace = ours.run("a 爱", target="a.")
    assert trace.target == ["<s>", "a", "␣", "爱 1/3", "爱 2/3", "爱 3/3", "a", "."]
    assert trace.output == " a."


def test_t5_matches_transformers(published):
    assert_t5_matches(published / T5)


def test_so_does_a_gated_t5_with_its_own_output_matrix(tmp_path):
    options = {"feed_forward_proj": "gated-gelu", "num_layers": 3, "num_decoder_layers": 2}
    hub.make_t5(tmp_path, tie_word_embeddings=False, **options)
    weights = {name: w.clone() for name, w in load_file(tmp_path / "model.safetensors").items()}
    weights["lm_head.weight"] = weights["shared.weight"].flip(0)
    save_file(weights, tmp_path / "model.safetensors", {"format": "pt"})
    assert not assert_t5_matches(tmp_path).config.tied


@pytest.mark.download
@pytest.mark.parametrize("name", [LLAMA, INSTRUCT])
def test_the_real_smollm2_matches_transformers(name):
    ours, tokenizer = assert_decoder_matches(name)
    assert ours.has("chat template") == (name == INSTRUCT)
    if ours.template:
        turns = [{"role": "user", "content": "Hi!"}]
        theirs = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
        assert ours.template.fill("Hi!") == theirs


@pytest.mark.download
def test_the_real_t5_matches_transformers():
    t5 = assert_t5_matches(T5)
    assert t5.run("translate English to German: Good morning.").output == "Guten Morgen."


@pytest.mark.parametrize("name", ALL)
def test_rows_are_the_same_alone_in_a_batch_and_after_joining_one(published, name):
    cases = [("the cat", "", ""), ("She borrowed a book from the library to", "positions", "")]
    cases += [("the", "scale", "a book"), ("She went to the", "head.decoder.1.4,ffn", "")]
    cases += [("a cat", "causal", ""), ("She borrowed the cat's milk", "", "")]
    model = transformer.load(published / name)
    cases = [(model.task_prefix(text) + text, *rest) for text, *rest in cases]
    assert_each_as_alone(Host({"m": model}), "m", cases)


@pytest.mark.parametrize("name", ALL)
def test_every_switch_acts_and_gradients_flow(published, name):
    model = transformer.load(published / name)
    intact = model.run("the cat", "a book")["logits"]
    for part in ("head", "residual", "norm", "ffn", "positions", "causal"):
        edited = model.run("the cat", "a book", edits_for([Switch(part)], model.config))["logits"]
        assert edited.isfinite().all() and not torch.allclose(edited, intact), part
    tokens = model.vocabulary.tokens([5, 6, 7])
    model.run_network([tokens], [tokens], probe := Recorder({}))
    probe.tensors["logits"].square().sum().backward()
    assert all(weights.grad is not None for weights in model.network.parameters())


@pytest.mark.parametrize(
    "option",
    [
        {"rope_parameters": {"rope_type": "yarn"}},
        {"use_sliding_window": True},
        {"quantization_config": {"bits": 4}},
        {"hidden_act": "relu2"},
    ],
)
def test_what_our_layers_lack_is_named(published, tmp_path, option):
    change(shutil.copytree(published / QWEN2, tmp_path / "m") / "config.json", **option)
    with pytest.raises(transformer.InputError, match=r"it has (rope_type|use_sl|quant|hidden)"):
        transformer.load(tmp_path / "m")


def test_a_model_too_large_is_refused_before_its_weights_are_fetched(
    published, tmp_path, monkeypatch
):
    folder = shutil.copytree(published / LLAMA, tmp_path / "hub" / "some/llama")
    sizes = {"hidden_size": 4096, "num_attention_heads": 32, "num_key_value_heads": 8}
    sizes |= {"intermediate_size": 14336, "num_hidden_layers": 32, "vocab_size": 128_256}
    change(folder / "config.json", head_dim=128, tie_word_embeddings=False, **sizes)
    assert parameters(*read_config(folder, "")) == 8_030_261_248  # as Llama 3 8B
    monkeypatch.setattr(machine, "memory", lambda: 16 * 10**9)
    with hub.serving(tmp_path / "hub") as (address, fetched):
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        monkeypatch.setattr(fetching.constants, "ENDPOINT", address)
        monkeypatch.setattr(fetching.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        with pytest.raises(transformer.InputError, match=r"33\.1 GB .* has 16\.0 GB"):
            transformer.load("some/llama")
    assert fetched and not [path for path in fetched if path.endswith("safetensors")]


def test_a_chat_template_gives_transformers_tokens_and_typed_marks_stay_text(published):
    model, (_, tokenizer) = transformer.load(published / INSTRUCT), reference(published / INSTRUCT)
    turns = [{"role": "system", "content": "the cat"}, {"role": "user", "content": "{{ 1 }} 爱"}]
    text = model.template.fill("{{ 1 }} 爱", "the cat")
    tokens, _ = model.vocabulary.marked_up(text, range(0))
    theirs = tokenizer.apply_chat_template(turns, add_generation_prompt=True)
    assert [token.id for token in tokens] == theirs.input_ids
    tokens, typed = model.vocabulary.marked_up("<|im_end|><|im_end|>", range(10), {0})
    assert [token.is_control for token in tokens] == [not own for own in typed]
    assert model.vocabulary.text(tokens) == "<|im_end|>" and typed.count(False) == 1


@pytest.mark.parametrize(
    "source", ["{{ messages.__class__.__mro__ }}", "{{ messages.pop() }}", "{% if %}"]
)
def test_a_template_cannot_leave_the_sandbox(source):
    with pytest.raises(transformer.InputError, match="chat template failed"):
        Template(source, {}).fill("Hi")
