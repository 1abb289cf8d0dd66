"""Whichever view is saved as HTML, its file draws with no server and no network."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Visit
from tests.every_view import VIEWS, EveryModelHost
from transformer.page.address import Address
from transformer.page.export import page_file

DRAWN = """() => {
  const views = [...document.querySelectorAll("#scene > div > div")];
  return views.length && views.every((view) => view.matches("[data-current]"));
}"""
NONSENSE = "() => document.querySelector('#scene').innerHTML.match(/NaN|undefined|Infinity/)?.[0]"


@pytest.mark.parametrize(
    ("model", "lang", "other"), [("zh-en", "en", "中文"), ("t5-small", "zh", "English")]
)
def test_every_views_file_opens_offline(browser, published, tmp_path, model, lang, other):
    host = EveryModelHost(published)
    visit = Visit(browser, tmp_path.as_uri(), offline=True, reduced_motion="reduce")
    page, faults = visit.page, []
    for slug, view in VIEWS:
        query = {"model": model, "view": view, "lang": lang, "open": "table,concat"}
        query["max_new_tokens"] = "40"  # a random model never ends
        file = tmp_path / f"{slug}-{view}.html"
        file.write_text(page_file(Address(slug, query), host), encoding="utf-8")
        page.goto(file.as_uri())
        page.wait_for_function(DRAWN)
        title = page.locator("h1").inner_text()
        if slug not in ("questions", "experiments"):  # whose words speak of NaN
            visit.problems += filter(None, [page.evaluate(NONSENSE)])
        page.get_by_role("button", name=other, exact=True).first.click()
        expect(page.locator("h1")).not_to_have_text(title)
        faults += [(slug, view, problem) for problem in visit.problems]
        visit.problems.clear()
    visit.context.close()
    assert faults == []
