"""Refusals of a user's input, worded in both languages."""

import os


class InputError(ValueError):
    """What the user gave cannot be used. `str(error)` names the cause in English."""

    def __init__(self, english: str, chinese: str = "") -> None:
        super().__init__(english)
        self.chinese = chinese or english

    def worded(self, language: str) -> str:
        return self.chinese if language == "zh" else str(self)


def terminal_language() -> str:
    return (os.environ.get("LC_ALL") or os.environ.get("LANG") or "")[:2]
