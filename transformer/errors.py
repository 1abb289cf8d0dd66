"""Refusals of a user's input, worded in both languages."""


class InputError(ValueError):
    """What the user gave cannot be used. `str(error)` names the cause in English."""

    def __init__(self, english: str, chinese: str = "") -> None:
        super().__init__(english)
        self.chinese = chinese or english

    def worded(self, language: str) -> str:
        return self.chinese if language == "zh" else str(self)
