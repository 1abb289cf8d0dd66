"""What the judge found, and the file in which a learner hands that in."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..errors import InputError
from ..messages import Message


@dataclass
class Verdict:
    """True if the answer is right. It prints as the judge's whole message."""

    exercise: str  # "" if the file answers none
    lang: str
    right: bool = False
    runs: bool = False  # it returns the right shapes, so it can go into a model
    mistakes: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)

    def say(self, *messages: Message | InputError) -> None:
        self.said += [message.worded(self.lang) for message in messages]

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        heading = Message("practice.passed" if self.right else "practice.failed").worded(self.lang)
        return "\n\n".join([f"{heading} · {self.exercise}".rstrip(" ·"), *self.said])

    def report(self, code: str) -> str:
        """It holds the code, so that a teacher who doubts it can read that."""
        found = {
            "format": "attention-lab-practice",
            "version": 1,
            "self_reported": True,
            "note": Message("practice.self_reported").worded(self.lang),
            "exercise": self.exercise,
            "right": self.right,
            "mistakes": self.mistakes,
            "checked": datetime.now(UTC).isoformat(timespec="seconds"),
            "said": repr(self).split("\n"),
            "code": code.rstrip("\n").split("\n"),
        }
        return json.dumps(found, ensure_ascii=False, indent=2) + "\n"
