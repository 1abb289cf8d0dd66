"""A long text in a browser: pasting it, moving its window, and what is saved and reloaded."""

import pytest
from playwright.sync_api import expect

from benchmarks.serving import NGINX, behind_nginx
from tests import hub

pytestmark = pytest.mark.thorough
PARAGRAPHS = "\n\n".join([hub.TEXT] * 6)


def test_the_window_moves_by_button_text_and_keyboard_and_keeps_the_chosen_token(visit):
    page = visit.open("attention", model="bert-base-uncased", view="query")
    visit.box.press("Control+a")
    page.keyboard.insert_text(PARAGRAPHS)
    title = visit.settle().locator(".window .opens-menu")
    assert visit.box.input_value() == visit.query["text"] == PARAGRAPHS
    expect(title).to_contain_text("Tokens 1–16 of")

    visit.press("Later tokens").locator("g.choice").nth(3).click()
    assert (visit.query["from_source"], visit.query["query"]) == ("17", "20")
    page.get_by_label("The first token shown").press("ArrowRight")
    expect(title).to_contain_text("Tokens 18–33 of")
    expect(page.locator("g.choice").nth(2)).to_have_class("choice chosen")
    expect(page.locator('[data-view="query"]')).to_contain_text("total 1.000")

    title.click()
    page.locator('.whole-text [data-at="60"]').click()
    expect(title).to_contain_text("Tokens 52–67 of")
    page.reload()
    expect(title).to_contain_text("Tokens 52–67 of")
    assert visit.box.input_value() == PARAGRAPHS

    visit.settle().get_by_role("button", name="Numbers: One query").click()
    expect(page.locator("dialog")).to_contain_text("Only part of the text is shown: Tokens 52–67")
    names = page.locator("dialog tbody th").all_inner_texts()
    assert (names[0][:4], names[-2][:4], names[-1][-6:]) == ("[52]", "[67]", "others")


def test_a_long_texts_box_opens_and_then_takes_a_new_line(visit):
    visit.open("block", model="bert-base-uncased", text=PARAGRAPHS)
    visit.box.press("Enter")
    assert visit.box.input_value() == PARAGRAPHS
    visit.press("Show all of the text")
    assert visit.box.evaluate("(box) => box.scrollHeight - box.clientHeight") <= 1
    visit.box.press("Control+End")
    visit.box.press_sequentially("\nMilk.")
    visit.settle()
    assert visit.box.input_value() == visit.query["text"] == f"{PARAGRAPHS}\nMilk."


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_three_long_texts_outlast_a_reload_behind_nginx(visitor):
    texts = {"text": "我喜欢猫。" * 400, "other": "internationalization " * 512, "pin": "猫" * 2000}
    with behind_nginx(1) as proxy:
        visit = visitor(proxy.url)
        page = visit.open("positions", model="zh-en", other=texts["other"], pin=texts["pin"])
        visit.box.fill(texts["text"])
        visit.settle().reload()
        expect(visit.box).to_have_value(texts["text"])
        assert texts.items() <= visit.query.items()
        page.close()
