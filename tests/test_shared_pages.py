"""Students on one address share its page, and nothing that is another's comes with it."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import Request, urlopen

import pytest

from benchmarks.serving import CLASSROOM, server
from benchmarks.students import Student
from tests.waiting import result_of
from transformer.server.shared_pages import SharedPages

LESSON = """
title = "Week"
[[step]]
title = "Guess"
page = "heads"
link = { text = "I like tea." }
question = "Which?"
options = ["This", "That"]
answer = 2
because = "A secret reason."
"""


def test_one_draws_while_the_others_wait_for_it():
    pages, draws = SharedPages(most=4, seconds=60), []

    def draw():
        draws.append(1)
        time.sleep(0.1)
        return "page"

    with ThreadPoolExecutor(8) as pool:
        reused = list(pool.map(lambda _: pages.reuse_or_draw("step", draw), range(8)))
    assert len(draws) == 1 and reused.count("page") == 7


def test_a_page_that_failed_or_was_personal_is_drawn_again():
    pages = SharedPages(most=4, seconds=60)
    with pytest.raises(ZeroDivisionError):
        pages.reuse_or_draw("step", lambda: 1 / 0)
    assert pages.reuse_or_draw("step", lambda: None) is None
    assert pages.reuse_or_draw("step", lambda: "first") is None
    assert pages.reuse_or_draw("step", lambda: "second") == "first"


class Reader(Student):
    async def read(self, link):
        """Everything that the page sends, each element with its place."""
        self.got, self.choices = [], link
        await self.arrive("I like tea.")
        await self.leave()
        return self.got

    def _read(self, heard, answer):
        if heard.HasField("delta"):
            self.got.append((list(heard.metadata.delta_path), heard.delta.SerializeToString()))


@pytest.mark.thorough
def test_a_student_gets_a_classmates_page_but_never_the_teachers_answer(tmp_path):
    (file := tmp_path / "week.toml").write_text(LESSON)
    link = {"lesson": "week", "tour": "1", "reveal": "1", "model": "en-de"}
    with server(*CLASSROOM[:-1], "--lesson", str(file), "--port") as hall:
        teacher, ann, bob = (Reader(hall.url, "heads") for _ in range(3))
        urlopen(Request(hall.teachers_link, headers=teacher.cookie)).close()
        pages = [result_of(one.read(link)) for one in (teacher, ann, bob, teacher)]
    assert pages[1] == pages[2] and pages[0] == pages[3]
    told = [any(b"A secret reason" in sent for _, sent in page) for page in pages]
    assert told == [True, False, False, True]
