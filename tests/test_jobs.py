"""Trainings in worker processes: sharing, pausing, limits, and the ways in which they end."""

import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import psutil
import pytest
import torch

import transformer
from transformer import InputError
from transformer.experiments.plan import find
from transformer.families import model_file
from transformer.messages import languages
from transformer.page.limits import Limits
from transformer.server.jobs import orders, uploads, weights
from transformer.server.jobs.space import clear_out
from transformer.server.jobs.tables import WORK, frames_of
from transformer.server.jobs.workspaces import Workspaces
from transformer.server.storage.data_folder import FOLDER_VARIABLE, data_folder
from transformer.training.recipes import Recipe
from transformer.training.trainer import Trainer
from transformer.training.training_data import TrainingData

SHORT, LONG = Recipe("sort", "d_model:16,steps:100"), Recipe("sort", "d_model:16,steps:10000")
TITLE = {"en": "mine", "zh": "我的"}


def until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("jobs")))
        yield (workspaces := Workspaces(Limits(workers=1, queue=2)))
        workspaces.close()


@pytest.fixture
def workspaces(running):
    limits = running.limits
    yield running
    running.limits, running.trainers.away = limits, limits.away_seconds
    until(lambda: clear_out(time.time()) or not list(data_folder().glob("*/*")))


class Browser:
    """Everything is read afresh, as by a request."""

    def __init__(self, workspaces, letter="a"):
        self.workspaces, self.owner = workspaces, letter * 32

    @property
    def workspace(self):
        return self.workspaces.of(self.owner)

    @property
    def run(self):
        return self.workspace.jobs["train"]

    @property
    def models(self):
        return [*self.workspace.models.values()]

    def frames(self, kind="train"):
        job = self.workspace.jobs[kind].job
        with WORK.reading() as db:
            return frames_of(db, job, 0, job.frames)

    def start(self, recipe):
        self.workspaces.start(self.owner, orders.training(self.workspace, recipe, TITLE))
        return self

    def pause(self, paused=True, seen=0):
        self.workspaces.pause(self.owner, "train", paused, seen)

    def read(self, file, columns=None):
        with (workspace := self.workspace).receiving():
            files = uploads.copy(self.workspaces, workspace, [file])
            self.workspaces.start(self.owner, orders.reading(files, columns))
        until(lambda: self.workspace.jobs["read"].job.is_over)
        return self.workspace.jobs["read"].job


def workers():
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):  # it has just ended
            found += [child] * ("--warm" in child.cmdline())
    return found


def weights_after(recipe, steps):
    """By a run of its own, in this process."""
    trainer = Trainer(TrainingData.of_task(recipe.task, recipe.settings), recipe.settings)
    for _ in range(steps):
        trainer.advance()
    return {name: one.half() for name, one in trainer.model.network.state_dict().items()}


def test_equal_requests_share_a_run_and_a_pause_gives_the_weights_of_its_step(workspaces):
    one, other = (Browser(workspaces, letter).start(LONG) for letter in "ab")
    assert one.run.job.id == other.run.job.id
    until(lambda: one.run.shown > 3)
    one.pause(seen=3)
    until(lambda: other.run.shown > 5)
    assert (one.run.shown, one.run.status, other.run.status) == (3, "paused", "running")
    assert {worker.nice() for worker in workers()} == {getattr(psutil, "IDLE_PRIORITY_CLASS", 19)}
    [model] = one.models
    assert model.step == one.frames()[2]["step"] == 50
    torch.testing.assert_close(model_file.read(model.file)[0], weights_after(LONG, 50))

    workspaces.leave(other.owner, "train")
    until(lambda: one.run.job.status == "waiting")  # nobody is watching, so its worker is freed
    [kept] = other.models
    assert kept.step > 100 and kept.short_name == model.short_name and kept.name != model.name
    assert one.models == [model] and workspaces.find("c" * 32) is None


@pytest.mark.thorough
def test_a_run_goes_on_to_the_same_curves_after_a_pause_or_a_killed_worker(workspaces):
    curves, browser = [], Browser(workspaces)
    for event in ("", "pause", "kill"):
        browser.start(Recipe("sort", "d_model:16,steps:300,dropout:0.1"))
        until(lambda: browser.run.job.frames > 2)
        if event == "pause":
            browser.pause()
            until(lambda: browser.run.job.status != "running")
            browser.pause(False)
        elif event == "kill":
            for worker in workers():
                worker.kill()
        until(lambda: browser.run.job.status == "done")
        assert (browser.run.job.facts["from_step"] > 0) == bool(event)
        curves.append(browser.frames())
        workspaces.leave(browser.owner, "train")
        workspaces.tidy()
    assert curves[0] == curves[1] == curves[2] and len(browser.models) == 3


def test_the_queue_is_visible_and_bounded(workspaces):
    first = Browser(workspaces, "0").start(LONG)
    until(lambda: first.run.job.status == "running")
    waiting = [
        Browser(workspaces, n).start(replace(LONG, changes=f"steps:{steps}"))
        for n, steps in (("1", 10_000), ("2", 5000))
    ]
    with WORK.reading() as db:  # the shorter goes first
        places = [(one.run.status, workspaces.ahead_of(db, one.run.job)) for one in waiting]
    assert places == [("waiting", 2), ("waiting", 1)]
    with pytest.raises(InputError, match="2 jobs are waiting"):
        Browser(workspaces, "3").start(SHORT)


@pytest.mark.thorough
def test_a_short_training_does_not_wait_for_a_long_one(workspaces):
    long = Browser(workspaces, "a").start(Recipe("sort", "layers:6,steps:10000"))
    until(lambda: long.run.job.status == "running")
    short = Browser(workspaces, "b").start(SHORT)
    until(lambda: short.run.job.status == "done")
    assert long.run.job.status == "running"


def test_two_lines_are_read_while_a_large_upload_still_is(workspaces, corpus_file, tmp_path):
    (large := tmp_path / "large.tsv").write_bytes(corpus_file.read_bytes() * 1000)
    slow = Browser(workspaces, "a")
    workspaces.start(slow.owner, orders.reading(uploads.copy(workspaces, slow.workspace, [large])))
    until(lambda: workspaces.readers._running)
    [attempt] = workspaces.readers._running.values()
    (reader := psutil.Process(attempt.worker.process.pid)).suspend()  # however fast the machine
    try:
        assert Browser(workspaces, "b").read(corpus_file).status == "done"
        assert slow.workspace.jobs["read"].status == "running"
    finally:
        reader.resume()


def test_the_time_limit_stops_a_run_and_keeps_its_weights(workspaces):
    workspaces.limits = replace(workspaces.limits, minutes=0.02)
    browser = Browser(workspaces).start(LONG)
    until(lambda: browser.run.status == "late")
    assert transformer.load(browser.models[0].file).card.task == "sort"


def test_a_job_that_keeps_killing_its_worker_fails_with_a_message(workspaces):
    browser = Browser(workspaces).start(LONG)
    until(lambda: browser.run.shown > 1)

    def has_failed():
        for worker in workers():
            with suppress(psutil.Error):
                worker.kill()
        return browser.run.status == "failed"

    until(has_failed)
    assert "ended unexpectedly" in browser.run.job.problem["en"]
    assert "意外退出" in browser.run.job.problem["zh"]
    assert transformer.load(browser.models[0].file).run("3 1 2").source == [*"312"]


def test_an_abandoned_run_waits_until_its_browser_is_back(workspaces):
    browser = Browser(workspaces).start(LONG)
    until(lambda: browser.run.job.frames > 1)
    workspaces.trainers.away = 0
    until(lambda: browser.run.job.status == "waiting")
    workspaces.trainers.away, before = 300, browser.run.job.frames
    until(lambda: browser.run.job.frames > before)


def test_no_model_is_pushed_out_by_another(workspaces):
    workspaces.limits = replace(workspaces.limits, models=2)
    browser = Browser(workspaces)
    for _ in range(2):
        uploads.keep_model(workspaces, browser.workspace, model_file.shipped_file("dates"))
    own = browser.models
    with pytest.raises(InputError, match="room for 2 models"):
        browser.start(SHORT)
    with pytest.raises(InputError, match="room for 2 models"):
        uploads.keep_model(workspaces, browser.workspace, model_file.shipped_file("dates"))

    workspaces.trainers.away = 0  # the experiment's results are put in place below
    for _ in range(2):
        workspaces.start(browser.owner, orders.experiment(find("causal-mask"), "causal-mask", 1))
        for index in range(2):
            file = weights.weights_file(browser.workspace.jobs["experiment"].job.folder, index, 9)
            shutil.copyfile(model_file.shipped_file("dates"), file)
        assert browser.models[:2] == own and len(browser.models) == 4


def test_a_shared_run_keeps_a_bounded_spread_of_its_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "_MOST_BYTES", 10)
    for step in range(200):
        weights.weights_file(tmp_path, 0, step).write_bytes(b"x")
        weights.thin_out(tmp_path)
    steps = weights.saved_steps(tmp_path, 0)
    assert len(steps) == 16 and steps[0] == 0 and steps[-6:] == [*range(194, 200)]
    assert max(later - earlier for earlier, later in pairwise(steps)) < 40


def test_twenty_pairs_train_with_a_warning_and_are_shared_with_nobody(
    workspaces, corpus_file, tmp_path
):
    (few := tmp_path / "few.tsv").write_bytes(
        b"".join(corpus_file.read_bytes().splitlines(True)[:21])
    )
    one, other = browsers = [Browser(workspaces, letter) for letter in "ab"]
    for browser in browsers:
        browser.read(few, [1, 0])
        [preview] = browser.frames("read")
        assert preview["pairs"][0] == ["I like tea.", "我喜欢茶。"]
        assert "memorise" in str(preview["notes"]["en"])
        browser.start(Recipe("corpus", "steps:100,d_model:16"))
    assert one.run.job.id != other.run.job.id
    until(lambda: one.run.job.status == "done")
    assert one.models[0].step == 100


def test_a_shipped_start_takes_its_own_languages_and_keeps_chosen_columns(workspaces, corpus_file):
    (browser := Browser(workspaces)).read(corpus_file)
    with pytest.raises(InputError, match=r"Chinese to English.*English into German"):
        browser.start(Recipe("corpus", base="en-de"))
    browser.read(corpus_file, [1, 0])
    with pytest.raises(InputError, match="the other way"):
        browser.start(Recipe("corpus", base="zh-en"))


def test_a_refusal_arrives_in_every_language_and_costs_no_corpus(workspaces, corpus_file, tmp_path):
    (file := tmp_path / "one.txt").write_text("Only one language.\nAnd more of it.")
    (browser := Browser(workspaces)).read(corpus_file)
    problem = browser.read(file).problem
    assert tuple(problem) == languages() and "pair" in problem["en"] and "句" in problem["zh"]
    workspaces.leave(browser.owner, "read")
    assert browser.frames("read")[0]["count"] == 36
    assert browser.workspace.jobs["read"].job.files[0].read_bytes() == corpus_file.read_bytes()


def test_a_paused_run_keeps_the_pairs_of_a_named_file(workspaces, corpus_file, tmp_path):
    (file := tmp_path / "named.tsv").write_bytes(corpus_file.read_bytes())
    (browser := Browser(workspaces)).read(file)
    browser.start(Recipe("corpus", "d_model:16,layers:1,steps:10000"))
    until(lambda: browser.run.job.frames > 1)
    browser.pause()
    until(lambda: browser.run.job.status == "waiting")
    assert browser.models[0].step == browser.frames()[-1]["step"]
    file.write_text("猫\tcat\n狗\tdog\n", encoding="utf-8")
    browser.read(file)
    before = browser.run.job.frames
    browser.pause(False)
    until(lambda: browser.run.job.frames > before or browser.run.job.is_over)
    assert (browser.run.job.status, browser.run.job.problem) == ("running", {})


@pytest.mark.parametrize("changes", ["d_model:4096", "steps:99999999", "dev:x", "seed:-1", "heads"])
def test_no_setting_beyond_the_pages_is_accepted(changes):
    with pytest.raises(InputError, match="no such setting"):
        _ = Recipe("sort", changes).settings


def test_no_worker_outlives_a_killed_server():
    script = (
        "import time; from transformer.server.jobs.job_queue import JobQueue\n"
        "queue = JobQueue('train', 1, 1, 1); queue.warm(); print(flush=True); time.sleep(120)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        [worker] = psutil.Process(server.pid).children()
        server.kill()

    def is_gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(is_gone)
