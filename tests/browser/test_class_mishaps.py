"""What goes wrong in a class: a typo, a mistaken End, a network cut, a slip of the finger."""

import base64
import gzip
import re

from playwright.sync_api import expect

from tests.browser.test_course import app, row, teacher  # noqa: F401

PHONE = {"locale": "zh-CN", "viewport": {"width": 390, "height": 844}}
ASKS = {"title": "Guess", "question": "Wich?", "options": ["This", "That"], "answer": 2}
LESSON = {"title": "Mishaps", "step": [{"title": "First"}, ASKS | {"because": "So."}]}


def post(visit, route, body=None, **query):
    return visit.context.request.post(f"{visit.url}/lab/{route}", data=body, params=query).json()


def cut(visit):
    """Returns what mends the network. The page's own connection to Streamlit stays."""
    visit.page.route("**/lab/**", lambda route: route.fulfill(body="The Wi-Fi's sign-in page"))
    return lambda: visit.page.unroute("**/lab/**")


def test_votes_outlast_a_network_cut_an_edit_and_a_mistaken_end(teacher, visitor):  # noqa: F811
    page, tally = teacher.page, teacher.page.locator(".tallied strong")
    post(teacher, "lesson", LESSON)
    teacher.press("Lessons")
    row(page, "Mishaps").get_by_text("Lead the class").click()
    expect(page.locator(".tour")).to_contain_text("The class follows you")
    teacher.press("Next")
    ann = visitor(**PHONE)
    ann.page.goto(ann.url)
    expect(ann.page.get_by_role("button", name="That")).to_be_enabled()
    mend = cut(ann)
    ann.press("That")
    expect(ann.page.locator(".tour")).to_contain_text("网络断开了")
    ann.page.reload()
    expect(ann.page.locator(".tour")).to_contain_text("Wich?")
    mend()
    expect(tally).to_have_text(["0", "1"])

    teacher.press("Lessons")
    row(page, "Mishaps").get_by_text("Edit").click()
    row(page, "Guess").get_by_text("Edit").click()
    page.get_by_label("Question", exact=True).fill("Which?")
    page.get_by_label("Options, one").press("Control+Home")
    page.keyboard.type("New\n", delay=30)
    expect(page.get_by_label("The right option").locator(":checked")).to_have_text("That")
    page.keyboard.press("Escape")
    page.reload()
    teacher.press("Lessons")
    expect(page.get_by_text("is not saved yet")).to_be_visible()
    teacher.press("Go on writing")
    expect(page.get_by_label("Options, one")).to_have_value("New\nThis\nThat")
    teacher.press("Save")
    teacher.press("Move step 2 up")
    expect(page.locator("dialog li").first).to_contain_text("0 / 0 / 1")
    expect(page.get_by_text("is not saved yet")).to_have_count(0)
    teacher.press("Close")
    for visit in (teacher, ann):
        expect(visit.page.locator(".tour .moves")).to_contain_text("1 / 2")
    expect(tally).to_have_text(["0", "0", "1"])
    expect(ann.page.locator(".tour")).to_contain_text("Which?")
    expect(ann.page.locator('.tour [aria-pressed="true"]')).to_have_text("That")

    teacher.press("End")
    expect(ann.page.locator(".tour")).to_have_count(0)
    teacher.press("Resume at step 1")
    expect(tally).to_have_text(["0", "0", "1"])
    teacher.press("End")
    teacher.press("Lessons")
    row(page, "Mishaps").get_by_text("Lead the class").click()
    expect(tally).to_have_text(["0", "0", "0"])
    teacher.press("Lessons")
    row(page, "Mishaps").get_by_text("Edit").click()
    expect(page.locator(".sittings li")).to_have_count(2)
    row(page, "That: 1").get_by_text("Resume").click()
    expect(tally).to_have_text(["0", "0", "1"])
    ann.press("跟上老师")
    teacher.press("Reveal")
    expect(ann.page.locator(".tour .right")).to_contain_text("That")
    teacher.press("End")


def test_a_lesson_files_answer_waits_until_the_teacher_shares_it(teacher, visitor):  # noqa: F811
    ann, heard = visitor(), []
    ann.page.on("websocket", lambda socket: socket.on("framereceived", heard.append))
    expect(ann.open(lesson="week", tour=2, reveal=1).locator(".tour")).to_contain_text("will ask")
    file = ann.context.request.get(f"{ann.url}/lab/lesson-html?name=week").text()
    assert b"without positions" in b"".join(heard) and b"secret" not in b"".join(heard)
    packed = base64.b64decode(re.search('id="scenes">([^<]*)', file)[1])
    assert b"without positions" in (scenes := gzip.decompress(packed)) and b"secret" not in scenes
    teacher.press("Lessons")
    row(teacher.page, "Week 3").get_by_text("Steps", exact=True).click()
    teacher.press("Students may open it, with its answers", "switch")
    expect(teacher.page.get_by_role("switch", checked=True)).to_be_visible()
    expect(ann.open(lesson="week", tour=2, reveal=1).locator(".tour")).to_contain_text("secret")


def test_homework_outlasts_a_network_cut_and_a_slip_of_the_finger(teacher, visitor):  # noqa: F811
    items = ["exercise/attention", "question/same-qkv"]
    name = post(teacher, "homework", {"title": "Week 1", "items": items})["name"]
    ann = visitor(viewport=PHONE["viewport"], color_scheme="dark")
    page = ann.open("homework", homework=name)
    page.get_by_label("Name or student number").fill("Ann")
    ann.press("Begin")
    box, choice = page.locator("[data-item] input"), page.locator("[data-item]").last
    ann.press("Not you? Close this sheet")  # and the question is answered with Cancel
    mend = cut(ann)
    choice.get_by_text("Yes").click()
    box.press_sequentially("-1.25", delay=500)  # while the other answer is tried again and again
    box.press("Enter")
    expect(page.get_by_text("No connection")).to_have_count(2)
    ann.open("heads")
    mend()
    marks = teacher.open("homework", homework=name, marks=1).locator("tbody tr").first
    expect(marks.locator("[data-tip^='-1.25']")).to_be_visible()
    expect(ann.open("homework", homework=name).get_by_text("2 of 2 answered")).to_be_visible()

    post(teacher, "homework-stage", name=name, stage="released")
    page.reload()
    expect(page.get_by_text("of 2 right")).to_be_visible()
    score = page.get_by_text("of 2 right").inner_text().replace(" of ", " / ")[:5]
    right = choice.locator(".right").inner_text()
    post(teacher, "homework-stage", name=name, stage="open")
    page.reload()
    choice.get_by_role("button", name=right).click()
    expect(choice).to_contain_text("earns no mark")
    teacher.page.reload()
    expect(marks).to_contain_text("(✓)")
    expect(marks).to_contain_text(score)
    post(teacher, "homework-delete", name=name)


def test_a_mock_interview_keeps_its_score_through_a_cut_and_new_homework(teacher, visitor):  # noqa: F811
    ann, asked = visitor(), []
    page = ann.open("questions", view="mock")
    mend = cut(ann)
    ann.press("Start the interview")
    for _ in range(3):
        asked.append(page.locator("[data-question]").get_attribute("data-question"))
        page.locator(".options button").first.click()
        ann.press("Next")
    ann.press("Finish")
    score = page.locator(".asked h2").inner_text()
    page.wait_for_timeout(600)  # until it has tried to send them
    with page.expect_response(lambda reply: "/lab/answers" in reply.url and "due" in reply.text()):
        mend()
    items = [f"question/{one}" for one in asked]
    name = post(teacher, "homework", {"title": "Those", "items": items})["name"]
    page.evaluate("localStorage.clear()")  # so the score comes from the server's copy
    ann.open("questions", view="mock")
    expect(page.locator(".asked h2")).to_have_text(score)
    expect(page.get_by_text("set as homework")).to_have_count(3)
    ann.press("Progress by topic")
    expect(page.locator(".asked h2")).to_contain_text("of 3 answered")
    post(teacher, "homework-delete", name=name)
