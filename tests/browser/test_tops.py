"""A model of one's own that gives labels or a vector, as its maker would use it."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import transformer
from benchmarks.serving import APP, server
from tests import hub, readers

PAIR = "cross-encoder/ms-marco-MiniLM-L6-v2"  # here a tiny random model, with that one's examples


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("tops")
    made = readers.make_readers(root)
    pair = readers.make(root / PAIR, "BertForSequenceClassification", num_labels=1)
    return [pair, made["tagger"], made["embedder"]]


@pytest.fixture(scope="module")
def app(folders, tmp_path_factory):
    with hub.serving(folders[1].parent) as (address, _):
        env = hub.environment(address, tmp_path_factory.mktemp("cache"))
        fetch = [sys.executable, "-m", "transformer", "download", PAIR]
        subprocess.run(fetch, env=os.environ | env, check=True)
    offered = [part for folder in folders[1:] for part in ("--model", str(folder))]
    with server(*APP[:-1], *offered, "--port", env=env) as running:
        yield running


def test_each_top_shows_its_output_and_a_switch_moves_it(visit, folders):
    page = visit.open("output", model=PAIR)
    expect(page.locator('.asks [data-box="target"]')).to_have_value("Cats mostly drink water.")
    visit.box.press("End")
    visit.box.press_sequentially("?")
    visit.settle()
    assert visit.query["target"] == "Cats mostly drink water."
    [logit] = transformer.load(folders[0]).run(visit.query["text"], visit.query["target"])["logits"]
    expect(visit.translation).to_contain_text(f"Score {logit:.2f}".replace("-", "−"))
    intact = visit.translation.inner_text().strip()
    visit.press("off everywhere", "switch")
    expect(page.locator(".pair .before p")).to_have_text(intact)
    expect(page.locator(".pair .after p")).not_to_have_text(intact)

    text = "She borrowed a book. " * 30
    visit.move("output", model="tagger", text=text)
    expect(page.locator(".tagged")).to_have_count(len(transformer.load(folders[1]).read(text)))
    page.locator(".tagged").nth(100).click()
    assert visit.query["token"] == "101"

    visit.move("output", model="embedder", text="the cat")
    page.locator('[data-box="other"]').fill("the cat")
    expect(page.locator(".headline")).to_contain_text("1.00")
