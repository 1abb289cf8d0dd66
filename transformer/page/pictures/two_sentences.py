"""What the pictures that compare two sentences share."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ...runs.trace import Trace
from ...text.vocabulary import Token

SHOWN = 4  # of a vector's numbers, on a first screen
_ROUNDING = 1e-4  # as a share of a vector's length; float32 leaves about 1e-6


def tokens_read(trace: Trace) -> Sequence[Token]:
    """What the model's first stack was fed."""
    return trace.source_tokens or trace.target_tokens


def inner(tokens: Sequence[Token]) -> range:
    """The positions of the text itself, without a [CLS] before it or a [SEP] after it."""
    return range(tokens[0].is_control, len(tokens) - tokens[-1].is_control) or range(len(tokens))


def is_word(token: Token) -> bool:
    return not token.is_control and any(letter.isalnum() for letter in token.text)


def longest(tokens: Sequence[Token], among: Sequence[int]) -> int:
    """The first of these positions that holds the longest word."""
    return max(among, key=lambda at: is_word(tokens[at]) * len(tokens[at].text.strip()))


def distance(a: Tensor, b: Tensor) -> Tensor:
    """Along the last axis. Sums taken in another order round otherwise, which counts as 0."""
    a, b = a.double(), b.double()
    apart = (a - b).norm(dim=-1)
    return apart.masked_fill(apart < _ROUNDING * a.norm(dim=-1), 0)


def degrees(a: Tensor, b: Tensor) -> Tensor:
    """The angle between vectors. Unlike acos, this is accurate near 0."""
    a, b = normalize(a.double(), dim=-1), normalize(b.double(), dim=-1)
    return torch.rad2deg(2 * torch.atan2(distance(a, b), (a + b).norm(dim=-1)))
