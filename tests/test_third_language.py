"""A new language is one folder, and what that folder lacks is in English."""

import os
import subprocess
import sys

from tests.stand_in import project_with_esperanto

PROGRAM = """
from transformer import InputError, lessons
from transformer.cli import main
from transformer.experiments.plan import find
from transformer.training.settings import Settings
from transformer.page.teaching import card as tour
from transformer.chapters.questions.interview import questions
from transformer.page.state import read_state
from transformer.page.words import words_for

assert lessons.LANGUAGES == ("en", "eo", "zh")
state, corrections = read_state({}, "heads", "eo-001")
assert (state.lang, state.model, corrections) == ("eo", "en-de", {})
assert lessons.examples()["en-de"]["sentences"]["first"]["eo"] == "Ĉiutaga frazo"
assert len(tour.links("eo")) == len(tour.links("en"))

words, english = words_for("eo", "heads", ""), words_for("en", "heads", "")
assert (words["title"], words["lead"]) == ("Kial pluraj kapoj?", english["lead"])
assert words["chapter"] == english["chapter"] | {"heads": "Kapoj"}
assert words["question"][0] == english["question"][0] | {"question": "Kiom da kapoj?"}

assert questions("eo")[0]["question"] == "Ĉu la sama vektoro?"
assert questions("eo")[0]["options"] == questions("en")[0]["options"]

plan = find("scaling")
assert plan.words["eo"]["question"] == "Kial dividi?"
assert plan.words["eo"]["conclusion"] == plan.words["en"]["conclusion"]
assert [variant.names["eo"] for variant in plan.variants] == ["Dividita", "Not divided"]

for assignment in ("heads=x", "rate=x"):
    try:
        Settings().changed([assignment])
    except InputError as error:
        print(error.worded("eo"))
assert main(["train", "sort", "--out", "model", "--set", "steps=y"]) == 1
"""


def test_pages_questions_experiments_refusals_and_commands_speak_it(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=project_with_esperanto(tmp_path),
        env=os.environ | {"LC_ALL": "eo.UTF-8", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout == "heads devas esti entjero, ne 'x'.\nrate must be a number, not 'x'.\n"
    assert "steps devas esti entjero, ne 'y'." in done.stderr
