"""What users made outlasts the server, a full disk and an upgrade."""

import json
import sys

import psutil
import pytest

from benchmarks.serving import CLASSROOM, server
from benchmarks.students import Student
from tests.test_classroom import TINY, ask
from tests.test_jobs import until
from tests.waiting import result_of
from transformer import InputError
from transformer.cli import main
from transformer.page.teaching.library import shipped
from transformer.server.classroom import saved_lessons
from transformer.server.http.public_url import checked_url
from transformer.server.storage import database
from transformer.server.storage.data_folder import FOLDER_VARIABLE
from transformer.server.storage.database import Tables

LESSON = json.dumps({"title": "Week 3", "step": [{"title": "One"}]})
FIRST = "CREATE TABLE notes (text TEXT);"


def asked(running, method, route, body=None, **query):
    return json.loads(ask(running, method, f"/lab/{route}", query, body).content)


def upload(running, route, file):
    content = file.read_bytes()
    return asked(running, "POST", route, content, name=file.name, size=len(content))


@pytest.mark.thorough
def test_after_a_killed_server_all_is_found_and_a_training_goes_on(data, corpus_file):
    def training():
        return asked(running, "GET", "job", kind="train")["job"]

    def kept_work():
        work = asked(running, "GET", "work")
        return work["uploads"], work["models"][0], asked(running, "GET", "lessons")["own"]

    with server(*CLASSROOM, env={FOLDER_VARIABLE: str(data)}) as running:
        upload(running, "model", TINY)
        upload(running, "corpus", corpus_file)
        asked(running, "POST", "lesson", LESSON)
        asked(running, "POST", "train", task="sort", set="d_model:16,steps:10000")
        until(lambda: [*data.glob("jobs/*/*checkpoint*")] and len(training()["frames"]) > 2)
        before, first, link = kept_work(), training(), running.teachers_link
    with server(*CLASSROOM, env={FOLDER_VARIABLE: str(data)}) as running:
        assert all(before) and kept_work() == before
        assert running.teachers_link.partition("?")[2] == link.partition("?")[2]
        until(lambda: len(training()["frames"]) > len(first["frames"]) + 1)
        steps = [frame["step"] for frame in training()["frames"]]
        assert training()["id"] == first["id"] and steps == sorted(set(steps))
        assert training()["frames"][:2] == first["frames"][:2]


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
def test_a_disk_that_takes_nothing_is_named_and_the_chapters_go_on(data):
    async def translation():
        answer = await (student := Student(running.url, "heads")).arrive("我喜欢猫。")
        await student.leave()
        return answer.error or answer.translation

    with server(*CLASSROOM, env={FOLDER_VARIABLE: str(data)}) as running:
        asked(running, "POST", "lesson", LESSON)
        process = psutil.Process(running.pids[0])
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
        for name, body in (("lesson", LESSON), ("train", None)):
            said = asked(running, "POST", name, body, task="sort")["problem"]
            assert "not saved" in said and str(data) not in said
        assert result_of(translation()) == "I like cats."
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        asked(running, "POST", "lesson", LESSON)
        assert len(asked(running, "GET", "lessons")["own"]) == 2


def test_an_older_index_is_brought_up_to_date_and_a_newer_one_is_left_alone(data):
    with Tables("notes", FIRST).writing() as db:
        db.execute("INSERT INTO notes VALUES ('kept')")
    database._take_idle(None)  # as in a new process
    with Tables("notes", FIRST, "ALTER TABLE notes ADD more INT;").reading() as db:
        assert [*db.execute("SELECT text, more FROM notes").fetchone()] == ["kept", None]
    database._take_idle(None)
    with pytest.raises(InputError, match="newer"), Tables("notes", FIRST).reading():
        pass


def test_the_host_sees_the_space_and_clears_it_only_when_sure(data, capsys):
    name = saved_lessons.add(
        saved_lessons.TEACHER, plan := shipped("en")["tour"], saved_lessons.size_of(plan)
    )
    assert main(["data"]) == 0 and str(data) in capsys.readouterr().out
    assert main(["data", "--clear"]) == 1
    assert main(["data", "--clear", "--older-than", "30", "--yes"]) == 0 and saved_lessons.find(
        name
    )
    assert main(["data", "--clear", "--yes"]) == 0 and not saved_lessons.find(name)


def test_the_address_for_students_is_read_as_a_browser_writes_it():
    assert checked_url("HTTPS://Lab.Example:443/Attention/") == "https://lab.example/Attention"
    for bad in ("lab.example", "https://lab.example/?x=1", "ftp://lab.example", "http://[1]"):
        with pytest.raises(InputError, match="--url"):
            checked_url(bad)
