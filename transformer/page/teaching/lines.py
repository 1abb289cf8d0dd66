"""Where a lesson's file has its steps and keys. TOML parsers keep no line numbers."""

import re
from bisect import bisect_right

from ...text.toml_limits import without_strings

_STEP = re.compile(r"\s*\[\[\s*step\s*\]\]")


class Lines:
    """Lines and steps count from 1. Step 0 is what stands above the first."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Without strings and comments, so that a note which quotes [[step]] begins no step.
        self.bare = without_strings(text).split("\n")
        self.starts = [n for n, line in enumerate(self.bare, 1) if _STEP.match(line)]

    def step_at(self, line: int) -> int:
        return bisect_right(self.starts, line)

    def of_key(self, step: int, keys: tuple[str, ...]) -> int:
        """The line of the last of these keys that the step has, or else its first line."""
        if step > len(self.starts):  # the steps were written as one array
            return self.of_key(0, ("step",))
        bounds = [1, *self.starts, len(self.bare) + 1]
        line = bounds[step]
        for key in keys:
            named = re.compile(rf"(?<![\w-]){re.escape(key)}\s*[=.\]]")
            below = range(line, bounds[step + 1] if step else len(self.bare) + 1)
            line = next((n for n in below if named.search(self.bare[n - 1])), line)
        return line

    def unfinished(self) -> int:
        """Where what is still open at the end of the file began."""
        return max((n for n, line in enumerate(self.bare, 1) if "=" in line), default=1)
