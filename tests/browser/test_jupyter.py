"""The example notebook, run in a real kernel, and then opened in JupyterLab with no network."""

import os
import secrets
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

from benchmarks.serving import free_port
from run import ROOT
from tests.browser.conftest import Visit

EXAMPLE = ROOT / "examples" / "notebook.ipynb"
PICTURES = 'iframe[title="Attention Lab"]'
FITS = """(frames) => frames.every((frame) =>
  Math.abs(frame.clientHeight - frame.contentDocument.body.offsetHeight) <= 1)"""


def executed(folder, **env):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(folder)}})
    return client.execute(env=os.environ | {"PYTHONPATH": str(ROOT)} | env)


@pytest.fixture(scope="module")
def notebook(published):
    """In this folder, the name of the example's published model leads to a tiny one."""
    return executed(published, HF_HUB_OFFLINE="1")


@pytest.fixture
def lab(browser, notebook, tmp_path):
    """JupyterLab with the saved notebook open, which it trusts as if it had run there."""
    nbformat.write(notebook, tmp_path / "ran.ipynb")
    with NotebookNotary(data_dir=str(tmp_path)) as notary:
        notary.sign(nbformat.read(tmp_path / "ran.ipynb", as_version=4))
    port, token = free_port(), secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=tmp_path,
        env=os.environ | folders | {"JUPYTER_TOKEN": token},
        stderr=(log := (tmp_path / "log").open("w")),
    ) as process:
        visit = Visit(browser, f"http://127.0.0.1:{port}", viewport={"width": 1366, "height": 6000})
        try:
            while "is running at" not in (tmp_path / "log").read_text():
                assert process.poll() is None, (tmp_path / "log").read_text()
                visit.page.wait_for_timeout(200)
            visit.page.goto(f"{visit.url}/lab/tree/ran.ipynb?token={token}", timeout=120_000)
            yield visit
        finally:
            visit.context.close()
            process.terminate()
            log.close()


def test_pictures_work_side_by_side_in_jupyterlab(lab, zh_en):
    page = lab.page
    ours, theirs = page.frame_locator(PICTURES).first, page.frame_locator(PICTURES).last
    expect(ours.locator(".thumbnail")).to_have_count(48, timeout=120_000)
    expect(theirs.locator(".thumbnail")).to_have_count(12)
    for study in (1, 2, 3):
        expect(page.frame_locator(PICTURES).nth(study).locator("[data-current]")).to_be_visible()
    expect(page.locator(".js-plotly-plot .xtick")).to_have_text(list("妈妈喜欢猫。"))

    ours.locator('[data-head="6.3"]').click()
    shown = [float(n) for n in ours.locator("[data-showing='6.3'] .number").all_text_contents()]
    weights = zh_en.run("妈妈喜欢猫。")["decoder.5.cross.weights"][2]
    assert shown == pytest.approx(weights.flatten().tolist(), abs=0.0051)
    expect(theirs.locator("[data-showing]")).to_have_attribute("data-showing", "1.1")
    theirs.get_by_role("button", name="Find the head").click()
    expect(theirs.locator(".ranking tr")).to_have_count(12)
    expect(ours.locator(".ranking")).to_have_count(0)
    page.wait_for_function(f"() => ({FITS})([...document.querySelectorAll('{PICTURES}')])")

    expect(ours.locator("html")).to_have_attribute("data-scheme", "light")
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    for frame in (ours, theirs):
        expect(frame.locator("html")).to_have_attribute("data-scheme", "dark")
    assert lab.problems == []


def test_the_pictures_survive_nbconvert(browser, notebook, tmp_path):
    (file := tmp_path / "ran.html").write_text(
        HTMLExporter().from_notebook_node(notebook)[0], encoding="utf-8"
    )
    with browser.new_context(offline=True) as context:
        (page := context.new_page()).goto(file.as_uri())
        expect(page.frame_locator(PICTURES).first.locator(".thumbnail")).to_have_count(48)
        expect(page.frame_locator(PICTURES).last.locator(".thumbnail")).to_have_count(12)


@pytest.mark.download
def test_the_example_runs_on_its_published_model(tmp_path):
    assert "<iframe" in executed(tmp_path).cells[-1].outputs[-1].data["text/html"]
