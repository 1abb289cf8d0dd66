"""`--version`, however the command is called."""

import subprocess
import sys
import tomllib

import pytest

import run

ENTRY_POINT = "import sys; from transformer.cli import main; sys.exit(main())"


@pytest.mark.parametrize("way", [["-m", "transformer"], ["-c", ENTRY_POINT], ["run.py"]])
def test_it_names_the_release_without_importing_torch(way):
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    words = [sys.executable, "-X", "importtime", *way, "--version"]
    done = subprocess.run(words, cwd=run.ROOT, capture_output=True, text=True, check=True)
    assert done.stdout == f"attention-lab {project['version']}\n"
    assert "torch" not in done.stderr
