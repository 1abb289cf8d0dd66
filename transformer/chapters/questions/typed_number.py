"""A result as people type it. typed_number.js does the same for the public exercises."""

import math
import re
import unicodedata

_MARKS = str.maketrans("−–—⁄÷。·٫", "---//...")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII)


def read_result(typed: str, is_count: bool) -> float | None:
    """0,58 and 58% and 7/12, in full-width too. Only in a count does 1,536 mean thousands."""
    plain = unicodedata.normalize("NFKC", typed).translate(_MARKS).lower()
    plain = re.sub(r"^[\s=≈~]+|(mib)?[\s.]*$", "", plain.replace("\u200b", ""))
    plain = re.sub(r"\s*([-+/%])\s*", r"\1", plain).strip()
    parts = [_part(part, is_count) for part in plain.removesuffix("%").split("/")]
    above, below, *more = [*parts, 1.0]
    if len(more) > 1 or not below:
        return None
    value = above / below / (100 if plain.endswith("%") else 1)
    return value if math.isfinite(value) else None


def _part(text: str, is_count: bool) -> float:
    if is_count and _GROUPED.fullmatch(text):
        text = re.sub("[,.' ]", "", text)
    text = text.replace(",", ".")
    return float(text) if _DECIMAL.fullmatch(text) else math.nan


def is_close(value: float, answer: float, tolerance: float) -> bool:
    return abs(value - answer) <= tolerance + 1e-6
