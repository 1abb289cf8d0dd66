"""Set up Attention Lab in .venv, then run it. Needs only Python 3.11 or later.

python run.py                 open the app
python run.py test            run the tests; further arguments go to pytest
python run.py COMMAND ...     any `attention-lab` command, such as translate
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def installed_browser() -> str | None:
    """A Chromium that is already here: the one named by $CHROMIUM, or one on the PATH."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


def once(name: str, inputs: list[str], *command: str | Path) -> None:
    """Run a step of the set-up, unless it has succeeded here with the same input files."""
    content = b"".join((ROOT / file).read_bytes() for file in inputs)
    digest = hashlib.sha256(os.fsencode(ROOT) + content).hexdigest()
    stamp = VENV / f"{name}.done"
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Setting up: {name}. This happens only once.", file=sys.stderr, flush=True)
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"Setting up {name} failed: see the messages above, then run this again.")
    stamp.write_text(digest)


def set_up(testing: bool) -> None:
    if not PYTHON.exists():
        shutil.rmtree(VENV, ignore_errors=True)  # its Python may have been uninstalled
    once("environment", [], sys.executable, "-m", "venv", VENV)
    install = (PYTHON, "-m", "pip", "install", "--disable-pip-version-check")
    once("packages", ["requirements.txt"], *install, "-r", "requirements.txt")
    once("command", ["pyproject.toml"], *install, "--no-deps", "-e", ".")
    if testing:
        once("test-tools", ["requirements-dev.txt"], *install, "-r", "requirements-dev.txt")
        if not installed_browser():
            fetch = (PYTHON, "-m", "playwright", "install", "chromium")
            once("browser", ["requirements-dev.txt"], *fetch)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what meets an old Python
        sys.exit(f"Attention Lab needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    set_up(testing)
    if testing:
        os.chdir(ROOT)
    command = [
        str(PYTHON),
        "-m",
        *(["pytest", *arguments[1:]] if testing else ["transformer", *arguments]),
    ]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that a signal to this process reaches the server
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
