"""A lesson as a file: what it keeps, and what is said of a broken one."""

import base64
import gzip
import json
import re
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transformer import InputError, lessons
from transformer.cli import main
from transformer.experiments.plan import read_plan
from transformer.messages import LESSONS
from transformer.page.host import Host
from transformer.page.state import read_state
from transformer.page.teaching import lesson_file, rules
from transformer.page.teaching.library import shipped
from transformer.page.teaching.links import standing_alone, stops
from transformer.page.teaching.plan import as_toml
from transformer.page.teaching.reading import read, read_file

NO_SUCH_OPTION = "answer must be the number of the right option, from 1 to 2, not"
GOOD = '''title = "Week 3"

[[step]]
title = "One"
note = """A note that quotes
[[step]]
link = 1"""

[[step]]
title = "Two"
page = "heads"
question = "Which?"
options = ["This", "That"]
answer = 2
link = { kind = "encoder", layer = 4 }
'''


@pytest.mark.parametrize("lang", lessons.LANGUAGES)
@pytest.mark.parametrize("name", shipped("en"))
def test_a_shipped_lesson_is_a_file_that_a_teacher_could_have_written(name, lang):
    plan = read_file(LESSONS / lang / "courses" / f"{name}.toml")
    assert plan.steps == shipped(lang)[name].steps
    copy = read(as_toml(standing_alone(plan)).encode(), "copy")
    assert stops(copy, name) == stops(plan, name)
    for stop in stops(plan, name):
        query = {key: str(value) for key, value in (stop["link"] | stop["reveal"]).items()}
        assert read_state(query, stop["page"], lang)[1] == {}
    if name[-2:].isdecimal():
        assert sum(step.minutes for step in plan.steps) == int(name[-2:])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"Two"', '"Two', "step 2, line 10: This is not valid TOML"),
        ('title = "Two"\n', "", "step 2, line 9: The title is missing"),
        ("question =", "qestion =", 'step 2, line 12: There is no key "qestion" here. Did you'),
        ('"heads"', '"../app"', 'step 2, line 11: page cannot be "../app"'),
        ("answer = 2", "answer = 3", "step 2, line 14: answer must be the number of the right"),
        ("layer = 4", "layer = 7", "step 2, line 15: layer = 7 does not exist"),
        ("layer = 4", 'off = "head.x"', "step 2, line 15: off = head.x does not exist"),
        ('"encoder"', '"middle"', 'step 2, line 15: kind cannot be "middle"'),
        ("answer = 2", "layer = 2", "step 2, line 14: layer is a parameter of the view"),
        ('["This", "That"]', '["This"]', "step 2, line 13: A question has 2 to 8 options"),
        ("answer = 2", 'answer = "3"', f'step 2, line 14: {NO_SUCH_OPTION} "3".'),
        ("answer = 2", "answer = true", f"step 2, line 14: {NO_SUCH_OPTION} true."),
        ("answer = 2", "answer = 1.5", f"step 2, line 14: {NO_SUCH_OPTION} 1.5."),
        ('"That"]\nanswer = 2', '"1"]\nanswer = "1"', 'step 2, line 14: answer = "1" could mean'),
        ("answer = 2", "a." * 20_000 + "a = 1", "step 2, line 14: A key can have at most 8 parts"),
        ("answer = 2", "[" + '"a" . ' * 9 + "a]", "step 2, line 14: A key can have at most 8"),
        ("answer = 2", "answer = 0x" + "f" * 5000, "step 2, line 14: A key or a number can have"),
        ("answer = 2", "a = [" + "{}," * 40_000 + "]", "step 2, line 14: A file can have at most"),
        ("answer = 2", "a = " + "[" * 5000, "step 2, line 15: This is not valid TOML"),
        ('"One"', "1", "step 1, line 4: title must be text"),
        ('title = "Two"', 'titel = "Two"', 'step 2, line 10: There is no key "titel" here. Did'),
        ('"Two"', '" "', "step 2, line 10: The title is missing"),
        ('"Two"', f'"{"x" * 201}"', "step 2, line 10: title has 201 characters"),
        ('"That"', f'"{"x" * 301}"', "step 2, line 13: options has 301 characters"),
        ('"That"', '""', "step 2, line 13: A question has 2 to 8 options"),
        ("layer = 4", f'text = "{"x" * 20_001}"', "step 2, line 15: text has 20,001 characters"),
        ("layer = 4", "text = []", "step 2, line 15: text must be text"),
        ("layer = 4", "zzz = 4", 'step 2, line 15: There is no key "zzz" here.'),
        ("layer = 4", 'note = "x"', "step 2, line 15: note belongs to the step, not to its link"),
        ("layer = 4", "beam = 9", "step 2, line 15: beam must be a number from 1 to 8, not 9."),
        ("layer = 4", 'view = "query"', 'step 2, line 15: view cannot be "query". It can be "jo'),
        ("layer = 4", 'model = "x", at = "y"', "step 2, line 15: This page or model has no at"),
        ("answer = 2", "minutes = nan", "step 2, line 14: minutes must be a number from 0"),
        ("answer = 2", 'spot = "a b"', "step 2, line 14: spot must be the name of a part"),
        ("answer = 2", "reveal = 1", "step 2, line 14: reveal must be a table of parameters"),
        ("answer = 2", 'reveal = "/block"', "step 2, line 14: The answer's view must be on the"),
        ('question = "Which?"', "", "step 2, line 13: options needs question"),
        ('options = ["This", "That"]', "", "step 2, line 14: answer needs options"),
        ('title = "Week 3"', 'language = "xx"', 'line 1: language cannot be "xx"'),
        (GOOD, "[step]", "line 1: Begin each step with a line [[step]]"),
        (GOOD, "[[step]]\n" * 201, "step 201, line 201: A lesson can have at most 200 steps"),
        ('title = "Week 3"', "version = 3", "line 1: This lesson has version 3"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_file_names_its_step_and_line(old, new, said):
    with pytest.raises(InputError) as refusal:
        read(GOOD.replace(old, new).encode(), "week.toml")
    assert str(refusal.value).startswith(f"week.toml, {said}")
    assert "行" in refusal.value.worded("zh")


@pytest.mark.parametrize("step", [{"\ud800": 1}, {"title": "\ud800"}, {"link": {"\ud800": 1}}])
def test_half_a_character_in_the_editors_json_is_refused(step):
    with pytest.raises(rules.Fault):
        rules.checked({"title": "x", "step": [{"title": "y"} | step]})


@pytest.mark.parametrize("answer", ['"2"', "' 2'", "2.0", '"２"', '"That"'])
def test_an_answer_is_read_as_it_was_meant(answer):
    assert read(GOOD.replace("answer = 2", f"answer = {answer}").encode(), "x").steps[1].answer == 2


def test_quotes_may_be_put_round_a_number_and_left_off_a_choice():
    text = """version = "1"
    [[step]]
    title = "Bits"
    question = "Does it fit?"
    options = [true, false]
    page = "cache"
    link = { precision = 8, layer = "2" }"""
    [step] = read(text.encode(), "x").steps
    assert (step.options, step.link) == (["true", "false"], {"precision": "8", "layer": 2})


@pytest.mark.parametrize("quotes", ['"', "'", '"""', "'''"])
def test_dots_in_text_and_in_comments_are_no_key(quotes):
    dots = "a." * 50
    text = GOOD.replace('"Two"', f"{quotes}{dots}{quotes}  # {dots}")
    assert read(text.encode(), "x").steps[1].title == dots


@pytest.mark.parametrize(
    ("text", "said"),
    [("\n" + "a." * 20_000 + "a = 1", "line 2: A key can have"), ("#" * 500_001, "500 kB")],
    ids=["deep", "large"],
)
def test_an_experiments_file_has_the_same_limits(tmp_path, text, said):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=said):
        read_plan(file, tmp_path)


def exported(*steps):
    plan = rules.checked({"title": "x", "step": [*steps]})
    return lesson_file.lesson_file(plan, "en", Host())[0]


def test_an_export_of_too_many_long_sentences_is_refused_before_any_is_run(monkeypatch):
    monkeypatch.delattr(lesson_file, "render")
    step = {"title": "x", "page": "heads", "link": {"text": "the cat " * 25}}
    with pytest.raises(InputError, match="more than 80,000"):
        exported(*[step] * 200)


def test_an_export_stops_at_the_step_that_passes_its_size(monkeypatch):
    monkeypatch.setattr(lesson_file, "MOST_MEGABYTES", 1)
    step = {"title": "x", "page": "heads", "link": {"text": "the cat " * 25}}
    with pytest.raises(InputError, match=r"By step [12], .* 1 MB"):
        exported(*[step] * 5)


def test_an_export_grows_with_its_steps_and_not_with_their_square():
    def unpacked(count):
        file = exported(*[{"title": "x", "page": "train", "link": {"other": "x" * 2000}}] * count)
        return len(gzip.decompress(base64.b64decode(re.search('id="scenes">([^<]*)', file)[1])))

    assert unpacked(40) < 2.3 * unpacked(20)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_it_is_read_as_an_editor_saved_it(encoding):
    title = "第三周：注意力机制与位置编码的课堂讲义"
    text = GOOD.replace("Week 3", title).replace("\n", "\r\n")
    plan = read(text.encode(encoding), "x")
    assert (plan.title, len(plan.steps)) == (title, 2)


@given(st.text(max_size=30) | st.text("\"'\\\n\r\t\x1b#[]", max_size=8))
def test_any_text_comes_back_from_the_file(text):
    plan = rules.checked({"title": "x", "step": [{"title": f"a{text}b", "link": {"text": text}}]})
    [step] = read(as_toml(plan).encode(), "x").steps
    assert (step.title, step.link) == (f"a{text}b", {"text": text})


def test_an_address_is_taken_apart_and_keeps_the_view_that_it_showed():
    address = "https://lab.example/attention/attention?lang=zh&text=a+b&tour=3&present=1"
    plan = rules.checked({"title": "x", "step": [{"title": "y", "link": address}]})
    [stop] = stops(plan, "x")
    assert stop["page"] == "attention"
    assert stop["link"] == {"text": "a b", "view": "reads", "lesson": "x"}


def test_a_link_cannot_name_a_file_as_its_lesson():
    for name in (str(LESSONS / "en" / "courses" / "tour.toml"), "../en/courses/tour"):
        state, corrections = read_state({"lesson": name, "tour": "2"}, "", "en")
        assert (state.tour, corrections) == (0, {"lesson": None, "tour": None})
    assert read_state({"lesson": "paper-45", "tour": "99"}, "", "en")[1] == {"tour": 14}


def test_an_export_says_which_steps_have_no_picture(tmp_path, capsys):
    more = '[[step]]\ntitle = "3"\npage = "train"\n[[step]]\ntitle = "4"\nlink.model = "gpt2"\n'
    (file := tmp_path / "week.toml").write_text(GOOD + more)
    assert main(["export", "--lesson", str(file), "--out", str(tmp_path / "week.html")]) == 0
    first, second, *_, last = capsys.readouterr().err.splitlines()
    assert "made on an earlier model" in last
    assert first.startswith("Step 3 has no picture. This page needs the running app")
    assert second.startswith("Step 4 has no picture. This step needs the model gpt2")
    assert main(["export", "--lesson", str(file), "--out", str(file)]) == 1
    assert file.read_text() == GOOD + more


def test_the_manuals_example_is_a_lesson():
    manual = (LESSONS.parents[1] / "docs" / "lessons.md").read_text(encoding="utf-8")
    example = manual.split("```")[1].removeprefix("toml\n")
    assert [step.page for step in read(example.encode(), "x").steps] == ["heads", "positions", ""]
    with pytest.raises(InputError) as refusal:
        read(example.replace("answer = 2", "answer = 3").encode(), "week3.toml")
    assert str(refusal.value) in manual


def test_a_step_holds_a_conversation_that_is_longer_than_a_note_may_be():
    earlier = json.dumps(["Why?", "Understanding internationally " * 200])
    step = {"title": "Chat", "link": f"/chat?{urlencode({'earlier': earlier})}"}
    plan = rules.checked({"title": "Week 3", "step": [step]}, str)
    assert read(as_toml(plan).encode(), "copy").steps[0].link["earlier"] == earlier
