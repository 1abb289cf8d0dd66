import pytest
from playwright.sync_api import expect

from transformer import lessons

STEPS = lessons.read("en/courses/tour")["step"]


@pytest.mark.parametrize(
    ("lang", "key"),
    [("en", "PageDown"), ("zh", "ArrowRight")],
)
def test_a_clicker_walks_the_whole_tour(visit, lang, key):
    page = visit.open(lang=lang)
    page.click(".invite")
    for number, step in enumerate(STEPS, 1):
        expect(page.locator(".tour .moves")).to_contain_text(f"{number} / {len(STEPS)}")
        if "question" in step:
            expect(visit.settle().locator(".tour .options button")).to_have_count(
                len(step["options"])
            )
            expect(page.locator(".tour .right")).to_have_count(0)
            page.keyboard.press(key)
            expect(page.locator(".tour .right")).to_have_count(1)
        visit.settle()
        expect(page.locator("[data-strayed]")).to_have_count(0)
        if "spot" in step:
            expect(page.locator(".spotlit")).to_be_in_viewport(ratio=0.9)
        expect(page.locator(".tour")).to_be_in_viewport(ratio=0.99)
        page.keyboard.press(key)
    expect(page.locator(".tour")).to_have_count(0)


def test_a_step_is_a_link_and_one_can_leave_and_return(visit):
    page = visit.open(tour=8)
    expect(page.locator("h1")).to_have_text("Why eight heads?")
    address = visit.query
    visit.settle().click('[data-head="6.8"]')
    visit.press("Back to this step")
    assert visit.query == address
    page.keyboard.press("PageUp")
    expect(page.locator(".tour .moves")).to_contain_text("7 /")
    visit.press("Leave")
    page.click("nav a >> text=Positions")
    expect(page.locator("h1")).to_contain_text("order")
    visit.type("Good morning.")
    visit.press(f"Tour 7/{len(STEPS)}")
    expect(page.locator(".tour")).to_contain_text("divided by √16")
    expect(visit.box).to_have_value(address["text"])
