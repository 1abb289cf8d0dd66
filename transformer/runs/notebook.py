"""How a trace shows itself in Jupyter. The drawing code imports `trace`, so it is handed in."""

from collections.abc import Callable
from typing import Any

draw: Callable[[Any], str]  # transformer/__init__.py sets it
