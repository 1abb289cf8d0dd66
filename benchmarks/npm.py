"""Scripts from the npm registry that only tests and benchmarks use."""

import shutil
import subprocess
import sys
from pathlib import Path

NPM = shutil.which("npm")


def npm_file(package: str, path: str) -> Path:
    """`package` is NAME@VERSION. It is installed once, inside the Python environment."""
    folder = Path(sys.prefix, "npm", package)
    file = folder / "node_modules" / package.partition("@")[0] / path
    if not file.exists():
        if not NPM:
            raise RuntimeError(f"npm is needed to fetch {package}.")
        quiet = ("--silent", "--ignore-scripts", "--no-audit", "--no-fund")
        subprocess.run([NPM, "install", *quiet, "--prefix", folder, package], check=True)
    return file
