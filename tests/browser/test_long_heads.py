"""Heads on a long text: the matrix zooms, and the shaded text picks a token."""

import pytest
from playwright.sync_api import expect

import transformer
from tests import hub
from tests.test_windows import LONG_TEXT


def test_a_click_zooms_in_on_the_models_own_weights(visitor, published):
    trace = transformer.load(published / hub.BERT).run(LONG_TEXT)
    visit = visitor()
    page = visit.open("heads", model="bert-base-uncased", text=LONG_TEXT)
    expect(page.locator(".thumbnail")).to_have_count(144)
    page.click('[data-head="2.7"]')
    expect(page.locator('[data-showing="2.7"]')).to_be_visible()
    page.click('[data-spot="enlarged"] .surface')
    visit.settle()
    query, key = (int(visit.query[name]) - 1 for name in ("query", "key"))
    assert visit.query["zoom"] == "words" and abs(query - len(trace.source) / 2) < 3
    drawn = page.locator('[data-name="weights"] text.number').all_text_contents()
    around = trace["encoder.1.self.weights"][6, query - 8 : query + 8, key - 8 : key + 8]
    assert [*map(float, drawn)] == pytest.approx(around.flatten().tolist(), abs=0.0051)

    page.locator(".reading .shaded").nth(70).click()
    expect(page.locator(".reading h2")).to_contain_text(f"“{trace.source[70]}”")
    page.locator('.reading [role="application"]').press("ArrowRight")
    visit.settle()
    assert visit.query["query"] == "72"
    weight = trace["encoder.1.self.weights"][6, 71, 3]
    tip = page.locator(".reading .shaded").nth(3).get_attribute("data-tip")
    assert float(tip.split()[-1]) == pytest.approx(float(weight), abs=0.0006)


def test_find_ranks_the_heads_of_a_long_text(visitor, published):
    trace = transformer.load(published / hub.BERT).run(LONG_TEXT)
    visit = visitor()
    page = visit.open("heads", view="find", model="bert-base-uncased", text=LONG_TEXT)
    page.locator(".token-buttons.q button").nth(90).click()
    visit.settle()
    page.locator(".shaded").nth(5).click()
    visit.settle()
    weights = {
        (layer + 1, head + 1): trace[f"encoder.{layer}.self.weights"][head, 90, 5]
        for layer in range(12)
        for head in range(12)
    }
    best = "Layer {}, head {}".format(*max(weights, key=weights.get))
    expect(page.locator(".ranking button").first).to_have_text(best)
