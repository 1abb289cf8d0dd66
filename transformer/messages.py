"""Sentences for the user, by key, from lessons/LANGUAGE/messages/."""

import os
import re
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LESSONS = Path(__file__).parent / "lessons"
ENGLISH = "en"


@cache
def languages() -> tuple[str, ...]:
    """Each folder that is named by a language's code, such as `fr` or `zh-tw`. English is first."""
    codes = (p.name for p in LESSONS.iterdir() if re.fullmatch(r"[a-z]{2,3}(-\w+)?", p.name))
    return tuple(sorted(codes, key=lambda code: (code != ENGLISH, code)))


def language_for(locale: str) -> str:
    """`zh-CN` or `zh_CN.UTF-8` → `zh`. English, for a language that has no folder."""
    code = locale.lower().replace("_", "-").partition(".")[0]
    return next((c for c in (code, code.partition("-")[0]) if c in languages()), ENGLISH)


def terminal_language() -> str:
    return language_for(os.environ.get("LC_ALL") or os.environ.get("LANG") or "")


@cache
def _catalogue(language: str, topic: str) -> dict[str, str]:
    file = LESSONS / language / "messages" / f"{topic}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}


class _Phrases(Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        one, bar, many = format_spec.partition("|")
        return (one if value == 1 else many) if bar else format(value, format_spec)


def fill(phrase: str, /, **values: Any) -> str:
    """As `str.format`, with plurals: `{count} {count:line|lines}`. The views' `t` has them too."""
    return _Phrases().vformat(phrase, (), values)


class Message:
    """`Message("storage.damaged", name=…)` is the entry `damaged` of messages/storage.toml.

    It is worded only when it is shown. A value may be another message, or a list to enumerate.
    """

    def __init__(self, key: str, /, **values: Any) -> None:
        self.key, self.values = key, values

    def worded(self, language: str) -> str:
        topic, name = self.key.split(".")
        sentence = _catalogue(language, topic).get(name) or _catalogue(ENGLISH, topic)[name]
        return fill(sentence, **{k: _worded(v, language) for k, v in self.values.items()})

    def in_each_language(self) -> dict[str, str]:
        return {language: self.worded(language) for language in languages()}

    def __str__(self) -> str:
        return self.worded(ENGLISH)

    def __repr__(self) -> str:
        return f"<Message: {self}>"


def _worded(value: Any, language: str) -> Any:
    if isinstance(value, list):
        comma = Message("common.comma").worded(language)
        return comma.join(str(_worded(item, language)) for item in value)
    return value.worded(language) if hasattr(value, "worded") else value
