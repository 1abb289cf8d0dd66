"""A class on one server: students spread over the chapters, each typing every 5 seconds.

python -m benchmarks.load [--students 100 120 …] [--case plain head …] [--minutes 2]
python -m benchmarks.load [--training N] [--defaults]
python -m benchmarks.load --case distilgpt2 --students 15
python -m benchmarks.load --nginx 2
"""

import argparse
import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import takewhile
from statistics import fmean, quantiles
from typing import NamedTuple

import psutil
import torch

import transformer
from transformer.page.host import Host
from transformer.page.requests import request_of
from transformer.page.sections import PAPER
from transformer.page.state import read_state
from transformer.runs.sites import KINDS
from transformer.system.allocator import keep_freed_memory

from .serving import CLASSROOM, Server, behind_nginx, server
from .students import Answer, Student, prompts, sentences

PAUSE = 5  # seconds between a student's sentences


class Case(NamedTuple):
    choices: Callable[[int], dict[str, str]]  # of the nth student
    within: int = 500  # milliseconds, for 95% of the answers
    page: str | None = None  # otherwise the students are spread over the chapters
    texts: Callable[[], Iterator[str]] | None = None  # otherwise Chinese ones, for zh-en
    counts: Callable[[Answer], bool] = lambda _: True


def _own_head(number: int) -> dict[str, str]:
    return {"off": f"head.{KINDS[number % 3]}.{number // 3 % 6 + 1}.{number // 18 % 8 + 1}"}


CASES = {
    "plain": Case(lambda _: {}),
    "head": Case(_own_head),
    "beam": Case(lambda _: {"view": "steps", "method": "beam", "beam": "4"}, page="output"),
    "positions": Case(lambda _: {"off": "positions"}, within=1500),
    # One student in ten has positions off, and the others are timed.
    "mixed": Case(lambda n: {} if n % 10 else {"off": "positions"}, counts=lambda a: not a.choices),
    "distilgpt2": Case(lambda _: {"model": "distilgpt2"}, within=2000, texts=prompts),
}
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
    running: Server,
    count: int,
    seconds: float,
    texts: Iterator[str],
    trainers: int = 0,
    case: Case = CASES["plain"],
) -> tuple[list[Answer], list[float]]:
    """Every answer, and the memory every 5 seconds. `trainers` more students train meanwhile."""
    pages, answers, memory = list(PAPER) if case.page is None else [case.page], [], []
    students = [Student(running.url, pages[n % len(pages)], case.choices(n)) for n in range(count)]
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
            async for job in student.follow():
                assert not job["problem"], job["problem"]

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
    named = {answer.choices["model"] for answer in answers if "model" in answer.choices}
    host = Host({name: transformer.load(name) for name in named})

    def translations(some: list[Answer]) -> list[str]:
        queries = ({"model": "zh-en", "text": one.text, **one.choices} for one in some)
        requests = [
            request_of(read_state(query, "output", "en", host)[0], host) for query in queries
        ]
        return [r.trace.output.replace("\n", " ↵ ").strip() for r in host.results(requests)]

    batches = (answers[start : start + 64] for start in range(0, len(answers), 64))
    expected = [output for batch in batches for output in translations(batch)]
    return sum(
        bool(answer.error)
        or answer.drawn_for != answer.text
        or len(answer.stamps) < 7
        or len(set(answer.stamps)) > 1
        # A batch rounds differently, so a near tie is settled by the sentence alone.
        or (answer.translation != right and [answer.translation] != translations([answer]))
        for answer, right in zip(answers, expected, strict=True)
    )


def percentiles(answers: list[Answer]) -> tuple[float, float]:
    cuts = quantiles([1000 * answer.seconds for answer in answers], n=20)
    return cuts[9], cuts[18]


def holds(
    running: Server, name: str, count: int, options: argparse.Namespace, texts: Iterator[str]
) -> bool:
    case = CASES[name]
    texts = case.texts() if case.texts else texts
    work = lesson(running, count, 60 * options.minutes, texts, options.training, case)
    psutil.cpu_times_percent()
    answers, memory = asyncio.run(work)
    cores = psutil.cpu_times_percent()  # a virtual machine's host may withhold them
    (median, late), errors = percentiles([*filter(case.counts, answers)]), wrong(answers)
    size = max(1, len(memory) // 4)
    quarters = [fmean(memory[start : start + size]) for start in range(0, 4 * size, size)]
    print(
        f"{name}, {count} students: {len(answers)} answers, {errors} wrong; "
        f"median {median:.0f} ms, 95% within {late:.0f} ms; "
        f"at most {max(memory):.0f} MB, and by quarters "
        + ", ".join(f"{quarter:.0f}" for quarter in quarters)
        + f"; cores {cores.idle:.0f}% idle, {getattr(cores, 'steal', 0):.0f}% withheld",
        flush=True,
    )
    return (
        not errors
        and late <= case.within
        and max(memory) <= (2000 if case.texts else 1500) * len(running.pids)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[100], help="sizes to try")
    parser.add_argument("--case", nargs="+", choices=CASES, default=[*CASES][:-1])
    parser.add_argument("--minutes", type=float, default=2)
    parser.add_argument("--training", type=int, default=0, help="more students, who train")
    parser.add_argument("--defaults", action="store_true", help="with Streamlit's own settings")
    parser.add_argument("--nginx", type=int, metavar="SERVERS", help="through docs/nginx.conf")
    options, texts, failed = parser.parse_args(), sentences(), False
    keep_freed_memory()
    starting: AbstractContextManager[Server] = (
        behind_nginx(options.nginx)
        if options.nginx
        else server(*(_DEFAULTS if options.defaults else CLASSROOM))
    )
    with starting as running:
        for name in options.case:
            trials = (holds(running, name, count, options, texts) for count in options.students)
            held = options.students[: len(list(takewhile(bool, trials)))]
            print(f"{name}: the largest class that held: {max(held, default='none')}")
            failed |= not held
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
