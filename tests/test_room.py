"""Users' lessons on a server, and a class that follows one."""

import json

import pytest

from tests.course import Person, people  # noqa: F401
from transformer.page.teaching import rules
from transformer.server.browser_host import BrowserHost
from transformer.server.classroom import browser_library, edits, lesson_routes, room
from transformer.server.classroom import teacher as teachers

ASKS = {
    "title": "Guess",
    "page": "heads",
    "question": "Which?",
    "options": ["This", "That"],
    "answer": 2,
    "because": "SECRET",
    "cue": "CUE",
    "reveal": {"off": "scale"},
}
LESSON = {"title": "Week 3", "step": [{"title": "First"}, ASKS]}


@pytest.fixture
def led(people):  # noqa: F811
    """Everyone, the lesson's name, and its poll, at which the class is."""
    name = people[0].post("lesson", LESSON)["name"]
    seen = people[0].post("lead", lesson=name, step=2, starts=1, leader="tab")["room"]
    return *people, name, seen["poll"]


def test_a_lesson_is_its_authors_until_the_teacher_shares_it(people):  # noqa: F811
    teacher, ann, bo = people
    hers, shared = (one.post("lesson", LESSON)["name"] for one in (ann, teacher))
    for reader, name in ((bo, hers), (teacher, hers), (bo, shared)):
        for route in ("lesson", "lesson-toml", "lesson-html"):
            assert "not on this server" in reader.get(route, name=name)["problem"]
    assert "problem" in bo.post("lesson", LESSON | {"title": "Mine"}, name=hers, revision=1)
    bo.post("lesson-delete", name=hers)
    assert ann.get("lesson", name=hers)["content"]["title"] == "Week 3"
    assert "problem" in ann.post("lesson-share", name=hers, shared=1)
    teacher.post("lesson-share", name=shared, shared=1)
    assert [one["name"] for one in bo.get("lessons")["teachers"]] == [shared]
    file = bo.send("GET", "lesson-toml", {"name": shared}).text
    assert "SECRET" in file and "CUE" not in file


def test_a_stale_tab_does_not_undo_a_newer_change(people):  # noqa: F811
    _, ann, _ = people
    name = ann.post("lesson", LESSON)["name"]
    assert ann.post("lesson", LESSON | {"title": "New"}, name=name, revision=1)["revision"] == 2
    assert "another tab" in ann.post("lesson", LESSON, name=name, revision=1)["problem"]
    assert ann.get("lesson", name=name)["content"]["title"] == "New"


def test_no_student_leads(led):
    teacher, ann, _, name, poll = led
    for route in ("lead", "room-end", "ask-again"):
        answer = ann.post(route, lesson=name, step=1, starts=1, leader="tab", poll=poll)
        assert "teacher" in answer["problem"]
    assert ann.send("GET", "teacher", {"key": "0" * 32}).status_code == 403
    assert ann.get("room")["room"]["number"] == 2
    teacher.post("teacher-leaves")
    assert "problem" in teacher.post("room-end")


def test_the_answer_reaches_students_only_with_the_reveal(led):
    teacher, ann, _, name, _ = led

    def all_that_she_gets():
        file = ann.send("GET", "lesson-toml", {"name": name}).text
        return json.dumps(
            [
                ann.get("room"),
                ann.get("room", known="x", student=1),
                ann.get("lesson", name=name),
                file,
            ]
        )

    before = all_that_she_gets()
    assert "Which?" in before
    assert not [word for word in ("SECRET", "scale", "answer", "CUE", "tally") if word in before]
    teacher.post("lead", lesson=name, step=2, revealed=1, leader="tab")
    assert "SECRET" in all_that_she_gets() and "CUE" not in all_that_she_gets()
    teacher.post("room-end")
    assert "problem" in ann.get("lesson", name=name)


def test_a_browser_has_one_vote_until_the_reveal(led):
    teacher, ann, bo, name, poll = led
    for voter, choice in ((ann, 1), (ann, 2), (bo, 2), (bo, 3), (teacher, 1)):
        voter.vote(poll, choice)
    assert teacher.get("room")["room"]["tally"] == [0, 2]
    assert [one.get("room", known="x", student=1)["room"]["vote"] for one in led[:2]] == [0, 2]
    assert "not counted" in ann.vote("an earlier one", 1)["problem"]
    teacher.post("lead", lesson=name, step=2, revealed=1, leader="tab")
    teacher.post("lead", lesson=name, step=2, leader="tab")
    assert "closed" in ann.vote(poll, 1)["problem"]
    assert ann.vote(poll, 2)["room"]["vote"] == 2  # the same vote, sent again
    assert teacher.get("lesson", name=name)["tallies"] == {"2": [0, 2]}
    assert ann.get("lesson", name=name)["tallies"] == {}
    teacher.post("ask-again", poll=poll)
    ann.vote(poll, 1)
    assert teacher.get("room")["room"]["tally"] == [1, 0]


def test_votes_stay_with_a_question_that_is_moved(led):
    teacher, ann, _, name, poll = led
    ann.vote(poll, 1)
    moved = teacher.post("lesson", LESSON | {"step": LESSON["step"][::-1]}, name=name, revision=1)
    assert moved["tallies"] == {"1": [1, 0]}


def test_only_the_leading_tab_moves_the_class_and_a_forgotten_class_ends(led, monkeypatch):
    teacher, ann, _, name, _ = led
    known = ann.get("room")["revision"]
    assert teacher.post("lead", lesson=name, step=1, leader="other")["room"]["number"] == 2
    teacher.post("lead", lesson=name, step=1, leader="other", starts=1)
    assert ann.get("room", known=known, student=1)["room"]["number"] == 1
    monkeypatch.setattr(room, "IDLE_HOURS", 0)
    assert ann.get("room")["room"] is None


def edit(teacher, name, *steps):
    revision = teacher.get("lesson", name=name)["revision"]
    return teacher.post("lesson", LESSON | {"step": steps}, name=name, revision=revision)


def kept_votes(teacher, name):
    """For each sitting, the last one first, the votes of its polls by the options' words."""
    return [
        [dict(zip(poll["options"], poll["counts"], strict=True)) for poll in sitting["polls"]]
        for sitting in teacher.get("lesson", name=name)["sittings"]
    ]


@pytest.mark.parametrize(
    ("change", "tally", "hers"),
    [
        ({"question": "Which one?"}, [1, 1], 2),
        ({"title": "Another", "question": "Wich?"}, [1, 1], 2),
        ({"options": ["Thsi", "that."]}, [1, 1], 2),
        ({"options": ["New", "This", "That"]}, [0, 1, 1], 3),
        ({"options": ["That", "New", "This"]}, [1, 0, 1], 1),
        ({"options": ["This", "Neither"]}, [1, 0], 0),
        ({"question": "Is a mask needed here?"}, [0, 0], 0),
    ],
)
def test_after_an_edit_each_vote_stays_with_its_option(led, change, tally, hers):
    teacher, ann, bo, name, poll = led
    ann.vote(poll, 2)
    bo.vote(poll, 1)
    assert edit(teacher, name, {"title": "First"}, ASKS | change)["tallies"] == {"2": tally}
    if any(tally):  # from a card that still has the old options
        assert "changed" in bo.vote(poll, 2)["problem"]
    assert (teacher.get("room")["room"]["tally"], ann.get("room")["room"]["vote"]) == (tally, hers)
    assert sum(kept_votes(teacher, name)[0][0].values()) == 2
    assert edit(teacher, name, {"title": "First"}, ASKS)["tallies"] == {"2": [1, 1]}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Teh decoder", "The decoder", True),
        ("Notat all", "Not at all!", True),
        ("编玛器", "编码器", True),
        ("The encoder", "The decoder", False),
        ("It increases", "It decreases", False),
        ("Head A", "Head B", False),
        ("0.25", "0.35", False),
        ("−1", "1", False),
        ("会变大", "会变小", False),
        ("会变", "不会变", False),
    ],
)
def test_an_option_is_the_same_only_if_a_typo_was_mended(old, new, is_same):
    assert bool(edits.same_options([old], [new])) == is_same


def test_the_class_stays_at_its_step_when_steps_before_it_come_and_go(led):
    teacher, ann, _, name, poll = led
    ann.vote(poll, 1)
    twin = ASKS | {"title": "Guess first"}
    for steps, at in (([twin, {"title": "First"}, ASKS], 3), ([ASKS, twin], 1)):
        edit(teacher, name, *steps)
        seen = teacher.get("room")["room"]
        assert (seen["number"], seen["title"], seen["tally"]) == (at, "Guess", [1, 0])


def test_a_shown_answer_stays_shown_and_its_poll_closed_after_a_typo_is_mended(led):
    teacher, ann, _, name, _ = led
    teacher.post("lead", lesson=name, step=2, revealed=1, leader="tab")
    edit(teacher, name, {"title": "First"}, ASKS | {"question": "Which one?"})
    seen = ann.get("room")["room"]
    assert seen["revealed"] and not seen["open"]


def test_each_sitting_keeps_its_votes_and_can_be_resumed(led):
    teacher, ann, bo, name, poll = led
    first = ann.vote(poll, 1)["room"]["sitting"]
    teacher.post("room-end")
    assert teacher.get("lessons")["last"] == {name: {"id": first, "step": 2}}
    again = teacher.post("lead", lesson=name, step=2, starts=1, leader="tab")["room"]
    assert again["tally"] == [0, 0]
    assert "problem" in ann.post("vote", poll=poll, choice=2, sitting=first)
    bo.vote(poll, 2)
    assert kept_votes(teacher, name) == [[{"This": 0, "That": 1}], [{"This": 1, "That": 0}]]
    edit(teacher, name, ASKS | {"options": ["That", "This"]})
    assert "teacher" in ann.post("room-resume", lesson=name, sitting=first)["problem"]
    assert "problem" in teacher.post("room-resume", lesson="tour", sitting=first)
    resumed = teacher.post("room-resume", lesson=name, sitting=first, leader="tab")["room"]
    assert (resumed["number"], resumed["tally"], resumed["open"]) == (1, [0, 1], True)
    assert ann.get("lesson", name=name)["sittings"] == [] and not ann.get("lessons")["last"]


def test_a_browser_keeps_its_lessons_when_it_becomes_the_teachers_and_when_it_stops(people):  # noqa: F811
    other_device, laptop, student = people
    name = laptop.post("lesson", LESSON)["name"]
    laptop.send("GET", "teacher", {"key": teachers.key()})
    for browser in (laptop, other_device):
        assert [one["name"] for one in browser.get("lessons")["own"]] == [name]
        assert edit(browser, name, ASKS)["own"]
    assert "problem" in student.get("lesson", name=name)
    assert laptop.post("lesson-share", name=name, shared=1)["shared"]
    assert [one["name"] for one in student.get("lessons")["teachers"]] == [name]
    assert laptop.post("lead", lesson=name, step=1, starts=1)["room"]["lesson"] == name
    laptop.post("teacher-leaves")
    assert [one["name"] for one in laptop.get("lessons")["own"]] == [name]


@pytest.fixture
def offer(monkeypatch):
    """As `serve --lesson week.toml` does."""

    def offering(*steps):
        plan = rules.checked(LESSON | {"step": [*steps]})
        monkeypatch.setitem(browser_library._offered, "week", plan)

    return offering


def test_a_lesson_files_answers_are_withheld_until_they_are_shown_or_shared(people, offer):  # noqa: F811
    teacher, ann, _ = people
    second = ASKS | {"question": "And then?", "because": "LATER"}
    offer(ASKS, second)

    def known():
        plans = (BrowserHost(ann.cookies, "").library.find("week", lang) for lang in ("en", "zh"))
        file = ann.send("GET", "lesson-toml", {"name": "week"}).text
        everything = f"{[*plans]} {file} {ann.get('lesson', name='week')} {ann.get('room')}"
        assert "Which?" in file
        return [word for word in ("SECRET", "LATER", "scale", "CUE") if word in everything]

    assert known() == []
    teacher.post("lead", lesson="week", step=1, starts=1, leader="tab")
    teacher.post("room-end")
    assert known() == []
    teacher.post("lead", lesson="week", step=1, revealed=1, starts=1, leader="tab")
    teacher.post("lead", lesson="week", step=2, leader="tab")
    teacher.post("room-end")
    assert known() == ["SECRET", "scale"]
    assert "problem" in ann.post("lesson-share", name="week", shared=1)
    teacher.post("lesson-share", name="week", shared=1)
    assert known() == ["SECRET", "LATER", "scale"]
    teacher.post("lead", lesson="week", step=1, starts=1, leader="tab")
    assert known() == []
    teacher.post("room-end")
    offer(ASKS, second | {"question": "Next week's?"})
    assert known() == []


def test_votes_outlast_a_restart_with_a_mended_file(people, offer):  # noqa: F811
    teacher, ann, _ = people
    offer(ASKS)
    poll = teacher.post("lead", lesson="week", step=1, starts=1)["room"]["poll"]
    ann.vote(poll, 2)
    offer({"title": "First"}, ASKS | {"question": "Which one?", "options": ["That", "This"]})
    seen = teacher.get("room")["room"]
    assert (seen["number"], seen["tally"]) == (2, [1, 0])


def test_a_students_export_does_not_hold_up_the_teachers(people, offer, monkeypatch):  # noqa: F811
    teacher, ann, _ = people
    offer(ASKS)
    meanwhile = []

    def exporting(plan, *_):
        if plan.steps[0].held:
            others = (teacher, Person(ann.client))
            meanwhile.extend(
                one.send("GET", "lesson-html", {"name": "week"}).text for one in others
            )
        return "The file", []

    monkeypatch.setattr(lesson_routes, "lesson_file", exporting)
    assert ann.send("GET", "lesson-html", {"name": "week"}).text == meanwhile[0] == "The file"
    assert "Try again" in meanwhile[1]
