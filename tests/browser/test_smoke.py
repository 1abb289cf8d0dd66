"""The browser tests that the README's command runs. All others in this folder are `thorough`."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_pictures import MARKUP, NONSENSE
from tests.browser.test_taking_away import offline, saved  # noqa: F401 - a fixture
from tests.every_view import VIEWS

FRAME = ("nav", "sentence", "notes", "side", "controls", "text_box", "quiz", "compare", "downloads")
OWN_PICTURE = "[data-view]" + "".join(f':not([data-view="{name}"])' for name in FRAME)


def test_a_typed_sentence_is_translated_drawn_and_kept_through_a_reload(visit, en_de):
    page = visit.open("heads", text="", model="en-de", layer=4, head=2)
    visit.box.press_sequentially(text := "I like green tea.", delay=60)
    trace = en_de.run(text)
    for _ in range(2):
        expect(visit.translation).to_have_text(trace.output)
        visit.settle()
        shown = map(float, page.locator("[data-showing] .number").all_text_contents())
        weights = trace["decoder.3.cross.weights"][1].flatten().tolist()
        assert [*shown] == pytest.approx(weights, abs=0.0051)
        assert visit.box.input_value() == visit.query["text"] == text
        page.reload()


def test_every_view_of_every_page_draws(visitor):
    visit = visitor(reduced_motion="reduce")
    page = visit.open()
    for slug, view in VIEWS:
        visit.move(slug, **{"view": view} if view else {})
        expect(page.locator(".stAlert")).to_have_count(0)
        expect(page.locator(OWN_PICTURE).first, f"{slug} {view}").not_to_be_empty()
        assert slug == "questions" or page.evaluate(NONSENSE) is None, (slug, view)


def test_a_fold_opens_and_closes_by_a_click_a_key_and_a_link(visit):
    page = visit.open("heads")
    table, summary = page.get_by_role("button", name="Entropy"), page.locator("summary").first
    summary.click()
    table.click()
    summary.press("Enter")
    expect(table).to_have_count(0)
    expect(page.locator("details[open]")).to_have_count(0)
    expect(summary).to_be_focused()
    visit.move("heads", open="table")
    table.click()


def test_the_button_exports_what_was_typed_as_text(visit, offline):  # noqa: F811
    text = f"</script>{MARKUP}"
    page = visit.open("attention", text=text, model="en-de")
    visit.press("Share")
    exported = offline(saved(page, page.get_by_text("Save as one HTML file")))
    expect(exported.locator("header .pair p").first).to_have_text(text)
    expect(exported.locator(".drawing").first).to_be_visible()
