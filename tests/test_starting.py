"""A run starts in one way, from the Train page or a terminal, whatever it learns from."""

import json
import shlex
import subprocess
import sys
from dataclasses import asdict
from threading import Event

import pytest
import torch

from transformer import cli
from transformer.families import model_file
from transformer.server.jobs import trainings, worker
from transformer.text.plain_text import TEXTS, our_text
from transformer.text.tasks import TASKS
from transformer.training.recipes import Recipe
from transformer.training.settings import TextSettings
from transformer.training.text_data import TextData
from transformer.training.trainer import Trainer

SMALL = "d_model:16,layers:1"
OWN = {"corpus": "zh-en", "text": "shakespeare"}  # the models that stand in for a learner's own
# All that the page offers: what is learned, the model to start from, and whether by LoRA.
STARTS = [
    *((task, "", False) for task in (*TASKS, *TEXTS, "corpus", "text")),
    ("corpus", "zh-en", False),
    *(("corpus", base, True) for base in ("zh-en", "own")),
    *(("text", base, True) for base in ("shakespeare", "own")),
    ("forecasts", "shakespeare", True),
    ("five-characters", "quatrains", True),
]


def spec_of(recipe, folder, files=()):
    """As `orders.training` writes it, but of one step."""
    settings = asdict(recipe.settings) | {"steps": 1}
    spec = {"kind": "train", "task": recipe.task, "base": recipe.base, "settings": settings}
    return spec | {"files": [*map(str, files)], "folder": str(folder), "shared": False}


@pytest.mark.parametrize(("task", "base", "tunes"), STARTS)
def test_the_page_takes_a_step_that_its_recorded_command_repeats(
    task, base, tunes, corpus_file, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (pairs := tmp_path / "pairs.tsv").write_bytes(corpus_file.read_bytes())
    (text := tmp_path / "play.txt").write_text(our_text("shakespeare")[:3000], encoding="utf-8")
    if base == "own":
        model_file.save(model_file.load(OWN[task]), own := tmp_path / "base.safetensors")
        base = str(own)
    (folder := tmp_path / "job").mkdir()
    files = {"corpus": [pairs], "text": [text]}.get(task, [])
    spec = spec_of(Recipe(task, SMALL, base, tunes), folder, files)
    *_, last, ending = worker.events_of(spec, Event())
    assert ending == {"status": "done"} and last["frame"]["step"] == 1

    [file] = folder.rglob("*.safetensors")
    assert cli.main(shlex.split(model_file.load(file).card.command)[1:]) == 0
    repeated = model_file.read(tmp_path / "mine.safetensors")[0]
    torch.testing.assert_close(repeated, model_file.read(file)[0])


def test_a_run_that_began_on_a_files_syntax_is_resumed_on_it(tmp_path, capsys):
    poems = json.dumps(our_text("quatrains").splitlines()[:99], ensure_ascii=False, indent=1)
    (file := tmp_path / "poems.json").write_text(poems, encoding="utf-8")
    changes = ["d_model=16", "decoder_layers=1", "steps=2"]
    begun = Trainer(TextData.of_text(poems), TextSettings().changed(changes))
    begun.advance()
    begun.save(tmp_path / "out.checkpoint")
    words = ["train", str(file), "--language-model", "--out", str(out := tmp_path / "out")]
    words += [word for change in changes for word in ("--set", change)]
    assert cli.main([*words, "--resume"]) == 0
    assert '"' in model_file.load(out).card.held_out

    for again in ([], ["--resume"]):
        assert cli.main([*words, *again]) == 0
        assert '"' not in model_file.load(out).card.held_out
        assert "poems.json is JSON" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (AttributeError("no tokens"), "(AttributeError: no tokens)"),
        (PermissionError(13, "Permission denied", "/a/b"), "(PermissionError: Permission denied)"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory"), "ran out of memory"),
        (MemoryError(), "ran out of memory"),
    ],
)
def test_an_exception_in_a_worker_is_reported_as_what_it_is(error, said, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(trainings, "start_training", fail)
    [ending] = worker.events_of(spec_of(Recipe("sort"), tmp_path), Event())
    assert ending["status"] == "failed" and said in ending["problem"]["en"]
    assert ("memory" in ending["problem"]["en"]) == ("memory" in said)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has classes of priority")
def test_a_process_that_was_started_under_nice_stays_as_low():
    code = (
        "import os; from transformer.system import machine; before = os.nice(10)\n"
        "machine.lower_priority(machine.BELOW_NORMAL); print(os.nice(0) - before)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "0"
