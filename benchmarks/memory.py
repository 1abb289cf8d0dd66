"""A classroom server's memory, as one downloaded model after another is opened.

python -m benchmarks.memory bert-base-uncased distilgpt2
"""

import argparse
import asyncio
import time

from transformer.families.hub import downloaded

from .load import megabytes
from .serving import CLASSROOM, Server, server
from .students import Student


async def open_each(running: Server, names: list[str]) -> None:
    student = Student(running.url, "heads")
    await student.arrive("我喜欢猫。")
    print(f"The shipped models: {megabytes(running):,.0f} MB")
    for name in names:
        peak = 0.0
        for page in ("heads", "", "block", "model"):
            link = {"model": name, "text": "The cat drank the milk because it was hungry."}
            opening = asyncio.create_task(student.open(page, link, time.monotonic()))
            while not opening.done():
                peak = max(peak, megabytes(running))
                await asyncio.sleep(0.1)
            assert not opening.result().error, opening.result().error
        print(f"Then {name}: {megabytes(running):,.0f} MB, at most {peak:,.0f} MB", flush=True)
    await student.leave()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", choices=[*downloaded()])
    names = parser.parse_args().models
    with server(*CLASSROOM) as running:
        asyncio.run(open_each(running, names))


if __name__ == "__main__":
    main()
