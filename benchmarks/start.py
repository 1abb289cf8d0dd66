"""From `serve` to the first picture in an open browser, beside the time that importing torch takes.

python -m benchmarks.start
"""

import os
import subprocess
import sys
import time
from statistics import median

from playwright.sync_api import Browser

from .serving import APP, chromium, server

AIM = 2.5
ROUNDS = 5


def importing_torch() -> float:
    began = time.monotonic()
    subprocess.run([sys.executable, "-c", "import os, torch; os._exit(0)"], check=True)
    return time.monotonic() - began


def first_picture(browser: Browser) -> float:
    """The browser has nothing cached."""
    page, began = browser.new_page(), time.monotonic()
    with server(*APP) as running:
        page.goto(running.url, wait_until="commit")
        page.wait_for_function("document.querySelector('.drawing')", timeout=120_000)  # each frame
        seconds = time.monotonic() - began
    page.close()
    return seconds


def main() -> int:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled only once
    with chromium() as browser:
        rounds = [(importing_torch(), first_picture(browser)) for _ in range(ROUNDS + 1)]
    torch, picture = (median(times) for times in zip(*rounds[1:], strict=True))
    print(f"import torch: {torch:.2f} s; first picture: {picture:.2f} s, {picture / torch:.2f}×")
    return int(picture > AIM * torch)


if __name__ == "__main__":
    sys.exit(main())
