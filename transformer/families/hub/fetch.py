"""Fetching files from the hub, with progress and a time limit.

A call that waits on a silent server cannot be stopped from another thread, so it runs in a process
of its own: see fetch_process.py.
"""

import glob
import json
import subprocess
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

from huggingface_hub import constants
from tqdm import tqdm

from ...errors import InputError
from ...messages import Message, terminal_language
from ...system.child_process import ChildProcess

WARN_AFTER = 5  # seconds with no data


class Progress(NamedTuple):
    fetched: int  # bytes
    total: int
    warning: Message | None


class NotFound(InputError):
    """The hub has no model of this name."""


Watch = Callable[[Progress], None]  # called several times a second; it may raise, to cancel


def cache_of(repository: str) -> Path:
    return Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")


def fetch_files(
    repository: str, files: Sequence[str], again: bool, patience: int, watch: Watch
) -> Path:
    """The folder with those of `files` that exist. Gives up after `patience` seconds of silence."""
    about = {"name": repository, "hub": constants.ENDPOINT}
    fetched, total, heard, is_limited = 0, 0, None, False
    with closing(_reports(repository, files, again)) as reports:
        for report in reports:
            if "folder" in report:
                return Path(report["folder"])
            if "cause" in report:
                raise _refusal(report, about)
            if "fetched" in report:
                fetched, total = max(fetched, report["fetched"]), report["total"]
                heard = time.monotonic()
            is_limited = report.get("limited", is_limited)
            silence = time.monotonic() - heard if heard else 0
            if silence > patience:
                key = "published.too_many_requests" if is_limited else "published.timed_out"
                raise InputError.of(key, seconds=patience, **about)
            waiting = Message("published.limited" if is_limited else "published.silent", **about)
            watch(Progress(fetched, total, waiting if silence > WARN_AFTER else None))
    raise InputError.of("published.failed", cause=Message("published.killed"), **about)


def _refusal(report: dict[str, Any], about: dict[str, str]) -> InputError:
    status, cause = report["status"], report["cause"]
    if status == 401 and report["sent_token"]:
        return InputError.of("published.stale_token", **about)
    if status in (401, 404) and not report["exists"]:  # with no login, a missing model is a 401
        return NotFound.of("published.unknown", **about)
    if status in (401, 403):
        return InputError.of("published.forbidden", status=status, **about)
    if status == 429:
        return InputError.of("published.too_many_requests", **about)
    if status:
        return InputError.of("published.hub_failed", status=status, **about)
    if report["of_disk"]:
        return InputError.of("published.disk", cause=cause, cache=constants.HF_HUB_CACHE, **about)
    return InputError.of("published.failed", cause=cause, **about)


def _reports(repository: str, files: Sequence[str], again: bool) -> Generator[dict[str, Any]]:
    """What the process says, and {} whenever it says nothing for a while."""
    blobs = cache_of(repository) / "blobs"
    of_others = set(blobs.glob("*.incomplete"))
    order = json.dumps([repository, [*map(glob.escape, files)], again])
    program, lines = str(Path(__file__).with_name("fetch_process.py")), SimpleQueue[bytes]()
    settings = {"HF_ENDPOINT": constants.ENDPOINT, "HF_HUB_CACHE": constants.HF_HUB_CACHE}
    settings["HF_HUB_DISABLE_XET"] = "1"  # plain HTTP reports every chunk, and all mirrors have it
    child = ChildProcess(program, order, variables=settings, stderr=subprocess.DEVNULL)

    def listen() -> None:
        for line in child.lines():
            lines.put(line)

    listener = Thread(target=listen, daemon=True)
    listener.start()
    try:
        while listener.is_alive() or not lines.empty():
            try:
                yield json.loads(lines.get(timeout=0.2))
            except Empty:
                yield {}
    finally:
        child.close()
        for partial in set(blobs.glob("*.incomplete")) - of_others:  # the hub never resumes one
            partial.unlink(missing_ok=True)


@contextmanager
def on_terminal() -> Iterator[Watch]:
    warned = False
    with tqdm(unit="B", unit_scale=True, leave=False, disable=None, delay=1) as bar:

        def watch(progress: Progress) -> None:
            nonlocal warned
            if progress.warning and not warned:
                bar.write(progress.warning.worded(terminal_language()), file=sys.stderr)
            warned, bar.total = bool(progress.warning), progress.total
            bar.update(progress.fetched - bar.n)

        yield watch
