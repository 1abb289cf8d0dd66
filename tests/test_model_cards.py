"""A model file's card is checked as the file is read."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors.torch import save_file

import transformer
from transformer.families import model_file

FILE = Path(__file__).parent / "fixtures" / "version-1.safetensors"


def with_card(path, card):
    weights, metadata = model_file.read(FILE)
    save_file(weights, path, metadata | {"card": json.dumps(card)})
    return transformer.load(path)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("languages", ["en"]),
        ("glosses", [{}, {"a": 1}]),
        ("examples", [["a", "b", "c"]]),
        ("pairs", "12"),
        ("pairs", 2**53),
        ("minutes", float("nan")),
        ("scores", {"bleu": float("inf")}),
        ("history", [{"loss": None}]),
        ("rare", [-1]),
        ("rare", [10**6]),
        ("unheard_of", 1),
    ],
)
def test_a_malformed_entry_is_named_in_both_languages(tmp_path, key, value):
    with pytest.raises(transformer.InputError) as refusal:
        with_card(tmp_path / "bad", {key: value})
    assert str(refusal.value) == f"bad is damaged: its card is malformed ({key})."
    assert refusal.value.worded("zh") == f"bad 已损坏：模型说明的格式有误（{key}）。"


def test_a_card_that_is_no_table_is_refused(tmp_path):
    with pytest.raises(transformer.InputError, match="its card is malformed"):
        with_card(tmp_path / "bad", [])


def test_a_card_keeps_its_values_as_they_were_written(tmp_path):
    card = with_card(tmp_path / "good", {"history": [{"step": 300}], "minutes": 2}).card
    assert (
        json.dumps([card.history, card.minutes, card.languages]) == '[[{"step": 300}], 2, ["", ""]]'
    )


def test_a_pages_state_needs_no_pydantic():
    code = "import sys, transformer.page.state; assert 'pydantic' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
