"""Project Gutenberg puts a notice before each book, and its licence after."""

import re
from itertools import pairwise

_MARK = re.compile(
    r"^(?:(?P<start>\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT)"
    r"|(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG)"
    r"(?:[^*]{0,200}\*{3}$|.*)",  # a long title goes on to a second line
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST = 50_000  # characters of a licence and the next book's notice; more is someone's own text


def without_licence(text: str) -> str:
    """What lies between the marks, of one book or of several that were joined."""
    if not (marks := [*_MARK.finditer(text)]):
        return text
    parts_of_book = []
    for before, after in pairwise([None, *marks, None]):
        part = text[before.end() if before else 0 : after.start() if after else None].strip("\n")
        is_outside = (before and not before["start"]) or (after and after["start"])
        if part and (not is_outside or len(part) > _LONGEST):
            parts_of_book.append(f"{part}\n")
    return "\n".join(parts_of_book)
