"""A server on loopback and a browser to visit it, for the benchmarks and the browser tests."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from run import ROOT, installed_browser
from transformer.ui.launch import is_ready

APP = ("transformer", "serve", "--no-browser", "--port")


@dataclass
class Server:
    url: str
    pid: int
    log: Path


@contextmanager
def server(*module: str, folder: Path = ROOT) -> Iterator[Server]:
    """Run `python -m MODULE... PORT` on a free port until the block ends."""
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    with TemporaryDirectory() as scratch, (log := Path(scratch, "log")).open("wb") as output:
        command = [sys.executable, "-u", "-m", *module, str(port)]
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        try:
            deadline = time.monotonic() + 120
            while not is_ready(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.2)
            yield Server(f"http://127.0.0.1:{port}", process.pid, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed_browser())
