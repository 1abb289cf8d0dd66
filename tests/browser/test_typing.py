"""Nothing typed is lost: on an old laptop, behind a slow server, and on the way between pages."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_slow_server import slow  # noqa: F401 - a fixture
from transformer import lessons

SENTENCE = "The children painted the fence green."
EXAMPLES = lessons.read("examples")


def slow_down(visit):
    session = visit.context.new_cdp_session(visit.page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    return session


def type_like_a_person(page, text):
    pauses = random.Random(text)
    for letter in text:
        page.keyboard.type(letter)
        page.wait_for_timeout(pauses.uniform(80, 200))


@pytest.mark.parametrize(
    ("slug", "query", "name"),
    [
        ("heads", {"text": ""}, "text"),
        ("heads", {"text": "I like tea."}, "target"),
        ("", {}, "other"),
        ("positions", {"text": "", "view": "table"}, "text"),
    ],
)
def test_an_old_laptop_keeps_every_key_and_the_caret(visit, slug, query, name):
    page = visit.open(slug, **query)
    if name == "target":
        page.click('[aria-controls="lab-target"]')
    (box := page.locator(f'[data-box="{name}"]')).focus()
    slow_down(visit)
    type_like_a_person(page, SENTENCE.replace("the fence ", ""))
    for _ in "green.":
        page.keyboard.press("ArrowLeft")
    type_like_a_person(page, "the fence ")
    visit.settle()
    assert box.input_value() == SENTENCE
    assert box.evaluate("box => box.selectionStart") == SENTENCE.index("green")
    expect(page).to_have_url(re.compile(f"{name}={SENTENCE.replace(' ', '.')}"))


def test_a_word_being_composed_outlasts_the_replies_to_earlier_ones(slow):  # noqa: F811
    page = slow.open("heads", text="", lang="zh")
    slow.box.focus()
    keyboard = slow_down(slow)
    for spelling, word in (("wo", "我"), ("xihuan", "喜欢"), ("mao", "猫")):
        for end in range(1, len(spelling) + 1):
            at = {"selectionStart": end, "selectionEnd": end}
            keyboard.send("Input.imeSetComposition", {"text": spelling[:end]} | at)
            page.wait_for_timeout(180)
        keyboard.send("Input.insertText", {"text": word})
    expect(slow.translation).to_have_text("I like cats.")
    assert slow.box.input_value() == slow.query["text"] == "我喜欢猫"


def test_a_sentence_typed_before_the_first_picture_stays(visit):
    held = []
    visit.page.route("**/start/context.js", lambda route: held.append(route))
    visit.page.goto(visit.url)
    visit.box.select_text()
    visit.page.keyboard.type("I like tea.")
    expect(visit.page.locator('[data-view="context"]')).to_have_count(0)
    held[0].continue_()
    visit.settle()
    visit.go_to("Heads")
    assert visit.box.input_value() == visit.query["text"] == "I like tea."


def test_what_is_typed_while_the_connection_is_down_is_answered_when_it_returns(visit, en_de):
    sockets, is_down = [], False

    def connect(socket):
        if is_down:
            socket.close()
        else:
            sockets.append((socket, socket.connect_to_server()))

    visit.page.route_web_socket(re.compile("stream"), connect)
    page = visit.open("heads", text="I like tea.")
    is_down = True
    for end in sockets[0]:
        end.close()
    expect(page.locator('[data-test-connection-state="CONNECTED"]')).to_have_count(0)
    visit.box.fill("I like milk.")
    is_down = False
    expect(visit.translation).to_have_text(en_de.run("I like milk.").output)
    expect(page.locator(".thumbnail")).to_have_count(48)
    visit.problems.clear()  # the client logs the drop


def test_the_chapters_have_a_sentence_after_pages_that_have_none(visit):
    page = visit.open(tour=len(lessons.read("en/courses/tour")["step"]))
    visit.press("Finish")
    expect(visit.go_to("Heads").locator(".thumbnail")).to_have_count(48)
    visit.move("train")
    visit.press("中文")
    visit.go_to("多头")
    expect(visit.box).to_have_value(EXAMPLES["zh-en"]["sentences"]["first"]["text"])
    visit.move("train", text="")  # as a step that was saved on this page has it
    expect(visit.go_to("Heads").locator(".thumbnail")).to_have_count(48)
    assert page.url.partition("?")[0].endswith("/heads")


def test_the_model_menu_keeps_a_sentence_that_the_model_can_read(visit):
    page = visit.open("heads")

    def choose(title):
        page.click('[aria-controls="lab-models"]')
        page.locator("#lab-models a", has_text=title).first.click()
        visit.settle()
        return visit.box.input_value()

    visit.type("the cat went")
    assert choose("distilgpt2") == choose("Shakespeare") == "the cat went"
    assert choose("Chinese → English") == EXAMPLES["zh-en"]["sentences"]["first"]["text"]
    page.go_back()
    expect(visit.box).to_have_value("the cat went")


def test_pin_keeps_a_translation_of_ones_own(visit):
    page = visit.open("heads", text="I like tea.", target="Tee ist mein Lieblingsgetränk.")
    visit.press("Pin sentence")
    visit.type("I like milk.")
    pinned, current = page.locator('[data-view="head"] .two-columns > div').all()
    expect(pinned).to_contain_text("Lieblings")
    expect(current).to_contain_text("Milch")


def test_a_fold_is_part_of_the_address(visit):
    page = visit.open("heads")
    page.get_by_text("Show the code").click()
    expect(page.locator("pre")).to_contain_text("class MultiHeadAttention")
    page.reload()
    expect(page.locator("pre")).to_be_visible()
    visit.settle().locator("summary", has_text="Show the code").press("Enter")
    expect(page.locator("pre")).to_have_count(0)
    assert "open" not in visit.query


def test_an_unknown_page_says_so(visit):
    page = visit.open("nowhere", text="I like tea.")
    expect(visit.notes).to_contain_text("no page at that address")
    assert page.url == f"{visit.url}/?text=I+like+tea."
