"""Limits on the TOML that users hand us, checked before it is parsed.

tomllib's time and memory grow with the square of a key's depth, and it spends about a kilobyte on
each table, so a small file can cost gigabytes.
"""

import re
from itertools import islice

from ..messages import Message

MOST_BYTES = 500_000
DEEPEST_KEY = 8  # parts, as in a.b.c
MOST_ENTRIES = 30_000  # keys, their parts, tables and lists
LONGEST_WORD = 200  # a key or a number

_QUOTED = re.compile(
    r'''"""(?:[^"\\]++|\\.?|"(?!""))*+"{0,5}|\'\'\'(?:[^']++|'(?!''))*+'{0,5}'''
    r"""|"(?:\\[^\n]|[^"\\\n]++)*+"?|'[^'\n]*'?|#[^\n]*""",
    re.DOTALL,
)
_DEEP = re.compile(rf"(?:\.[\w \t-]*+){{{DEEPEST_KEY}}}")
_ENTRY = re.compile(r"[=.{]|\[\[?")
_LONG = re.compile(rf"(?<!\w)\w{{{LONGEST_WORD + 1}}}")


def without_strings(text: str) -> str:
    """And without comments. Every line keeps its number."""
    return _QUOTED.sub(lambda found: "\n" * found[0].count("\n"), text)


def excess(text: str) -> tuple[int, Message] | None:
    """The line at which the text passes a limit, and which limit that is."""
    bare = without_strings(text)
    one_too_many = next(islice(_ENTRY.finditer(bare), MOST_ENTRIES, None), None)
    for found, cause in (
        (_DEEP.search(bare), Message("toml.deep", most=DEEPEST_KEY)),
        (_LONG.search(bare), Message("toml.long", most=LONGEST_WORD)),
        (one_too_many, Message("toml.many", most=MOST_ENTRIES)),
    ):
        if found:
            return bare.count("\n", 0, found.start()) + 1, cause
    return None
