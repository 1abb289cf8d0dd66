"""Seeded random sequences of what learners do, on an old laptop and behind a slow server.

tests/js/ tries thousands of steps on the address alone. These few try the whole page.
"""

import random

import pytest

from tests.browser.test_slow_server import slow  # noqa: F401 - a fixture
from tests.browser.test_typing import slow_down

pytestmark = pytest.mark.thorough

SENTENCES = ("I like tea", "我喜欢猫", "We read a book", "他在家")
COUNT_REQUESTS = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  window.requests = (window.requests ?? 0) + 1;
  send.call(this, message);
};
"""
# What a learner sees of the frame and of the pictures.
SHOWN = """() => [...document.querySelectorAll("h1, .translation, .notes, .drawing")]
  .map((element) => element.textContent)"""


class Learner:
    """Acts without waiting for the server, on whatever is on the screen."""

    def __init__(self, visit, seed):
        self.visit, self.page, self.chance = visit, visit.page, random.Random(seed)
        self.typed = None  # what the box must hold, until something else sets the sentence

    def click(self, selector):
        """By script, since the element may be in a closed menu, or about to be replaced."""
        choose = "(all, share) => all[Math.floor(share * all.length)]?.click()"
        self.page.locator(selector).evaluate_all(choose, self.chance.random())

    def type_on(self):
        self.visit.box.press("Control+End")
        self.typed = self.visit.box.input_value() + " ok"
        self.page.keyboard.type(" ok", delay=60)

    def type_over(self):
        self.visit.box.select_text()
        self.typed = self.chance.choice(SENTENCES)
        self.page.keyboard.insert_text(self.typed)

    def choose(self):
        self.click("[data-switch], [data-control] button")

    def change_language(self):
        self.typed = None if "tour" in self.visit.query else self.typed
        self.click(".tools button[lang]")

    def change_page(self):
        self.click('nav a:is([href*="/heads?"], [href*="/attention?"], [href*="/output?"])')

    def change_model(self):
        self.typed = None
        self.click('#lab-models a:is([href*="model=en-de"], [href*="model=zh-en"])')

    def tour(self):
        self.typed = None
        self.click('.invite, [data-tour="next"]')

    def back_and_forward(self):
        before = self.visit.query
        self.change_page()
        after, self.typed = self.visit.query, None
        if self.page.evaluate("navigation.canGoBack") and after != before:
            self.page.go_back()
            self.page.go_forward()
            assert after.items() <= self.visit.query.items()

    def back(self):
        self.typed = None
        if self.page.evaluate("navigation.canGoBack"):
            self.page.go_back()

    def reload(self):
        self.page.keyboard.press("Control")  # as on the way to Ctrl+R
        self.page.reload()
        self.visit.box.wait_for()

    def act(self):
        often = [self.type_on, self.type_over, self.choose, self.change_page, self.back]
        seldom = [self.change_language, self.change_model, self.tour, self.back_and_forward]
        action = self.chance.choice([*often, *often, *seldom, self.reload])
        print(action.__name__, self.page.url)
        action()
        self.page.wait_for_timeout(self.chance.choice((0, 100, 700)))
        if self.typed is not None:
            assert self.visit.box.input_value() == self.typed


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_after_any_sequence_the_page_is_the_one_that_its_address_opens(slow, visitor, seed):  # noqa: F811
    slow.context.add_init_script(COUNT_REQUESTS)
    page, fresh = slow.open("heads", text="I like cats"), visitor(reduced_motion="reduce")
    slow_down(slow)
    learner = Learner(slow, seed)
    for _ in range(2):
        for _ in range(8):
            learner.act()
        slow.settle()
        requests = page.evaluate("requests")
        assert slow.box.input_value() == slow.query["text"] != ""
        fresh.page.goto(page.url)
        fresh.box.wait_for()
        assert fresh.settle().evaluate(SHOWN) == page.evaluate(SHOWN)
        assert page.evaluate("requests") == requests


# Under the open page's stamp, a view and perhaps its late replacement. Returns what then shows.
RECEIVE = """async ([early, late]) => {
  const styles = document.querySelector('link[href$="styles.css"]').href;
  const { receive } = await import(new URL("web/receive.js", styles));
  const { stamp } = document.querySelector("[data-key]").dataset;
  window.places ??= [0, 1].map(() => document.body.appendChild(document.createElement("div")));
  for (const [index, text] of [early, late].entries()) {
    const view = { script: "web/draw/notice", key: "row", data: { text }, replaces: index > 0 };
    if (text) await receive(places[index], { stamp, views: [view] });
  }
  return places[0].textContent;
}"""


def test_a_late_replacement_does_not_hide_what_the_same_address_gives_later(visit):
    page = visit.open("heads")
    assert page.evaluate(RECEIVE, ["…", "finished"]) == "finished"
    assert page.evaluate(RECEIVE, ["…", None]) == "finished"
    assert page.evaluate(RECEIVE, ["with a new model", None]) == "with a new model"
