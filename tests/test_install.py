"""A wheel, and an install from git, each in a clean environment away from the checkout."""

import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import urlopen

import pytest

from benchmarks.plain_host import plain_host
from benchmarks.serving import APP, chromium, server
from benchmarks.students import Student
from run import ROOT
from tests.drawn import CHAPTERS, PAGES
from tests.waiting import result_of

pytestmark = pytest.mark.install


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Only the pinned torch is there beforehand, or pip would fetch gigabytes of CUDA."""
    subprocess.run(
        [sys.executable, "-m", "venv", home := tmp_path_factory.mktemp("env")], check=True
    )
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pip(python, "install", re.search("torch==.*", (ROOT / "requirements.txt").read_text())[0])
    return python


def pip(python, *words):
    quiet = ["--quiet", "--no-compile"] if words[0] == "install" else []
    return subprocess.check_output([python, "-m", "pip", *words, *quiet], text=True)


async def every_page(url):
    for page in PAGES:
        student = Student(url, page)
        answer = await student.arrive("我喜欢猫。")
        await student.leave()
        assert answer.error == "", page
        assert answer.translation == "I like cats." or page not in CHAPTERS, page
        assert len(answer.stamps) > 1, page
    await student.ask("train", "POST", task="sort", set="steps:100,d_model:16")
    assert [job["status"] async for job in student.follow()][-1] == "done"


def translate_on_site(folder):
    with plain_host(folder) as host, chromium() as browser:
        (page := browser.new_page()).goto(f"{host.url}/lab/heads/?text=我喜欢猫。")
        page.wait_for_selector("[data-running]", timeout=240_000)
        page.locator(".translation", has_text="I like cats.").wait_for()


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.thorough)])
def test_an_installed_copy_runs_the_whole_app_from_anywhere(python, source, tmp_path):
    pip(python, "uninstall", "--yes", "attention-lab")
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-w", "-o", tmp_path, ROOT], check=True)
        [wheel] = tmp_path.glob("*.whl")
        tops = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"transformer"}
        assert "transformer/py.typed" in zipfile.ZipFile(wheel).namelist()
    pip(python, "install", wheel if source == "wheel" else f"git+{ROOT.as_uri()}")

    code = "import importlib.util as u; print(*map(u.find_spec, ('app', 'pages', 'tests')))"
    assert (
        subprocess.check_output([python, "-c", code], cwd=tmp_path, text=True).split()
        == ["None"] * 3
    )
    env = {"HF_HUB_CACHE": str(tmp_path), "PYTHONPATH": ""}
    with server(*APP, folder=tmp_path, python=str(python), env=env) as running:
        result_of(every_page(running.url))
        with urlopen(f"{running.url}/lab/export?page=heads&text=hello") as response:
            assert b"<!doctype html>" in response.read()
        assert not re.search("Traceback|usage statistics", running.log.read_text())
    command = Path(python).with_name("attention-lab")
    subprocess.run([command, "export", "--tour", "--out", "tour.html"], cwd=tmp_path, check=True)
    if source == "wheel":
        words = [command, "export", "--site", "www/lab"]
        subprocess.run(words, cwd=tmp_path, env=os.environ | env, check=True)
        with ThreadPoolExecutor() as thread:  # the browser tests' Playwright may hold this one
            thread.submit(translate_on_site, tmp_path / "www").result()
    [settings] = Path(python).parents[1].glob("**/transformer/app/.streamlit/config.toml")
    assert settings.read_text() == (ROOT / ".streamlit" / "config.toml").read_text()
