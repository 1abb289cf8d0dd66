"""A class on one server: students spread over the chapters, each typing every 5 seconds.

python -m benchmarks.load [--students 100 120 …] [--minutes 2] [--training N] [--defaults]
python -m benchmarks.load --nginx 2
"""

import argparse
import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from statistics import fmean, quantiles

import psutil
import torch

import transformer
from transformer.ui.state import CHAPTERS

from .serving import CLASSROOM, Server, behind_nginx, server
from .students import Answer, Student, sentences

PAUSE = 5  # seconds between a student's sentences
# The same app, less what .streamlit/config.toml changes.
_DEFAULTS = (
    *("streamlit", "run", "app.py", "--server.headless=true", "--logger.hideWelcomeMessage=true"),
    *("--runner.postScriptGC=true", "--runner.magicEnabled=true", "--server.fileWatcherType=auto"),
    *("--server.disconnectedSessionTTL=120", "--server.port"),
)


def megabytes(running: Server) -> float:
    """Of the servers and their workers together."""
    servers = [psutil.Process(pid) for pid in running.pids]
    processes = [*servers, *(child for one in servers for child in one.children(recursive=True))]
    return sum(one.memory_info().rss for one in processes if one.is_running()) / 1e6


async def lesson(
    running: Server, count: int, seconds: float, texts: Iterator[str], trainers: int = 0
) -> tuple[list[Answer], list[float]]:
    """Every answer, and the memory every 5 seconds. `trainers` more students train meanwhile."""
    pages, answers, memory = list(CHAPTERS), [], []
    students = [Student(running.url, pages[number % len(pages)]) for number in range(count)]
    for student in students:
        await student.arrive(next(texts))
    began = time.monotonic() + 1

    async def types(student: Student, offset: float) -> None:
        for turn in range(int(seconds // PAUSE)):
            due = began + offset + PAUSE * turn
            await asyncio.sleep(due - time.monotonic())
            answers.append(await asyncio.wait_for(student.type(next(texts), due), 60))

    async def trains(student: Student, seed: int) -> None:
        while True:
            seed += trainers  # so that no two share a run
            await student.ask("train", "POST", task="reverse", set=f"seed:{seed}")
            async for seat in student.follow():
                assert not seat["problem"], seat["problem"]

    async def watches() -> None:
        while True:
            memory.append(megabytes(running))
            await asyncio.sleep(PAUSE)

    learners = [Student(running.url, "train") for _ in range(trainers)]
    besides = [
        asyncio.create_task(work) for work in (watches(), *map(trains, learners, range(trainers)))
    ]
    dice = torch.Generator().manual_seed(0)
    offsets = (PAUSE * torch.rand(count, generator=dice)).tolist()  # so that some arrive together
    await asyncio.gather(*map(types, students, offsets))
    for task in besides:
        if task.done():
            task.result()
        task.cancel()
    await asyncio.gather(*(one.ask("leave", "POST", kind="train") for one in learners))
    await asyncio.gather(*(student.leave() for student in students))
    return answers, memory


def wrong(answers: list[Answer]) -> int:
    """How many had an error, or were not the model's answer to the student's own sentence."""
    model = transformer.load("zh-en")
    expected = model.translate([answer.text for answer in answers])
    return sum(
        bool(answer.error)
        or answer.drawn_for != answer.text
        or len(answer.stamps) < 4
        or len(set(answer.stamps)) > 1
        # A batch rounds differently, so a near tie is settled by the sentence alone.
        or (answer.translation != right and answer.translation != model.run(answer.text).output)
        for answer, right in zip(answers, expected, strict=True)
    )


def percentiles(answers: list[Answer]) -> tuple[float, float]:
    cuts = quantiles([1000 * answer.seconds for answer in answers], n=20)
    return cuts[9], cuts[18]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[100], help="sizes to try")
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--training", type=int, default=0, help="more students, who train")
    parser.add_argument("--defaults", action="store_true", help="with Streamlit's own settings")
    parser.add_argument("--nginx", type=int, metavar="SERVERS", help="through docs/nginx.conf")
    options, texts, held = parser.parse_args(), sentences(), []
    starting: AbstractContextManager[Server] = (
        behind_nginx(options.nginx)
        if options.nginx
        else server(*(_DEFAULTS if options.defaults else CLASSROOM))
    )
    with starting as running:
        for count in options.students:
            work = lesson(running, count, 60 * options.minutes, texts, options.training)
            psutil.cpu_times_percent()
            answers, memory = asyncio.run(work)
            cores = psutil.cpu_times_percent()  # a virtual machine's host may withhold them
            (median, late), errors = percentiles(answers), wrong(answers)
            size = max(1, len(memory) // 4)
            quarters = [fmean(memory[start : start + size]) for start in range(0, 4 * size, size)]
            print(
                f"{count} students: {len(answers)} answers, {errors} wrong; "
                f"median {median:.0f} ms, 95% within {late:.0f} ms; "
                f"at most {max(memory):.0f} MB, and by quarters "
                + ", ".join(f"{quarter:.0f}" for quarter in quarters)
                + f"; cores {cores.idle:.0f}% idle, {getattr(cores, 'steal', 0):.0f}% withheld",
                flush=True,
            )
            if errors or late > 500 or max(memory) > 1500 * len(running.pids):
                break
            held.append(count)
    print(f"The largest class that held: {max(held, default='none')}")
    return int(not held)


if __name__ == "__main__":
    sys.exit(main())
