"""A lost or outdated index destroys nothing; backups; and SQLite's log."""

import os
import shutil
import signal
import sqlite3
import time
from contextlib import closing

import psutil
import pytest

from benchmarks.serving import CLASSROOM, server
from tests.test_classroom import TINY, ask
from tests.test_jobs import until
from tests.test_kept_work import LESSON, asked, upload
from tests.test_output_files import disk_with_room_for
from transformer import InputError
from transformer.cli import main
from transformer.page.limits import Limits
from transformer.server.jobs import orders, recovery, saved_models, uploads
from transformer.server.jobs.tables import WORK, job_folder
from transformer.server.jobs.workspaces import Workspaces
from transformer.server.storage import backup, database
from transformer.server.storage.data_folder import FOLDER_VARIABLE
from transformer.server.storage.database import Tables

ADA, BO = "a" * 32, "b" * 32
OTHER = TINY.with_name("version-2.safetensors")
NOTES = Tables("notes", "CREATE TABLE notes (text TEXT, touched REAL);")
DAY = 86_400


@pytest.fixture
def workspaces(data, monkeypatch):
    """With no workers, so that an upload waits to be read."""
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    (found := Workspaces(Limits())).close()
    return found


def keep_model(workspaces, owner, file=TINY, number=0):
    workspaces.of(owner)
    with WORK.writing() as db:
        saved_models.keep(db, owner, {"en": "mine"}, file, number=number)


def keep_upload(workspaces, owner, file):
    with (workspace := workspaces.of(owner)).receiving():
        workspaces.start(owner, orders.reading(uploads.copy(workspaces, workspace, [file])))


def keep_note(text):
    with NOTES.writing() as db:
        db.execute("INSERT INTO notes VALUES (?, ?)", (text, time.time()))


def notes():
    with NOTES.reading() as db:
        return [text for text, _ in db.execute("SELECT * FROM notes")]


def offered(workspaces, owner):
    """The contents of the models and uploads that this browser is offered."""
    workspace = workspaces.of(owner)
    files = [model.file for model in workspace.models.values()]
    files += [file for one in workspace.jobs.values() for file in one.job.files]
    return sorted(file.read_bytes() for file in files)


def contents(*files):
    return sorted(file.read_bytes() for file in files)


def on_disk(data):
    return {file for file in data.glob("*/*/**/*") if file.is_file() and file.stat().st_size}


def alone(index, query):
    """What a copy of the file says, without its log. SQLite reads it, which keeps our locks."""
    with closing(sqlite3.connect(f"{index.as_uri()}?immutable=1", uri=True)) as db:
        return db.execute(query).fetchall()


@pytest.mark.parametrize("fate", ["moved aside", "emptied", "older"])
def test_work_outlives_its_index_and_is_offered_again(workspaces, data, corpus_file, capsys, fate):
    index, text = data / "work.sqlite", data.parent / "text.txt"
    text.write_text("猫\tcat\n", encoding="utf-8")
    keep_model(workspaces, ADA)
    keep_upload(workspaces, ADA, text)
    database.close()
    older = index.read_bytes()
    keep_model(workspaces, ADA, OTHER, number=1)
    keep_model(workspaces, BO)
    keep_upload(workspaces, ADA, corpus_file)
    job_folder("c" * 32).mkdir()
    shutil.copy(TINY, job_folder("c" * 32) / "checkpoint")
    database.close()
    files = on_disk(data)
    index.unlink()
    if fate != "moved aside":
        index.write_bytes(older if fate == "older" else b"")

    for owner in (ADA, BO):  # all that would clean up, even before any repair
        workspaces.tidy()
        with workspaces.of(owner).receiving():
            workspaces.tidy()
    assert on_disk(data) == files and len(files) == 4

    recovery.repair()
    workspaces.tidy()
    assert "Found 2 models and 1 upload " in capsys.readouterr().err
    assert offered(workspaces, ADA) == contents(OTHER, corpus_file)
    assert offered(workspaces, BO) == contents(TINY) and on_disk(data) == files
    recovery.repair()
    assert not capsys.readouterr().err


def test_an_index_from_last_year_ends_nobodys_term(workspaces, data, capsys):
    keep_model(workspaces, ADA)
    keep_note("kept")
    recovery.repair()
    assert recovery.is_up_to_date() and not capsys.readouterr().err
    with WORK.writing() as db:
        db.execute(f"PRAGMA user_version = {int(time.time() // 3600) - 365 * 24}")
        for table in ("workspaces", "notes"):
            db.execute(f"UPDATE {table} SET touched = touched - ?", (365 * DAY,))
    assert not recovery.is_up_to_date()
    recovery.repair()
    workspaces.tidy()
    assert "is older than the files" in capsys.readouterr().err and recovery.is_up_to_date()
    assert offered(workspaces, ADA) == contents(TINY) and notes() == ["kept"]


def test_work_still_goes_when_it_is_replaced_or_its_term_is_over(workspaces, data, corpus_file):
    for _ in range(2):
        keep_model(workspaces, ADA, number=1)
        keep_upload(workspaces, ADA, corpus_file)
    with pytest.raises(InputError), WORK.writing() as db:
        saved_models.keep(db, ADA, {}, OTHER, number=1)
        raise InputError("so that it is rolled back")
    assert contents(*on_disk(data)) == offered(workspaces, ADA) == contents(TINY, corpus_file)
    job_folder(BO).mkdir()
    os.utime(shutil.copy(TINY, job_folder(BO)), (0, time.time() - 181 * DAY))
    (hosts_own := data / "jobs" / "holiday").mkdir()
    with WORK.writing() as db:
        db.execute("UPDATE workspaces SET touched = touched - ?", (181 * DAY,))
    workspaces.tidy()
    assert [*data.glob("*/*")] == [hosts_own]


def test_a_damaged_index_is_refused_with_what_to_do(workspaces, data, capsys):
    keep_model(workspaces, ADA)
    database.close()
    whole = (index := data / "work.sqlite").read_bytes()
    for damaged in (b"no database" * 100, whole[:8192] + bytes(len(whole) - 8192), whole[:9000]):
        index.write_bytes(damaged)
        for command in (["data", "--clear", "--yes"], ["serve", "--no-browser"]):
            assert main(command) == 1 and "Restore a backup" in capsys.readouterr().err
        assert index.read_bytes() == damaged and len(on_disk(data)) == 1


def test_a_log_whose_index_was_moved_is_kept(data):
    keep_note("only in the log")
    log = (data / "work.sqlite-wal").read_bytes()
    (data / "work.sqlite").rename(data / "moved")
    assert notes() == []
    assert contents(*data.glob("stray-*")) == [log]


def test_a_backup_restores_everything_even_a_year_later(workspaces, data, corpus_file, monkeypatch):
    keep_model(workspaces, ADA)
    keep_upload(workspaces, ADA, corpus_file)
    keep_note("in the log")
    (data / "teacher.key").write_text("secret")
    names = [*workspaces.of(ADA).models]
    for _ in range(2):
        assert main(["data", "--backup", str(file := data.parent / "备份.zip")]) == 0
    assert main(["data", "--restore", str(file)]) == 1  # it would replace what is there
    shutil.rmtree(data)
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 365 * DAY)
    assert main(["data", "--restore", str(file)]) == 0
    workspaces.tidy()
    assert offered(workspaces, ADA) == contents(TINY, corpus_file) and notes() == ["in the log"]
    assert [*workspaces.of(ADA).models] == names and (data / "teacher.key").read_text() == "secret"
    assert not any(secret.stat().st_mode & 0o077 for secret in (file, data / "teacher.key"))


def test_weights_that_are_replaced_during_a_backup_are_in_it(workspaces, data, monkeypatch):
    def write(archive, file, name):
        if file == first:
            keep_model(workspaces, ADA, OTHER, number=1)
        usual(archive, file, name)

    keep_model(workspaces, ADA)
    [first], usual = on_disk(data), backup.ZipFile.write
    monkeypatch.setattr(backup.ZipFile, "write", write)
    assert main(["data", "--backup", str(file := data.parent / "backup.zip")]) == 0
    assert main(["data", "--restore", str(file), "--data", str(data.parent / "new")]) == 0
    assert offered(workspaces, ADA) == contents(OTHER)


def test_a_backup_is_written_and_restored_whole_or_not_at_all(workspaces, data, capsys):
    keep_model(workspaces, ADA)
    keep_model(workspaces, BO)
    file = data.parent / "backup.zip"
    assert main(["data", "--backup", str(file)]) == 0
    whole = file.read_bytes()
    with disk_with_room_for(len(whole) - 1000):
        assert main(["data", "--backup", str(file)]) == 1
    assert "disk is full" in capsys.readouterr().err and file.read_bytes() == whole
    assert main(["data", "--backup", str(data / "work.sqlite")]) == 1
    assert "is not a backup" in capsys.readouterr().err
    flipped = whole[:-2000] + bytes([whole[-2000] ^ 1]) + whole[-1999:]
    for content, refusal in ((whole[:-100], "cut short"), (flipped, "is damaged")):
        file.write_bytes(content)
        assert main(["data", "--restore", str(file), "--data", str(data.parent / "new")]) == 1
        assert refusal in capsys.readouterr().err and not [*data.parent.glob("new/*")]


def test_the_log_is_folded_in_only_while_nobody_can_commit(data, monkeypatch):
    """That is what keeps SQLite before 3.51.3 from its race. The index is as version 1 left it."""

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            try:
                rival.execute("BEGIN IMMEDIATE").execute("ROLLBACK")
                seen.append("free")
            except sqlite3.OperationalError as error:
                seen.append(str(error))

    def watched(uri):
        (db := usual(uri)).set_trace_callback(try_to_write)
        return db

    data.mkdir()
    index, usual, seen = data / "work.sqlite", database._connect, []
    with closing(sqlite3.connect(index, timeout=0, isolation_level=None)) as rival:
        rival.execute("PRAGMA journal_mode = WAL")
        rival.execute("CREATE TABLE versions (part TEXT PRIMARY KEY, version INT)")
        monkeypatch.setattr(database, "_connect", watched)
        for _ in range(3):
            keep_note("x" * 3_000_000)  # SQLite on its own would fold the log in at 4 MB
        assert index.stat().st_size < 100_000 and not seen
        database.fold_log()
        assert alone(index, "SELECT count(*) FROM notes") == [(3,)]
        database.compact()
        assert seen == ["database is locked"] * 2


@pytest.mark.thorough
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_server_that_is_stopped_leaves_everything_in_one_file(data, stop):
    with server(*CLASSROOM, env={FOLDER_VARIABLE: str(data)}) as running:
        asked(running, "POST", "train", task="sort", set="d_model:16,steps:10000")
        until(lambda: asked(running, "GET", "job", kind="train")["job"]["frames"])
        asked(running, "POST", "lesson", LESSON)
        (process := psutil.Process(running.pids[0])).send_signal(stop)
        until(lambda: process.status() == psutil.STATUS_ZOMBIE)
        assert "Traceback" not in running.log.read_text()
    assert [file.name for file in data.glob("work.sqlite*")] == ["work.sqlite"]
    assert alone(data / "work.sqlite", "SELECT title FROM lessons") == [("Week 3",)]


@pytest.mark.thorough
def test_a_host_backs_up_while_serving_and_a_server_finds_work_with_no_index(data, corpus_file):
    def downloads():
        work = asked(running, "GET", "work")
        wanted = [("/lab/model", {"name": model["name"]}) for model in work["models"]]
        wanted += [("/lab/upload", {"kind": one["kind"]}) for one in work["uploads"]]
        return sorted(ask(running, "GET", *request).content for request in wanted)

    file, restored = data.parent / "backup.zip", data.parent / "restored"
    with server(*CLASSROOM, env={FOLDER_VARIABLE: str(data)}) as running:
        upload(running, "model", TINY)
        upload(running, "corpus", corpus_file)
        asked(running, "POST", "lesson", LESSON)
        until(lambda: downloads() == contents(TINY, corpus_file))
        assert main(["data", "--backup", str(file)]) == 0
        link = running.teachers_link
    assert main(["data", "--restore", str(file), "--data", str(restored)]) == 0
    with server(*CLASSROOM, env={FOLDER_VARIABLE: str(restored)}) as running:
        assert downloads() == contents(TINY, corpus_file)
        assert len(asked(running, "GET", "lessons")["own"]) == 1
        assert running.teachers_link.partition("?")[2] == link.partition("?")[2]
        assert "index" not in running.log.read_text()
    (data / "work.sqlite").rename(data / "aside")
    with server(*CLASSROOM, env={FOLDER_VARIABLE: str(data)}) as running:
        assert "was missing" in running.log.read_text()
        assert downloads() == contents(TINY, corpus_file)
        [found] = asked(running, "GET", "work")["uploads"]
        asked(running, "POST", "delete", kind=found["kind"])
        assert contents(*on_disk(data)) == contents(TINY)
