"""The model menu's dialog, and T5's prefix. The hub is a stand-in that holds tiny models."""

import shutil

from playwright.sync_api import expect

from benchmarks.serving import APP, server
from tests import hub
from transformer.server.storage.data_folder import FOLDER_VARIABLE


def ask_for(page, typed):
    if not page.locator("dialog[open]").count():
        page.click('[aria-controls="lab-models"]')
        page.click(".another-model")
    page.fill(".open-model input", typed)
    page.keyboard.press("Enter")


def test_a_model_opens_where_the_learner_was_and_outlasts_a_restart(visitor, published, tmp_path):
    folder = shutil.copytree(published / hub.GPT2, tmp_path / "my run" / "checkpoint-500")
    with hub.serving(published, faults := {"safetensors": "half"}) as (address, fetched):
        env = hub.environment(address, tmp_path / "hub") | {FOLDER_VARIABLE: str(tmp_path / "data")}
        with server(*APP, env=env) as running:
            page = (visit := visitor(running.url)).open(
                "heads", model=hub.T5, text="the cat", head=3
            )
            chosen = page.locator(".chosen-model")
            assert fetched == []
            ask_for(page, "someone/nothing")
            expect(page.get_by_role("alert")).to_contain_text("nor a public model")
            ask_for(page, f"https://huggingface.co/{hub.T5}")
            visit.press("Cancel")
            expect(page.locator(".open-model .primary")).to_be_enabled()
            faults.clear()
            ask_for(page, hub.T5)
            expect(chosen).to_have_text("t5-small")
            assert visit.query["head"] == "3"

            visit.press("Change it")
            page.keyboard.type("fix:")
            expect(visit.notes).to_contain_text("“fix:” stands before")
            page.fill('[data-box="task_prefix"]', "")
            expect(visit.notes).not_to_contain_text("stands before")
            page.keyboard.press("Escape")

            ask_for(page, f'"{folder / "config.json"}"')
            expect(chosen).to_have_text("checkpoint-500")
            assert "/heads?" in page.url and visit.query["text"] == "the cat"
            name = visit.query["model"]
            assert "task_prefix" not in visit.query and "my" not in page.url
            page.close()
        with server(*APP, env=env) as running:
            page = (visit := visitor(running.url)).open("heads", model=name)
            expect(page.locator(".chosen-model")).to_have_text("checkpoint-500")
            ask_for(page, "")
            visit.press(f"Remove: {name}")
            expect(page.locator("#lab-models")).not_to_contain_text("checkpoint-500")
            hub.make_vit(tmp_path / "eyes")
            ask_for(page, str(tmp_path / "eyes"))
            page.wait_for_url("**/pictures?*vit=eyes.*")
            expect(visit.settle().locator(".drawing").first).to_be_visible()
            page.close()
