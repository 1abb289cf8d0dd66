import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file

import transformer
from transformer import storage

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.safetensors"


def test_a_version_1_file_still_opens():
    model = transformer.load(VERSION_1)
    assert model.translate(["我们需要咖啡。", "你有茶"]) == ["We need coffee.", "You have tea."]
    assert model.card.history[-1]["step"] == 300
    assert model.card.glosses[0]["咖啡"] == "coffee"


def test_saving_and_loading_loses_nothing(zh_en, tmp_path):
    storage.save(zh_en, tmp_path / "模型.safetensors")
    again = transformer.load(str(tmp_path / "模型.safetensors"))
    assert again.card == zh_en.card
    assert torch.equal(again.run("你好")["logits"], zh_en.run("你好")["logits"])


def test_a_shipped_model_has_the_papers_shape_and_its_credit(name, model):
    config, card = model.config, model.card
    assert (config.encoder_layers, config.decoder_layers, config.heads) == (6, 6, 8)
    assert (storage.ASSETS / f"{name}.safetensors").stat().st_size <= 15e6
    assert "Tatoeba" in card.credit and "CC BY 2.0 FR" in card.credit
    assert card.command.startswith(f"attention-lab train {name}.train.tsv")
    assert card.scores["bleu"] >= 30


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": "2"}, "format version 2"),
        ({"format": "pt"}, "not saved by Attention Lab"),
        ({"config": json.dumps({"d_model": 2**20, "vocab_size": 10**9})}, "claims sizes"),
        ({"config": json.dumps({"d_model": 8, "encoder_layers": 10**9})}, "claims sizes"),
        ({"config": "[]"}, "damaged"),
        ({"tokenizer": "{"}, "damaged"),
    ],
)
def test_a_bad_header_is_refused(tmp_path, change, message):
    weights, metadata = storage.read(VERSION_1)
    save_file(weights, tmp_path / "bad", metadata | change)
    with pytest.raises(transformer.InputError, match=message):
        transformer.load(tmp_path / "bad")


@pytest.mark.parametrize("size", [0, 100, -10])
def test_a_truncated_file_is_refused(tmp_path, size):
    (tmp_path / "cut").write_bytes(VERSION_1.read_bytes()[:size])
    with pytest.raises(transformer.InputError, match="cut short"):
        transformer.load(tmp_path / "cut")


@pytest.mark.parametrize("missing", ["fr-en", "", ".", "x" * 5000])
def test_an_unknown_name_lists_the_shipped_ones(missing):
    with pytest.raises(transformer.InputError, match="en-de, zh-en"):
        transformer.load(missing)
