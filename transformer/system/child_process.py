"""A Python process of our own, on one thread, that is spoken to through pipes."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_THREADS = ("OMP_NUM", "OPENBLAS_NUM", "RAYON_NUM", "VECLIB_MAXIMUM")


class ChildProcess:
    """Each of our programs ends when its input closes, so none outlives its parent."""

    def __init__(self, *arguments: str) -> None:
        paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
        settings = {f"{library}_THREADS": "1" for library in _THREADS}
        settings["OMP_WAIT_POLICY"] = "passive"  # a program that takes more must not spin on them
        self.process = subprocess.Popen(
            [sys.executable, "-P", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=2**20,  # Linux only: a large answer then needs few reads
            env=os.environ | settings | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        )

    def tell(self, line: str) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # it has died, which `lines` will show
            self.process.stdin.write(f"{line}\n".encode())
            self.process.stdin.flush()

    def lines(self) -> Iterator[bytes]:
        """Its whole lines, as they come. They end when it does."""
        assert self.process.stdout
        with suppress(ValueError):  # `close` came first
            while (line := self.process.stdout.readline()).endswith(b"\n"):
                yield line

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass
