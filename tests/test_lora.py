"""Fine-tuning by adapters."""

import pytest
import torch
from torch.testing import assert_close

import transformer
from tests.test_language_models import TINY, finished, trainer_of
from transformer.cli import main
from transformer.families import model_file
from transformer.model.parts import lora
from transformer.text.forecasts import forecasts
from transformer.training.settings import TextSettings
from transformer.training.side_by_side import SideBySide
from transformer.training.text_data import TextData
from transformer.training.trainer import Trainer

BACKWARDS = TextData.of_text(forecasts(40)[::-1])
TUNING = TextSettings().changed([*TINY, "lora=2"])


def tune(out, base, source, rank=2):
    sets = ("--set", f"lora={rank}", "--set", "steps=3", "--set", "warmup=0")
    return main(["train", source, "--from", str(base), "--out", str(out), *sets])


@pytest.fixture(scope="module", params=["translator", "language model", "mixture"])
def tuned(request, tmp_path_factory):
    """The file before and the file after, and a text to run them on."""
    folder = tmp_path_factory.mktemp("lora")
    if request.param == "translator":
        base, source, pair = "dates", "dates", ("March 5, 2021", "2021-03-05")
    else:
        base, source, pair = folder / "base", "forecasts", ("Monday", " will be")
        experts = 4 * (request.param == "mixture")
        model_file.save(finished(trainer_of(f"experts={experts}")), base)
    assert tune(folder / "tuned", base, source) == 0
    return base, folder / "tuned", pair


def test_merged_and_unmerged_give_the_same_output(tuned):
    base, file, pair = tuned
    before, merged, apart = (
        model_file.load(base),
        model_file.load(file),
        model_file.load(file, merge=False),
    )
    assert lora.adapters(apart.network) and not lora.adapters(merged.network)
    assert_close(merged.run(*pair)["logits"], apart.run(*pair)["logits"], atol=1e-4, rtol=1e-4)
    assert merged.run(pair[0]).output == apart.run(pair[0]).output
    assert (merged.run(*pair)["logits"] - before.run(*pair)["logits"]).abs().max() > 0.01


def test_only_the_adapters_learn_and_each_change_has_their_rank(tuned):
    base, file, _ = tuned
    before, apart = (
        model_file.load(base).network.state_dict(),
        model_file.load(file, merge=False).network,
    )
    assert all(torch.equal(weights, apart.state_dict()[name]) for name, weights in before.items())
    merged = model_file.load(file).network.state_dict()
    changes = [merged[f"{name}.weight"] - before[f"{name}.weight"] for name in lora.adapters(apart)]
    assert max(torch.linalg.matrix_rank(change, atol=1e-5) for change in changes) == 2


def test_a_tuned_model_can_be_tuned_again_at_another_rank(tuned, tmp_path):
    base, file, _ = tuned
    assert tune(tmp_path / "again", file, "dates" if base == "dates" else "forecasts", 3) == 0
    assert lora.rank_of(model_file.load(tmp_path / "again", merge=False).network) == 3


def test_adapters_start_by_changing_nothing_and_are_counted():
    before = (base := trainer_of().model).run("Monday")["logits"]
    trainer = Trainer(BACKWARDS, TUNING, base=base)
    assert torch.equal(trainer.model.run("Monday")["logits"], before)
    assert trainer.trained_parameters == 2 * (4 * (16 + 16) + 3 * (16 + 32))


def test_adapters_need_a_model(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    assert main(["train", "reverse", "--out", str(tmp_path / "out"), "--set", "lora=2"]) == 1
    assert "--from" in capsys.readouterr().err


def test_side_by_side_shows_what_each_way_learns_and_forgets_and_can_be_resumed(tmp_path):
    model_file.save(finished(trainer_of("steps=60")), tmp_path / "base")

    def started(resume=None):
        settings = TUNING.changed(["steps=20"])
        return SideBySide(BACKWARDS, settings, transformer.load(tmp_path / "base"), resume)

    first = (trainer := started()).snapshot()
    trainer.advance()
    trainer.save(tmp_path / "checkpoint")
    finished(trainer)
    last = trainer.snapshot()
    assert first["lora"]["outputs"] == first["full"]["outputs"] != last["lora"]["outputs"]
    for way in ("lora", "full"):
        assert last[way]["new_loss"] < first[way]["new_loss"]
        assert last[way]["old_loss"] > first[way]["old_loss"]
    a, b, product = (
        torch.tensor(last["matrices"][name]["values"]).view(last["matrices"][name]["shape"])
        for name in ("a", "b", "product")
    )
    assert_close(a @ b, product, atol=1e-3, rtol=0)
    finished(resumed := started(tmp_path / "checkpoint"))
    assert resumed.snapshot() == last
