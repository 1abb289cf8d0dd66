"""How a trace shows itself in Jupyter. The views import `trace`, so it cannot import them."""

from collections.abc import Callable
from typing import Any

draw: Callable[[Any], str]  # transformer/__init__.py sets it
