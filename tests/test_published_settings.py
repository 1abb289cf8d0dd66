"""A published model's settings are followed as `transformers` follows them, or refused by name."""

import json
import shutil

import pytest
from safetensors.torch import load_file, save_file
from torch.testing import assert_close

import transformer
from tests import hub
from tests.hub import BERT, GPT2, INSTRUCT, LLAMA, QWEN2, QWEN3, T5
from tests.test_families import (
    LLAMA_3,
    assert_decoder_matches,
    assert_t5_matches,
    change,
    reference,
)
from transformer.model.parts.sampling import Sampler
from transformer.runs.batching.batch import Batch
from transformer.runs.batching.batcher import Batcher
from transformer.runs.request import Decoding, Request

TEXT = "She went to the"


@pytest.fixture
def copy_of(published, tmp_path):
    return lambda name: shutil.copytree(published / name, tmp_path / "m")


def written_in_a_batch(model, decoding):
    batch = Batch(model, [Request("m", tuple(model.read(TEXT)), decoding=decoding)])
    while batch.rows:
        batch.advance(steps=1, seconds=0)
    [decoded] = batch.take_finished().values()
    return [token.id for token in decoded.tokens]


@pytest.mark.parametrize("file", ["generation_config.json", "config.json"])
@pytest.mark.parametrize("name", [GPT2, LLAMA, QWEN2, QWEN3, T5])
def test_every_end_stops_every_way_of_writing(copy_of, name, file):
    endless = transformer.load(folder := copy_of(name))
    source = endless.read(TEXT)
    unstopped = [token.id for token in endless.write(source)]
    stop = unstopped[2]
    if file == "config.json":
        (folder / "generation_config.json").unlink()
    change(folder / file, eos_token_id=[4, stop, 5])
    ours = transformer.load(folder)
    theirs, tokenizer = reference(folder, f"AutoModelFor{'Seq2Seq' if name == T5 else 'Causal'}LM")
    given = tokenizer(TEXT, return_tensors="pt")
    whole = theirs.generate(**given, max_new_tokens=12, do_sample=False)[0].tolist()
    expected = whole[1 if name == T5 else len(source) :]
    assert expected[-1] == stop and len(expected) < len(unstopped)
    assert [token.id for token in ours.read(TEXT)] == given.input_ids[0].tolist()
    assert [token.id for token in ours.write(source)] == expected == ours.decode([source])[0]
    for decoding in (Decoding(), Decoding(beam=1), Decoding(Sampler(1, top_k=1))):
        assert written_in_a_batch(ours, decoding) == expected
    assert written_in_a_batch(ours, Decoding(forced=((1, 5),))) == [5]
    [found] = Batcher(lambda _: ours).results(
        [Request("m", tuple(source), decoding=Decoding(beam=4))]
    )
    kept = [one for step in found.beam for one in step]
    assert all(one.finished == (one.ids[-1] in (4, stop, 5)) for one in kept)
    assert not ours.run(TEXT).hit_limit


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        *((name, "is_causal", False) for name in (GPT2, LLAMA, QWEN2, QWEN3, T5)),
        (BERT, "is_causal", True),
        (LLAMA, "is_causal", None),
        (LLAMA, "sliding_window", 4),
        (GPT2, "attention_chunk_size", 4),
        (QWEN3, "layer_types", ["full_attention", "sliding_attention", "full_attention"]),
        (LLAMA, "rope_parameters", {"full_attention": {"rope_theta": 5}}),
        (LLAMA, "per_layer_config", {"1": {"rms_norm_eps": 1}}),
        (LLAMA, "transformers_weights", "other.safetensors"),
        (T5, "dense_act_fn", "silu"),
        (T5, "is_gated_act", True),
    ],
)
def test_an_option_that_our_layers_lack_is_refused_by_name(copy_of, name, option, value):
    change((folder := copy_of(name)) / "config.json", **{option: value})
    with pytest.raises(transformer.InputError, match=f"not supported: it has {option}") as refusal:
        transformer.load(folder)
    assert option in refusal.value.worded("zh")


@pytest.mark.parametrize(
    ("name", "file", "option", "value"),
    [
        (T5, "generation_config", "forced_bos_token_id", 0),
        (GPT2, "generation_config", "bad_words_ids", [[7]]),
        (QWEN2, "generation_config", "suppress_tokens", [7]),
        (BERT, "tokenizer_config", "word_tokenizer_type", "mecab"),
        (GPT2, "tokenizer_config", "tokenizer_class", "BlenderbotTokenizer"),
    ],
)
def test_so_is_a_rule_for_writing_or_splitting_text(copy_of, name, file, option, value):
    ((folder := copy_of(name)) / f"{file}.json").write_text(json.dumps({option: value}))
    with pytest.raises(transformer.InputError, match=f"not supported: it has {option}"):
        transformer.load(folder)


def test_advice_on_decoding_is_named_and_greedy_stays_greedy(copy_of, caplog):
    greedy = transformer.load(folder := copy_of(QWEN2)).run(TEXT).output
    assert not caplog.text
    change(folder / "generation_config.json", repetition_penalty=1.1, num_beams=1)
    assert transformer.load(folder).run(TEXT).output == greedy
    assert "repetition_penalty 1.1" in caplog.text and "num_beams" not in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        {"dense_act_fn": "gelu"},
        {"dense_act_fn": "gelu_new"},
        {"feed_forward_proj": "gated-gelu", "is_gated_act": False},
        {"num_hidden_layers": 2, "num_layers": 9},
    ],
)
def test_t5s_options_are_followed(copy_of, options):
    change((folder := copy_of(T5)) / "config.json", **options)
    assert_t5_matches(folder)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (LLAMA, {"rope_parameters": LLAMA_3, "original_max_position_embeddings": 8}),
        (LLAMA, {"sliding_window": 4096, "is_causal": True, "type": "linear", "factor": 4}),
        (QWEN3, {"mlp_bias": True, "sliding_window": 2}),
    ],
)
def test_a_decoders_options_are_followed(copy_of, name, options):
    change((folder := copy_of(name)) / "config.json", **options)
    assert_decoder_matches(folder)


def test_gpt2s_options_have_other_names_too(copy_of):
    change((folder := copy_of(GPT2)) / "config.json", num_attention_heads=2)
    theirs, tokenizer = reference(folder)
    expected = theirs(**tokenizer(TEXT, return_tensors="pt")).logits[0]
    assert_close(transformer.load(folder).run(TEXT)["logits"], expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("has_shards", [True, False])
def test_the_whole_file_wins_over_an_old_index(published, tmp_path, has_shards):
    hub.make_decoder(tmp_path, "Llama", shard="20KB")
    weights = load_file(published / INSTRUCT / "model.safetensors")
    newer = {name: 0.9 * tensor for name, tensor in weights.items()}
    save_file(newer, tmp_path / "model.safetensors", {"format": "pt"})
    for shard in () if has_shards else tmp_path.glob("*-of-*"):
        shard.unlink()
    assert_decoder_matches(tmp_path)


def test_a_bert_whose_output_matrix_is_its_own_is_refused(published, copy_of):
    weights = load_file(published / BERT / "model.safetensors")
    table = weights["bert.embeddings.word_embeddings.weight"]
    weights["cls.predictions.decoder.weight"] = table.flip(0)
    save_file(weights, (folder := copy_of(BERT)) / "model.safetensors")
    with pytest.raises(transformer.InputError, match=r"different copies of .*word_embeddings"):
        transformer.load(folder)


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "tokenizer_config.json"])
def test_a_file_that_is_cut_short_is_damage(copy_of, file):
    cut = copy_of(LLAMA) / file
    cut.write_bytes(cut.read_bytes()[:30])
    with pytest.raises(transformer.InputError, match=rf"damaged or incomplete \({file}"):
        transformer.load(cut.parent)


def test_a_tokenizer_of_an_unknown_kind_is_not(copy_of):
    change((folder := copy_of(LLAMA)) / "tokenizer.json", normalizer={"type": "Future"})
    with pytest.raises(transformer.InputError, match="cannot be opened here"):
        transformer.load(folder)


@pytest.mark.parametrize("has_config", [False, True])
def test_an_adapter_names_its_base(published, tmp_path, has_config):
    (tmp_path / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": LLAMA}))
    if has_config:
        shutil.copy(published / LLAMA / "config.json", tmp_path)
    for name in (tmp_path, str(tmp_path)):
        with pytest.raises(transformer.InputError, match=f"adapter.*{LLAMA}") as refusal:
            transformer.load(name)
        assert LLAMA in refusal.value.worded("zh")
