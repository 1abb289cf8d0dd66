"""The app's words, examples and tour, as data: en/ and zh/ hold the same keys."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh")
_HERE = Path(__file__).parent


@cache
def read(name: str) -> dict[str, Any]:
    """`read("en/heads")`, `read("examples")`. The result is shared: do not change it."""
    return tomllib.loads((_HERE / f"{name}.toml").read_text(encoding="utf-8"))
