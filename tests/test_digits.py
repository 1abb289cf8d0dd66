"""What `reverse` and `sort` models make of typed digits, and what a continued model records."""

from pathlib import Path

import pytest

import transformer
from transformer.families import model_file
from transformer.page.frame.task_notes import about_digits
from transformer.training.settings import TOY
from transformer.training.trainer import Trainer
from transformer.training.training_data import TrainingData

RELEASED = Path(__file__).parent / "fixtures" / "first-release" / "reverse.safetensors"


def untrained(task, base=None):
    settings = TOY.changed(["longest=6", "d_model=8"])
    return Trainer(TrainingData.of_task(task, settings), settings, base=base).model


def said(model, text, lang="en"):
    return " ".join(note["text"] for note in about_digits(model.card, text, lang))


@pytest.mark.parametrize("task", ["reverse", "sort"])
def test_digits_are_read_alike_with_and_without_spaces(task, tmp_path):
    model_file.save(untrained(task), file := tmp_path / "digits.safetensors")
    model = transformer.load(file)
    spaced = model.run("1 2 3 4 5", target="5 4 3 2 1")
    for text in ("12345", "12 345", "１２３４５"):
        assert model.run(text, target="54321")["logits"].equal(spaced["logits"])
        assert said(model, text) == ""
    assert "3 to 6 digits at a time, and this input has 7" in said(model, "1234567")
    assert "3 到 6 个" in said(model, "1 2", "zh")
    with pytest.raises(transformer.InputError):
        model.run(12345)


def test_other_models_keep_their_numbers_whole():
    model = untrained("dates")
    assert model.read("2021") != model.read("2 0 2 1") and said(model, "1") == ""


def test_a_released_model_keeps_its_rules_and_asks_for_spaces():
    model = transformer.load(RELEASED)
    assert model.read("123") != model.read("1 2 3")
    [note] = about_digits(model.card, "1234", "en")
    assert "space" in note["text"] and note["changes"] == {"text": "1 2 3 4"}
    assert said(model, "1 2 3 4") == "" and "3 to 5 digits" in said(model, "1 2 3 4 5 6")


def test_a_continued_model_counts_all_that_came_before_and_keeps_the_credit():
    first = untrained("sort")
    first.card.credit = "Somebody"
    assert (first.card.pairs, first.card.earlier_pairs) == (5000, 0)
    card = untrained("sort", untrained("sort", first)).card
    assert (card.pairs, card.earlier_pairs, card.credit) == (5000, 10_000, "Somebody")
