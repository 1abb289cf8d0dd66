"""Attention small enough to check by hand: 3 tokens, 2 dimensions, typed numbers."""

import re
import unicodedata

import torch

from ...messages import Message
from ...model.attention import attention, causal_mask
from ...page.pictures.labels import labels
from ...page.pictures.view import View
from ...runs.trace import Edit, Recorder
from ...text.vocabulary import Token
from .head import Head

LARGEST = 1e9
EXAMPLE = "1;0;0;1;1;1;1;0;0;2;1;1;2;0;0;2;1;-1"  # Q, K and V, row by row
_CELLS = 18
_TOKENS = [Token(number, name) for number, name in enumerate("ABC")]


class Pencil(Head):
    typed: list[str]  # the cells, row by row
    wrong: list[int]  # those that hold no number
    problem: str


def read_number(text: str) -> float:
    """Decimals, fractions and exponents as people type them; a blank is 0."""
    plain = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–⁄。", "--/.")).strip()
    if re.fullmatch(r"[-+]?\d*,(\d{1,2}|\d{4,})", plain):  # a decimal comma; 1,000 is ambiguous
        plain = plain.replace(",", ".")
    above, slash, below = (plain or "0").partition("/")
    try:
        value = float(above) / float(below) if slash else float(above)
    except ZeroDivisionError:
        raise ValueError(text) from None
    if not abs(value) <= LARGEST:  # NaN too
        raise ValueError(text)
    return value


def worked_example(typed: str, language: str, scaled: bool = True, causal: bool = False) -> View:
    """The model's own `attention` on the typed numbers. A cell that is no number counts as 0."""
    cells = (typed.split(";") + [""] * _CELLS)[:_CELLS]
    numbers, wrong = [0.0] * _CELLS, []
    for index, cell in enumerate(cells):
        try:
            numbers[index] = read_number(cell)
        except ValueError:
            wrong.append(index)
    q, k, v = torch.tensor(numbers, dtype=torch.float64).view(3, 1, 3, 2)
    mask = causal_mask(3) if causal else torch.ones(3, 3, dtype=torch.bool)
    edits: dict[str, Edit] = {} if scaled else {"scaled": "scores"}
    probe = Recorder(edits)
    attention(q, k, v, mask[None], probe)
    found = {name: tensor[0] for name, tensor in probe.tensors.items()}
    data = Pencil(
        q=q[0],
        k=k[0],
        v=v[0],
        scores=found["scores"],
        scaled=found["scaled"],
        mask=found["mask"],
        weights=found["weights"],
        heads=found["heads"],
        others=None,
        tokens={"source": labels(None, _TOKENS, "source"), "target": [], "predicted": []},
        kind="encoder",
        opening=1,
        unscaled=not scaled,
        silenced=False,
        biased=False,
        typed=cells,
        wrong=wrong,
        problem=_problem(wrong[0], cells[wrong[0]]).worded(language) if wrong else "",
    )
    return View("attention/pencil", data)


def _problem(index: int, cell: str) -> Message:
    matrix, row, column = "QKV"[index // 6], index % 6 // 2 + 1, index % 2 + 1
    return Message("pencil.no_number", matrix=matrix, row=row, column=column, cell=cell)
