"""Refusals of a user's input."""

from typing import Any, Self

from .messages import Message, languages


class InputError(ValueError):
    """What the user gave cannot be used. `str(error)` names the cause in English."""

    def __init__(self, english: str, chinese: str = "") -> None:
        super().__init__(english)
        self.wordings = {"zh": chinese} if chinese else {}

    @classmethod
    def of(cls, key: str, /, **values: Any) -> Self:
        """The refusal that the catalogues have under `key`: see `Message`."""
        message = Message(key, **values)
        error = cls(str(message))
        error.wordings = message.in_each_language()
        return error

    @property
    def chinese(self) -> str:
        return self.worded("zh")

    def worded(self, language: str) -> str:
        return self.wordings.get(language, str(self))

    def in_each_language(self) -> dict[str, str]:
        return {language: self.worded(language) for language in languages()}
