"""What a model file says about its model, beyond the weights."""

from dataclasses import dataclass, field


@dataclass
class Card:
    languages: list[str] = field(default_factory=lambda: ["", ""])  # source, target; "" if unknown
    credit: str = ""
    command: str = ""  # the one that trained it
    pairs: int = 0
    minutes: float = 0
    scores: dict[str, float] = field(default_factory=dict)  # bleu, chrf, exact, pairs
    scored_on: str = ""
    history: list[dict[str, float]] = field(default_factory=list)  # a row per report
    usual_length: int = 64  # 95% of the training sources had no more tokens than this
    rare: list[int] = field(default_factory=list)  # ids that the sources hardly ever held
    glosses: list[dict[str, str]] = field(default_factory=lambda: [{}, {}])  # source, target
