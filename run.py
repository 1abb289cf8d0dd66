"""Set up Attention Lab in .venv, then run it. Needs only Python 3.11 or later.

python run.py                 open the app
python run.py test            run the tests; further arguments go to pytest
python run.py COMMAND ...     any `attention-lab` command, such as translate
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
INSTALL = ("-m", "pip", "install", "--disable-pip-version-check")
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
NEWEST_PYTHON = (3, 14)  # for which the torch in requirements.txt has wheels


def installed_browser() -> str | None:
    """A Chromium that is already here: the one named by $CHROMIUM, or one on the PATH."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


def why_no_torch() -> str:
    """Where the pinned torch has no wheel, pip says only "No matching distribution"."""
    machine, version = platform.machine().lower(), tuple(sys.version_info[:2])
    if sysconfig.get_platform() == "win-amd64":  # also an x64 Python that Windows on Arm emulates
        machine = "amd64"
    elsewhere = "let another computer run `python run.py serve --classroom`, and open its address"
    if sys.platform == "darwin" and machine != "arm64":
        return (
            "Intel Macs. If this Mac has Apple silicon, install an arm64 Python from python.org; "
            f"otherwise {elsewhere}"
        )
    if sys.platform == "darwin" and older(platform.mac_ver()[0], (14,)):
        return f"macOS before 14. Update macOS, or {elsewhere}"
    if sys.platform == "win32" and machine != "amd64" and sys.maxsize > 2**32:
        return "Windows on Arm. Use the x64 Python from python.org, which Windows emulates, or WSL"
    if sys.maxsize <= 2**32:
        return "a 32-bit Python. Install a 64-bit one"
    if sys.platform not in ("darwin", "win32"):
        if sys.platform != "linux" or machine not in ("x86_64", "aarch64"):
            return f"{sys.platform} on {machine}. Instead, {elsewhere}"
        if platform.libc_ver()[0] != "glibc" or older(platform.libc_ver()[1], (2, 28)):
            return f"Linux without glibc 2.28 or later. Use another distribution, or {elsewhere}"
    if version > NEWEST_PYTHON or (
        version < (3, 14) and sysconfig.get_config_var("Py_GIL_DISABLED")
    ):
        return "Python {}.{}{}. Run this with a standard Python from 3.11 to {}.{}".format(
            *version, getattr(sys, "abiflags", ""), *NEWEST_PYTHON
        )
    return ""


def older(version: str, least: tuple[int, ...]) -> bool:
    return bool(version) and tuple(map(int, re.findall(r"\d+", version))) < least


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    return not subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def once(
    name: str, inputs: list[str], *command: str | Path, first: Callable[[], None] | None = None
) -> None:
    """Run a step of the set-up, unless it has succeeded here with the same input files."""
    content = b"".join((ROOT / file).read_bytes() for file in inputs)
    digest = hashlib.sha256(os.fsencode(ROOT) + content).hexdigest()
    stamp = VENV / f"{name}.done"
    if stamp.exists() and stamp.read_text() == digest:
        return
    say(f"Setting up: {name}. This happens only once.")
    if first:
        first()
    if not succeeds(*command):
        sys.exit(f"Setting up {name} failed: see the messages above, then run this again.")
    stamp.write_text(digest)


def install_cpu_torch() -> None:
    """On Linux, PyPI's torch brings 2.5 GB of CUDA. Elsewhere it is the CPU build already."""
    if sys.platform != "linux":
        return
    settings = subprocess.run([PYTHON, "-m", "pip", "config", "list"], capture_output=True).stdout
    own = rb"^(global|install|:env:)\.((extra-)?index-url|find-links|no-index)='."
    if re.search(own, settings, re.MULTILINE):
        say(
            "Taking torch from the index that your pip is set to. If that starts on gigabytes of "
            f"CUDA that you do not want, stop it and set PIP_EXTRA_INDEX_URL={CPU_INDEX}"
        )
        return
    [torch] = re.findall(r"^torch==\S+", (ROOT / "requirements.txt").read_text("utf-8"), re.M)
    brief = ("--timeout", "15", "--retries", "1")  # a blocked host should not cost minutes
    if not succeeds(PYTHON, *INSTALL, *brief, "--no-deps", "--index-url", CPU_INDEX, torch):
        say(f"Could not get torch from {CPU_INDEX}. Taking PyPI's, which brings 2.5 GB of CUDA.")


def make_path_file_ascii() -> None:
    """The editable install writes this folder's path in UTF-8, and Python before 3.13 reads it in
    the locale's encoding, such as GBK. A relative path has no such characters."""
    for pattern in ("Lib", "lib/python*"):
        for file in VENV.glob(f"{pattern}/site-packages/*attention_lab.pth"):
            if not file.read_bytes().isascii():
                file.write_text(os.path.relpath(ROOT, file.parent), "ascii")


def set_up(testing: bool) -> None:
    if not (PYTHON.exists() and (VENV / "packages.done").exists()) and (why := why_no_torch()):
        sys.exit(f"Attention Lab needs PyTorch, which has no build for {why}.")
    if not PYTHON.exists():
        shutil.rmtree(VENV, ignore_errors=True)  # its Python may have been uninstalled
    make_path_file_ascii()  # mends an environment whose Python cannot start
    once("environment", [], sys.executable, "-m", "venv", VENV)
    install = (PYTHON, *INSTALL)
    pins = ("-r", "requirements.txt")
    once("packages", ["requirements.txt"], *install, *pins, first=install_cpu_torch)
    once("command", ["pyproject.toml"], *install, "--no-deps", "-e", ".")
    make_path_file_ascii()
    if testing:
        once("test-tools", ["requirements-dev.txt"], *install, "-r", "requirements-dev.txt")
        if not installed_browser():
            fetch = (PYTHON, "-m", "playwright", "install", "chromium")
            once("browser", ["requirements-dev.txt"], *fetch)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what meets an old Python
        sys.exit(f"Attention Lab needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    if arguments[:1] == ["--version"]:  # which is no reason to install anything
        print("attention-lab", runpy.run_path(str(ROOT / "transformer" / "version.py"))["VERSION"])
        return 0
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
