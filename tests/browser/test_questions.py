import io
import json
from datetime import UTC, datetime, timedelta

from PIL import Image
from playwright.sync_api import expect

from tests.test_first_release import recorded
from tests.test_revision import notes_in
from transformer import lessons
from transformer.chapters.questions.exercises import exercises
from transformer.chapters.questions.interview import questions


def test_every_proof_opens(visitor):
    """In alternate languages; tests/test_questions.py reads every link in both."""
    visit = visitor(reduced_motion="reduce")
    page = visit.open("questions")
    for number in range(len(questions("en"))):
        question = questions(lang := lessons.LANGUAGES[number % 2])[number]
        if question["page"] is None:
            continue
        visit.move(question["page"], **question["changes"])
        expect(
            page.locator(".drawing, .js-plotly-plot, .conclusion, .coding").first
        ).to_be_visible()
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
        mended = lessons.read(f"{lang}/frame")["note"]["corrected"][:10]
        assert mended not in visit.notes.inner_text(), question["id"]
        if question["page"] == "experiments":
            expect(page.locator(".conclusion")).to_be_visible()


def asked(page):
    """The question on screen."""
    name = page.locator("[data-question]").get_attribute("data-question")
    return next(one for one in questions("en") if one["id"] == name)


def answer(page, right):
    page.locator(".column button").nth((asked(page)["answer"] + (not right)) % 3).click()
    expect(page.locator(".conclusion")).to_contain_text("In 30 seconds")


def test_a_proof_that_lies_in_a_fold_is_scrolled_to(visit):
    page = visit.open("questions", view="interview", question=7)
    answer(page, True)
    visit.press("See the proof →", "link")
    expect(page.locator(".st-key-fold-code summary")).to_be_in_viewport()
    expect(page.locator(".st-key-fold-code code").first).to_be_in_viewport()


def test_answering_ends_in_a_score_and_a_sheet_that_prints(visit):
    page = visit.open("questions")
    answer(page, right=True)
    visit.open("questions", question=2, mode="recall")
    expect(page.locator(".conclusion")).to_have_count(0)
    visit.press("Show the model answer")
    visit.press("Not quite")
    missed, count = asked(page), len(questions("en"))
    visit.press("Progress")
    expect(page.locator(".asked")).to_contain_text(f"1 right of 2 answered, out of {count}")
    expect(page.locator(".asked li")).to_contain_text(missed["question"])
    expect(
        page.locator(".standing", has_text=missed["topic"]).first.locator(".wrong")
    ).to_be_visible()
    visit.press("Revision sheet")
    expect(page.locator(".entry .warn")).to_have_count(1)
    printed = page.locator(".entry > p:first-child > strong:first-child").all_inner_texts()
    assert [int(text.partition(".")[0]) for text in printed[:count]] == [*range(1, count + 1)]
    assert 5 <= page.pdf().count(b"/Type /Page\n") <= 25
    page.emulate_media(media="print")
    expect(page.locator("nav")).to_be_hidden()


def test_the_revision_sheet_prints_dark_on_white_in_the_dark_theme(visitor):
    page = visitor(color_scheme="dark").open("questions", view="sheet")
    page.emulate_media(media="print")
    darkest, lightest = Image.open(io.BytesIO(page.screenshot())).convert("L").getextrema()
    assert darkest < 80 and lightest == 255
    expect(page.locator(".stApp")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_top_bar_returns_from_a_proof_to_the_same_question(visit):
    page = visit.open("questions", question=17)
    answer(page, right=False)
    visit.press("See the proof →", "link")
    expect(page.locator("[data-question]")).to_have_count(0)
    visit.go_to("Questions")
    expect(page.locator("[data-question]")).to_have_attribute("data-question", "padding")
    expect(page.locator(".column .wrong")).to_have_count(1)
    page.go_back()
    expect(visit.box).to_be_visible()
    visit.open("questions", question=7)
    answer(page, right=True)
    visit.press("Write it yourself →", "link")
    expect(page.locator("[data-practice]")).to_have_attribute("data-practice", "multi-head")
    page.go_back()
    expect(page.locator("[data-question]")).to_have_attribute("data-question", "write-it")


def test_a_retry_forgets_no_miss_and_a_right_answer_comes_back_later(visit):
    for number in (3, 5, 9):
        answer(page := visit.open("questions", question=number), right=False)
    visit.press("Progress")
    expect(page.locator(".verdicts li", has_text="in 10 minutes")).to_have_count(3)
    visit.press("Try the misses again (3)")
    expect(page.locator(".conclusion")).to_have_count(0)
    answer(page, right=True)
    visit.press("Next")
    page.reload()
    answer(visit.settle(), right=False)
    visit.press("Next")
    with page.expect_response(lambda r: '"ended":1' in (r.request.post_data or "")):
        visit.press("Skip")
    expect(page.locator(".conclusion")).to_contain_text("1 right, 1 missed, 1 skipped")
    expect(page.get_by_role("button", name="Try the misses again (2)")).to_be_visible()
    expect(page.locator(".verdicts li").last).to_contain_text("in 1 day")

    page.evaluate("localStorage.clear()")  # the server has them too
    visit.open("questions", view="review")
    expect(page.locator(".asked h2")).to_contain_text("1 right of 3 answered")
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=11))
    visit.open("questions", view="review")
    expect(page.get_by_role("button", name="Review what is due (2)")).to_be_visible()


def test_two_tabs_add_up_and_another_browser_sees_neither(visit, visitor):
    page, second = visit.open("questions", question=3), visit.context.new_page()
    second.goto(f"{visit.url}/questions?question=5")
    answer(second, right=True)
    answer(page, right=True)
    visit.press("Progress")
    expect(page.locator(".asked h2")).to_contain_text("2 right of 2 answered")
    other = visitor().open("questions", view="review")
    expect(other.locator(".asked h2")).to_contain_text("0 right of 0 answered")


def test_a_mock_interview_has_ten_topics_and_a_clock_that_outlasts_a_proof(visit):
    page, topics = visit.open("questions", view="mock"), set()
    visit.press("Start the interview")
    for turn in range(10):
        topics.add(asked(page)["topic"])
        answer(page, right=turn < 7)
        if turn == 4:
            visit.go_to("Heads")
            visit.go_to("Questions")
            expect(page.locator("[data-question]")).to_contain_text("5 / 10")
        visit.press("Next")
    assert len(topics) == 10
    expect(page.locator(".asked h2")).to_contain_text("7 of 10 right")
    visit.press("Another interview")
    expect(page.get_by_role("timer")).to_be_visible()
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=16))
    expect(page.locator(".asked")).to_contain_text("0 of 10 right, in 15:00")
    expect(page.locator(".asked")).to_contain_text("Time ran out")


def test_the_deck_for_anki_downloads_in_the_pages_language(visit):
    page = visit.open("questions", view="review", lang="zh")
    with page.expect_download() as download:
        page.locator("a[download]", has_text="Anki").click()
    assert download.value.suggested_filename == "attention-lab-zh.apkg"
    assert len(notes_in(download.value.path().read_bytes())) == len(questions("zh"))


def test_a_pencil_answer_is_checked(visit):
    card = visit.open("questions", view="pencil", seed=7).locator('[data-exercise="norm"]')
    answer = exercises(7, lessons.read("en/questions")["exercise"])[2]["answer"]
    right = f"{answer:.2f}"
    for typed, verdict in (
        (right, "Right"),
        ("9", "Not yet"),
        (right.replace(".", "。"), "Right"),  # from a Chinese keyboard
        ("abc", "not a number"),
    ):
        card.locator("input").fill(typed)
        card.locator("input").press("Enter")
        expect(card.get_by_role("status")).to_contain_text(verdict)


def test_scores_kept_by_the_first_release_are_shown(visit):
    answers = recorded("answers") | {"formula": {"right": False}}
    kept = {"attention-lab-answers": json.dumps(answers), "attention-lab-tour": "5"}
    visit.context.add_init_script(f"Object.assign(localStorage, {json.dumps(kept)})")
    page = visit.open("questions", question=999)
    expect(page.locator(".asked")).to_contain_text(f"{len(answers) - 1} right of {len(answers)}")
    expect(page.locator(".invite")).to_contain_text("5")
