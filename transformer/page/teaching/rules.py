"""What a lesson may hold. It comes as data, from a file or from the editor."""

import json
import math
from collections.abc import Collection
from dataclasses import fields
from difflib import get_close_matches
from re import fullmatch
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ... import lessons
from ...messages import Message
from ..chapter import chapter
from ..sections import PAGES
from ..state.parameters import Parameters
from .migration import migrated
from .plan import MOST_STEPS, STEP_KEYS, VERSION, LessonPlan, Link

MOST_OPTIONS = 8
LONGEST = {"title": 200, "options": 300, "name": 60, "page": 60, "spot": 60}
LONGEST_TEXT = 4000  # also the most that an address keeps
_PLAYERS = ("tour", "lesson", "lang", "present")  # these belong to whoever plays the lesson
_FIELDS = {one.name: one for one in fields(Parameters) if one.name not in _PLAYERS}
_NOT_TEXT = ("options", "answer", "minutes", "link", "reveal")


class Fault(Exception):
    """`keys` lead to the value at fault, from the step if there is one."""

    def __init__(self, cause: Message, *keys: str, step: int = 0) -> None:
        self.cause, self.keys, self.step = cause, keys, step


def checked(data: dict[str, Any]) -> LessonPlan:
    version = data.get("version", 1)
    if _as_number(version) not in (1, VERSION):
        raise Fault(Message("lesson.version", given=_as_written(version), known=VERSION), "version")
    _only(data, ("version", "title", "language", "step"))
    title, steps = _text(data.get("title", ""), "title"), data.get("step", [])
    if language := _text(data.get("language", ""), "language"):
        _among(language, lessons.LANGUAGES, "language")
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise Fault(Message("lesson.not_steps"), "step")
    if len(steps) > MOST_STEPS:
        raise Fault(Message("lesson.many_steps", most=MOST_STEPS), step=MOST_STEPS + 1)
    if not title:
        raise Fault(Message("lesson.missing", key="title"), "title")
    found = []
    for number, step in enumerate(steps, 1):
        try:
            found.append(_step(step, language))
        except Fault as fault:
            fault.step = number
            raise
    return migrated(
        {"version": _as_number(version), "title": title, "language": language, "step": found}
    )


def from_address(address: str, key: str = "link") -> tuple[str, Link]:
    """The page and the parameters of an address, less those that are not the view's."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        raise Fault(Message("lesson.not_link", key=key), key) from None
    page = parts.path.rpartition("/")[2]
    if page not in PAGES:
        _among(page, PAGES, key)
    link = {k: v for k, v in parse_qsl(parts.query, keep_blank_values=True) if k in _FIELDS}
    return page, {k: v for k, v in link.items() if k != "view" or (chapter(page).views and v)}


def _step(given: dict[str, Any], language: str) -> dict[str, Any]:
    _only(given, STEP_KEYS)
    step: dict[str, Any] = {k: _text(v, k) for k, v in given.items() if k not in _NOT_TEXT}
    if not step.get("title"):
        raise Fault(Message("lesson.missing", key="title"), "title")
    if not fullmatch(r"[A-Za-z0-9_-]*", step.get("spot", "")):
        raise Fault(Message("lesson.not_name", key="spot"), "spot")
    step["minutes"] = _number(given.get("minutes", 0), 0, 1000, "minutes")
    link, reveal = given.get("link", {}), given.get("reveal", {})
    if isinstance(link, str):
        step["page"], link = from_address(link)
    page = step.get("page", "").strip("/")
    step["page"] = page = _among("" if page == "start" else page, PAGES, "page")
    home = lessons.home_model(language or "en")
    step["link"] = link = _link(link, page, home, "link")
    if isinstance(reveal, str):
        reveal = _changes(step, *from_address(reveal, "reveal"))
    step["reveal"] = _link(reveal, page, link.get("model", home), "reveal")
    return step | _prediction(given, step)


def _changes(step: dict[str, Any], page: str, wanted: Link) -> Link:
    """What turns the step's view into this one."""
    if page != step["page"]:
        raise Fault(Message("lesson.other_page"), "reveal")
    gone = {k: _FIELDS[k].default for k in step["link"] if k in _FIELDS and k not in wanted}
    gone = {k: v for k, v in gone.items() if not _is_picked_by_the_page(k)}
    return {k: v for k, v in (gone | wanted).items() if str(step["link"].get(k)) != str(v)}


def _is_picked_by_the_page(name: str) -> bool:
    """No value says "as if it were left out" for these."""
    low, _ = _FIELDS[name].metadata.get("range", (0, 0))
    return name in ("view", "model", "text") or (low > 0 and _FIELDS[name].default == 0)


def _prediction(given: dict[str, Any], step: dict[str, Any]) -> dict[str, Any]:
    options = given.get("options", [])
    if not isinstance(options, list) or len(options) == 1 or len(options) > MOST_OPTIONS:
        raise Fault(Message("lesson.options", most=MOST_OPTIONS), "options")
    options = [_text(_quoted_if_need_be(option), "options") for option in options]
    if not all(options):
        raise Fault(Message("lesson.options", most=MOST_OPTIONS), "options")
    if "answer" in given and not options:
        raise Fault(Message("lesson.needs", key="answer", other="options"), "answer")
    answer = _right_option(given["answer"], options) if "answer" in given else 0
    for key in ("options", "because", "reveal"):
        if given.get(key) and not step.get("question"):
            raise Fault(Message("lesson.needs", key=key, other="question"), key)
    return {"options": options, "answer": answer}


def _right_option(given: Any, options: list[str]) -> int:
    """Its number, between quotes or not, or else its words."""
    number = None if isinstance(given, bool) else _as_number(given)
    meant = {at for at, words in enumerate(options, 1) if at == number}
    if isinstance(given, str):
        meant |= {at for at, words in enumerate(options, 1) if words == given.strip()}
    if len(meant) > 1:
        cause = Message("lesson.answer_unclear", given=_as_written(given), options=sorted(meant))
        raise Fault(cause, "answer")
    if not meant:
        raise Fault(
            Message("lesson.answer", count=len(options), given=_as_written(given)), "answer"
        )
    return meant.pop()


def _link(given: Any, page: str, model: str, key: str) -> Link:
    if not isinstance(given, dict):
        raise Fault(Message("lesson.not_link", key=key), key)
    _only(given, (*_FIELDS, *_PLAYERS, "example", "at"), key)
    known = lessons.read("examples").get(str(given.get("model", model)), {})
    named = {
        "view": chapter(page).views,
        "example": known.get("sentences"),
        "at": known.get("places"),
    }
    link: Link = {}
    for name, value in given.items():
        rule = _FIELDS[name].metadata if name in _FIELDS else {}
        if name in named or "options" in rule:
            link[name] = _among(value, rule.get("options") or named[name] or (), key, name)
        elif "range" in rule:
            link[name] = _number(value, *rule["range"], key, name)
        elif name in _FIELDS and type(_FIELDS[name].default) is int:
            link[name] = _number(value, 0, 10**6, key, name)
        elif name in _FIELDS:
            value = _quoted_if_need_be(value)
            _text(value, key, name)
            link[name] = value  # to the letter
    return link


def _only(table: dict[str, Any], keys: Collection[str], *within: str) -> None:
    for key in table:
        if key in keys:
            continue
        if within and key in STEP_KEYS:
            cause = Message("lesson.key_below", key=key, table=within[0])
        elif not within and key in _FIELDS and "page" in keys:
            cause = Message("lesson.key_of_link", key=key)
        elif near := get_close_matches(key[:60], keys, 1):
            cause = Message("lesson.misspelt", key=_short(key), near=near[0])
        else:
            cause = Message("lesson.unknown", key=_short(key))
        raise Fault(cause, *within, key)


def _text(value: Any, *keys: str) -> str:
    if not isinstance(value, str):
        raise Fault(Message("lesson.not_text", key=keys[-1]), *keys)
    if len(value) > (most := LONGEST.get(keys[-1], LONGEST_TEXT)):
        raise Fault(Message("lesson.long", key=keys[-1], count=len(value), most=most), *keys)
    return value.strip()


def _among(value: Any, options: Collection[str], *keys: str) -> str:
    if isinstance(value := _quoted_if_need_be(value), str) and value in options:
        return value
    if not options:
        raise Fault(Message("lesson.no_choice", key=keys[-1]), *keys)
    listed = [f'"{option}"' for option in options]
    raise Fault(Message("lesson.among", key=keys[-1], given=_short(value), options=listed), *keys)


def _number(value: Any, low: float, high: float, *keys: str) -> float:
    if low <= (number := _as_number(value)) <= high:
        return int(number) if number.is_integer() else number
    cause = Message("lesson.number", key=keys[-1], low=low, high=high, given=_as_written(value))
    raise Fault(cause, *keys)


def _as_number(value: Any) -> float:
    """Between quotes or not. NaN, which is in no range, if it is not a number."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _quoted_if_need_be(value: Any) -> Any:
    """Where text is wanted, a number or `true` means what was typed."""
    return json.dumps(value) if isinstance(value, int | float) else value


def _as_written(value: Any) -> str:
    """With its quotes, so that a message never seems to refuse what it asks for."""
    return _short(json.dumps(value, ensure_ascii=False, default=str))


def _short(value: Any) -> str:
    """For a message, which may be printed in a terminal."""
    return "".join(c if c.isprintable() else " " for c in str(value)[:60])
