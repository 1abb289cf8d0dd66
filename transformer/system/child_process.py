"""A Python process of our own, on one thread, that is spoken to through pipes."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_THREADS = ("OMP_NUM", "OPENBLAS_NUM", "RAYON_NUM", "VECLIB_MAXIMUM")


class ChildProcess:
    """A program that waits for orders ends when its input closes, so as not to outlive us."""

    def __init__(self, *arguments: str, variables: Mapping[str, str] = {}, **streams: Any) -> None:
        """`variables` are added to its environment. `streams` are as `Popen` takes them."""
        paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
        settings = {f"{library}_THREADS": "1" for library in _THREADS}
        settings["OMP_WAIT_POLICY"] = "passive"  # if it starts more threads, idle ones must sleep
        settings["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **streams}
        self.process: subprocess.Popen[bytes] = subprocess.Popen(
            [sys.executable, "-P", *arguments],
            pipesize=2**20,  # Linux only: a large answer then needs few reads
            env={**os.environ, **settings, **variables},
            **streams,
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
