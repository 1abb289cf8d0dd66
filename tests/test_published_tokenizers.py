"""A published model's tokenizer options and unusual files, against `transformers`."""

import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from torch.testing import assert_close

import transformer
from tests.hub import BERT, GPT2, QWEN2, QWEN3, T5
from transformer.families.folder import describe
from transformer.families.tokenizer_files import read_tokenizer

TEXTS = ["She borrowed THE café 北京 [MASK].", "the Zork zork<e>[X] 鱻b é<|endoftext|> [unused]"]
TEXTS += ["She'S .the cat,\n\n  2021  7 e\u0301 ", " a <e> b</s>"]
FLAGS = {"lstrip": False, "rstrip": False, "single_word": False}


def listed(size):
    tokens = [
        {"content": "zork", "normalized": True, "special": False},
        {"content": "<e>", "normalized": False, "special": True},
    ]
    return {str(size + n): token | FLAGS for n, token in enumerate(tokens)}


CASES = {
    "cased": lambda _: {"tokenizer_config": {"do_lower_case": False}},
    "whole Chinese": lambda _: {"tokenizer_config": {"tokenize_chinese_chars": False}},
    "accents": lambda _: {"tokenizer_config": {"strip_accents": False}},
    "prefix": lambda _: {"tokenizer_config": {"add_prefix_space": True}},
    "start": lambda _: {"tokenizer_config": {"add_bos_token": True}},
    "end": lambda _: {"tokenizer_config": {"add_eos_token": True}},
    "split": lambda _: {"tokenizer_config": {"split_special_tokens": True}},
    "flags": lambda _: {"special_tokens_map": {"pad_token": {"content": "<e>", "lstrip": True}}},
    "no options": lambda _: {},
    "added": lambda size: {"added_tokens": {"鱻b": size + 1, "zork": size}},
    "listed": lambda size: {"tokenizer_config": {"added_tokens_decoder": listed(size)}},
    "special": lambda size: {
        "added_tokens": {"[X]": size},
        "special_tokens_map": {"additional_special_tokens": ["[X]"]},
    },
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("name", "whole"),
    [(BERT, True), (BERT, False), (GPT2, False), (QWEN2, True), (QWEN3, False), (T5, True)],
)
def test_text_is_split_as_transformers_splits_it(published, tmp_path, name, whole, case):
    from transformers import AutoTokenizer

    folder = shutil.copytree(published / name, tmp_path / "m")
    (folder / "tokenizer_config.json").unlink(missing_ok=True)
    if not whole and (file := folder / "tokenizer.json").exists():
        Tokenizer.from_file(str(file)).model.save(str(folder))
        file.unlink()
    size = json.loads((folder / "config.json").read_text())["vocab_size"]
    for stem, content in CASES[case](size).items():
        (folder / f"{stem}.json").write_text(json.dumps(content))
    (ours, _), theirs = read_tokenizer(folder), AutoTokenizer.from_pretrained(folder)
    for text in TEXTS:
        assert ours.encode(text).ids == theirs(text).input_ids


@pytest.mark.parametrize("model_type", ["qwen2", "qwen3", "gpt2", "llama"])
@pytest.mark.parametrize(
    "declared", [None, "Qwen2Tokenizer", "GPT2TokenizerFast", "LlamaTokenizer"]
)
def test_the_tokenizers_class_decides_where_words_are_cut(tmp_path, model_type, declared):
    from transformers import AutoTokenizer

    pieces, text = ByteLevelBPETokenizer(), "In 2021 (cafe\u0301) it'S"
    pieces.train_from_iterator([text], 300, 1, False, ["<|endoftext|>"])
    pieces.save(str(tmp_path / "tokenizer.json"))
    (tmp_path / "config.json").write_text(json.dumps({"model_type": model_type}))
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": declared}))
    expected = AutoTokenizer.from_pretrained(tmp_path)(text).input_ids
    assert read_tokenizer(tmp_path)[0].encode(text).ids == expected
    if declared == "Qwen2Tokenizer":
        pieces.save_model(str(tmp_path))
        (tmp_path / "tokenizer.json").unlink()
        assert read_tokenizer(tmp_path)[0].encode(text).ids == expected != pieces.encode(text).ids


def test_an_added_token_with_no_embedding_is_refused_only_when_it_is_typed(published, tmp_path):
    folder = shutil.copytree(published / GPT2, tmp_path / "m")
    (folder / "tokenizer_config.json").write_text(json.dumps({"pad_token": "[PAD]"}))
    model = transformer.load(folder)
    assert model.run("She went").output == transformer.load(published / GPT2).run("She went").output
    with pytest.raises(transformer.InputError, match=r"token \[PAD\], but .* no embedding"):
        model.run("She [PAD]")


def keep_only(folder, renames):
    weights = load_file(folder / "model.safetensors")
    renamed = {renames.get(name, name): tensor.clone() for name, tensor in weights.items()}
    assert renames.keys() <= weights.keys()
    del weights
    (folder / "model.safetensors").unlink()
    save_file(renamed, folder / "model.safetensors")


def test_a_chinese_gpt2_has_berts_vocabulary_and_only_an_lm_head(tmp_path):
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"我你喜欢猫狗。", "ok", "##ay"]
    config = transformers.GPT2Config(vocab_size=len(words), n_embd=16, n_layer=2, n_head=2)
    torch.manual_seed(0)
    theirs = transformers.GPT2LMHeadModel(config).eval()
    theirs.save_pretrained(tmp_path)
    keep_only(tmp_path, {"transformer.wte.weight": "lm_head.weight"})
    (tmp_path / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    ours = transformer.load(tmp_path)
    trace = ours.run("我喜欢", target="猫。")
    assert trace.target == ["[CLS]", *"我喜欢猫。"] and trace.output == "猫。"
    expected = theirs(torch.tensor([[*map(words.index, trace.target)]])).logits[0]
    assert_close(trace["logits"], expected, atol=1e-4, rtol=0)
    assert words.index("[SEP]") in ours.ends
    assert [ours.spell(ids) for ids in ([11, 3], [12, 13], [13])] == ["。", " okay", "ay"]
    its = describe(tmp_path)
    assert (its.family, its.has_head, its.reads_chinese, its.chats) == ("gpt2", True, True, False)


def test_berts_tied_weights_may_be_saved_under_their_other_names(published, tmp_path):
    folder = shutil.copytree(published / BERT, tmp_path / "m")
    renames = {
        "bert.embeddings.word_embeddings.weight": "cls.predictions.decoder.weight",
        "cls.predictions.bias": "cls.predictions.decoder.bias",
    }
    keep_only(folder, renames)
    one, other = (transformer.load(f).run("the cat")["logits"] for f in (folder, published / BERT))
    assert_close(one, other)
