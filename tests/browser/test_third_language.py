from playwright.sync_api import expect

from benchmarks.serving import APP, server
from tests.browser.conftest import Visit
from tests.stand_in import project_with_esperanto


def test_a_new_folder_is_offered_and_spoken(browser, tmp_path):
    with server(*APP, folder=project_with_esperanto(tmp_path)) as running:
        page = (visit := Visit(browser, running.url)).open("heads")
        visit.press("Esperanto")
        expect(page.locator("h1")).to_have_text("Kial pluraj kapoj?")
        expect(page.locator("html")).to_have_attribute("lang", "eo")
        expect(page.locator("#lab-examples")).to_contain_text("Ĉiutaga frazo")
        visit.move("experiments", lang="eo", reveal=1)
        expect(page.locator("tbody").first).to_contain_text("Dividita")
        visit.move("train", lang="eo", view="corpus")
        visit.press("Start")
        expect(page.locator('[data-follows="train"]')).to_contain_text("Unue donu frazparojn.")
        visit.context.close()
    assert visit.problems == []
