"""The toy tasks, and the shipped `dates`."""

import re
from datetime import datetime

import pytest

import transformer
from transformer import lessons
from transformer.cli import main
from transformer.text import tasks


@pytest.mark.parametrize("task", tasks.TASKS)
def test_training_never_sees_a_held_out_input(task):
    side = task == "dates"  # nor the same day in another spelling
    seen = {pair[side] for pair in tasks.training(task)}
    assert not seen & {pair[side] for pair in tasks.held_out(task, count=2000)}


def test_the_answers_are_right():
    for task, solve in (("reverse", reversed), ("sort", sorted)):
        pairs = tasks.training(task)
        assert all(list(solve(source.split())) == target.split() for source, target in pairs)
        assert {len(source.split()) for source, _ in pairs} == set(range(3, 13))
    for source, target in tasks.training("dates")[:500]:
        day = datetime.strptime(target, "%Y-%m-%d")
        spellings = [f"{day:%B} {day.day}, {day.year}", f"{day:%b} {day.day}, {day.year}"]
        spellings += [f"{day.day} {day:%B} {day.year}", f"{day.year}年{day.month}月{day.day}日"]
        assert re.sub(r"(?<=\d)(st|nd|rd|th)", "", source) in spellings


def test_the_shipped_dates_model_gets_its_examples_right_but_for_the_failure():
    model = transformer.load("dates")
    for name, example in lessons.read("examples")["dates"]["sentences"].items():
        assert (model.run(example["text"]).output == example["means"]) == (name != "failure")


def test_the_defaults_learn_to_reverse_along_the_anti_diagonal(tmp_path, capsys):
    out = str(tmp_path / "reverse.safetensors")
    assert main(["train", "reverse", "--out", out]) == 0
    assert main(["evaluate", "--model", out, "reverse"]) == 0
    assert float(re.search(r"exact match ([\d.]+)", capsys.readouterr().out)[1]) >= 95
    trace = transformer.load(out).run("3 1 4 5 9 2 6")
    assert trace.output == "6 2 9 5 4 1 3"
    assert trace["decoder.0.cross.weights"].mean(0).argmax(1)[:7].tolist() == [6, 5, 4, 3, 2, 1, 0]
