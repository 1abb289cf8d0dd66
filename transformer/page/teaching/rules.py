"""What a lesson may hold. It comes as data, from a file or from the editor."""

import json
import math
import re
from collections.abc import Callable, Collection
from dataclasses import fields
from difflib import get_close_matches
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

import pydantic
from pydantic import BaseModel, BeforeValidator, Field, ValidationError, ValidationInfo

from ... import lessons
from ...errors import InputError
from ...messages import Message
from ..chapter import chapter
from ..sections import PAGES
from ..state.parameters import Parameters
from .images import given_in_lesson
from .migration import migrated
from .plan import MOST_MEGABYTES, MOST_STEPS, STEP_KEYS, VERSION, WEIGHTS, LessonPlan, Link

MOST_OPTIONS = 8
_PLAYERS = ("tour", "lesson", "lang", "present")  # these belong to whoever plays the lesson
# What TOML makes of \beta, \frac, \right, \times and the like between double quotes.
_MISREAD = re.compile(r"[\b\f]|\r[a-z]|\t(ext|imes|heta|op|au|ilde|anh?|o)\b|\n(abla|eq)\b")
_FORMULA = re.compile(r"\$[^$]+\$")
_FIELDS = {one.name: one for one in fields(Parameters) if one.name not in _PLAYERS}


class Fault(ValueError):
    """`keys` lead to the value at fault, from the step if there is one."""

    def __init__(self, message: str, /, *keys: str, step: int = 0, **values: Any) -> None:
        # A value keeps its quotes, so that a message never seems to refuse what it asks for.
        written = json.dumps(values.get("given"), ensure_ascii=False, default=str)[:60]
        values["given"] = "".join(c if c.isprintable() else " " for c in written)  # for a terminal
        self.cause = Message(message, key=keys[-1] if keys else "", **values)
        self.keys, self.step = keys, step


def checked(
    data: dict[str, Any], image_of: Callable[[str], str] = lambda one: given_in_lesson(one, None)
) -> LessonPlan:
    """`image_of` makes what a step keeps of what it gives as its `image`."""
    if (version := _as_number(data.get("version", 1))) not in (1, VERSION):
        raise Fault("lesson.version", "version", given=data["version"], known=VERSION)
    lesson = _validated(_Lesson, data)
    if len(lesson["step"]) > MOST_STEPS:
        raise Fault("lesson.many_steps", step=MOST_STEPS + 1, most=MOST_STEPS)
    home = lessons.home_model(_among(lesson["language"] or "en", lessons.LANGUAGES, "language"))
    steps = [_validated(_Step, step, n, home) for n, step in enumerate(lesson["step"], 1)]
    size = 0
    for number, step in enumerate(steps, 1):
        try:
            step["image"] = step["image"] and image_of(step["image"])
            if (size := size + len(step["image"])) > MOST_MEGABYTES * 10**6:
                raise InputError.of("lesson.images_large", megabytes=MOST_MEGABYTES)
        except InputError as error:
            raise Fault("lesson.because", "image", step=number, cause=error) from None
    return migrated(lesson | {"version": version, "step": steps})


def _validated(table: type[BaseModel], data: Any, step: int = 0, model: str = "") -> dict[str, Any]:
    """`model` is the one whose examples a link means, unless it names another."""
    try:
        return dict(table.model_validate(data, context=model))
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is what its author needs to hear.
        first = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    keys = [key for key in first["loc"] if isinstance(key, str)]
    fault = first.get("ctx", {}).get("error") or _in_our_words(first, table, *keys or ["key"])
    fault.keys, fault.step = (*keys, *fault.keys), step
    raise fault


def _in_our_words(error: Any, table: type[BaseModel], *keys: str) -> Fault:
    key, kind, is_in_link = keys[-1], error["type"], len(keys) > 1
    if kind == "extra_forbidden":
        if is_in_link and key in STEP_KEYS:
            return Fault("lesson.key_below", key, table=keys[0])
        if table is _Step and key in _FIELDS:
            return Fault("lesson.key_of_link", key)
        near = get_close_matches(key[:60], (_Link if is_in_link else table).model_fields, 1)
        return Fault("lesson.misspelt" if near else "lesson.unknown", key, given=key, near=near)
    if kind == "string_too_long":
        return Fault("lesson.long", key, count=len(error["input"]), most=error["ctx"]["max_length"])
    if keys == ("title",) and kind in ("missing", "string_too_short"):
        return Fault("lesson.missing", key)
    wrong = {"step": "lesson.not_steps", "options": "lesson.options", "spot": "lesson.not_name"}
    wrong |= dict.fromkeys(("link", "reveal"), "lesson.not_link")
    return Fault(wrong.get(key, "lesson.not_text"), key, most=MOST_OPTIONS)


def _among(value: Any, options: Collection[str], key: str) -> str:
    if isinstance(value := _quoted_if_need_be(value), str) and value in options:
        return value
    listed = [f'"{option}"' for option in options]
    raise Fault("lesson.among" if listed else "lesson.no_choice", key, given=value, options=listed)


def _number(value: Any, low: float, high: float, key: str) -> float:
    if low <= (number := _as_number(value)) <= high:
        return int(number) if number.is_integer() else number
    raise Fault("lesson.number", key, low=low, high=high, given=value)


def _weights(value: Any) -> int | dict[str, str]:
    if isinstance(value, dict) and all(
        re.fullmatch(r"[\w ]{1,40}", f"{v}") for v in value.values()
    ):
        return {name[:200]: str(fingerprint) for name, fingerprint in value.items()}
    if (number := _as_number(value)) in range(1, WEIGHTS + 1):
        return int(number)
    raise Fault("lesson.weights", "weights", given=value, now=WEIGHTS)


def _as_number(value: Any) -> float:
    """The number, quoted or not. Anything else gives NaN, which is in no range."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _quoted_if_need_be(value: Any) -> Any:
    """Where text is wanted, a number or `true` means what was typed."""
    return json.dumps(value) if isinstance(value, int | float) else value


def _type_of(name: str) -> Any:
    """What pydantic accepts for this parameter of a link."""
    rule = _FIELDS[name].metadata
    if "options" in rule:
        return Annotated[Any, BeforeValidator(lambda value: _among(value, rule["options"], name))]
    if "range" in rule or type(_FIELDS[name].default) is int:
        low, high = rule.get("range", (0, 10**6))
        return Annotated[Any, BeforeValidator(lambda value: _number(value, low, high, name))]
    return Annotated[str, _QUOTED]


_QUOTED = BeforeValidator(_quoted_if_need_be)
_RULES = pydantic.ConfigDict(extra="forbid", str_max_length=4000, defer_build=True)
_TYPES: dict[str, Any] = {name: (_type_of(name), None) for name in _FIELDS}
_TYPES |= dict.fromkeys((*_PLAYERS, "view", "example", "at"), (Any, None))  # see _Step._link
# 20,000 characters are also the most that an address keeps of a text.
_Link = pydantic.create_model("Link", __config__=_RULES | {"str_max_length": 20_000}, **_TYPES)


class _Titled(BaseModel, str_strip_whitespace=True):
    model_config = _RULES
    title: str = Field(min_length=1, max_length=200)
    weights: Annotated[Any, BeforeValidator(_weights)] = 0


class _Lesson(_Titled):
    version: Any = None
    language: str = ""
    step: list[dict[Any, Any]] = []


class _Step(_Titled):
    slide: str | None = None
    image: str = Field("", max_length=MOST_MEGABYTES * 10**6)
    alt: str = Field("", max_length=500)
    note: str = ""
    question: str = ""
    options: list[Annotated[str, Field(min_length=1, max_length=300), _QUOTED]] = []
    answer: Any = 0
    because: str = ""
    cue: str = ""
    minutes: Annotated[Any, BeforeValidator(lambda value: _number(value, 0, 1000, "minutes"))] = 0
    name: str = Field("", max_length=60)
    spot: str = Field("", max_length=60, pattern="^[A-Za-z0-9_-]*$")
    page: str = ""
    link: Link = {}
    reveal: Link = {}

    @pydantic.model_validator(mode="wrap")
    @classmethod
    def _across_keys(cls, given: dict[str, Any], check_fields: Any) -> Any:
        if isinstance(given.get("link"), str):
            page, link = _from_address(given["link"], "link")
            given = given | {"page": page, "link": link}
        step = check_fields(given)
        if step.image or step.slide is not None:
            step.slide = step.slide or ""
            for key in ("link", "page", "reveal", "spot"):
                if getattr(step, key):
                    raise Fault("lesson.slide_and_view", key)
            texts = (step.slide, step.question, step.because, *step.options)
            if any(_MISREAD.search(one) for text in texts for one in _FORMULA.findall(text)):
                raise Fault("lesson.backslash", "slide")
        if step.alt and not step.image:
            raise Fault("lesson.needs", "alt", other="image")
        if len(step.options) == 1 or len(step.options) > MOST_OPTIONS:
            raise Fault("lesson.options", "options", most=MOST_OPTIONS)
        if "answer" in given:
            step.answer = _right_option(step.answer, step.options)
        for key in ("options", "because", "reveal"):
            if given.get(key) and not step.question:
                raise Fault("lesson.needs", key, other="question")
        return step

    @pydantic.field_validator("page")
    @classmethod
    def _page(cls, page: str) -> str:
        return "" if page.strip("/") == "start" else _among(page.strip("/"), PAGES, "page")

    @pydantic.field_validator("link", "reveal", mode="plain")
    @classmethod
    def _link(cls, given: Any, info: ValidationInfo) -> Link:
        """`info.data` holds the fields above this one. Only `reveal` can still be an address."""
        page, before = info.data.get("page", ""), info.data.get("link", {})
        if isinstance(given, str):
            given = _changes(page, before, given)
        values = dict(_Link.model_validate(given))
        link = {name: values[name] for name in given if name not in _PLAYERS}
        known = lessons.read("examples").get((before | link).get("model", info.context), {})
        choices = chapter(page).views, known.get("sentences", ()), known.get("places", ())
        named = zip(("view", "example", "at"), choices, strict=True)
        return link | {key: _among(link[key], among, key) for key, among in named if key in link}


def _from_address(address: str, key: str) -> tuple[str, Link]:
    """The page and the parameters of an address, less those that are not the view's."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        raise Fault("lesson.not_link", key) from None
    if "=" in parts.fragment:  # a static site's, such as heads/#layer=2
        folder = parts.path.removesuffix("index.html").rstrip("/").rpartition("/")[2]
        parts = parts._replace(path=folder if folder in PAGES else "", query=parts.fragment)
    page = _among(parts.path.rpartition("/")[2], PAGES, key)
    link = {k: v for k, v in parse_qsl(parts.query, keep_blank_values=True) if k in _FIELDS}
    return page, {k: v for k, v in link.items() if k != "view" or (chapter(page).views and v)}


def _changes(page: str, link: Link, address: str) -> Link:
    """What turns a step's link into this address."""
    wanted_page, wanted = _from_address(address, "reveal")
    if wanted_page != page:
        raise Fault("lesson.other_page", "reveal")
    gone = {k: _FIELDS[k].default for k in link if k in _FIELDS and not _is_picked_by_the_page(k)}
    return {k: v for k, v in (gone | wanted).items() if str(link.get(k)) != str(v)}


def _is_picked_by_the_page(name: str) -> bool:
    """For these, no value means the same as leaving the parameter out."""
    low, _ = _FIELDS[name].metadata.get("range", (0, 0))
    return name in ("view", "model", "text") or (low > 0 and _FIELDS[name].default == 0)


def _right_option(given: Any, options: list[str]) -> int:
    """The answer as an option's number. It may be given as that number, or as the words."""
    if not options:
        raise Fault("lesson.needs", "answer", other="options")
    number = None if isinstance(given, bool) else _as_number(given)
    words = given.strip() if isinstance(given, str) else None
    meant = [at for at, option in enumerate(options, 1) if at == number or option == words]
    if len(meant) != 1:
        message = "lesson.answer_unclear" if meant else "lesson.answer"
        raise Fault(message, "answer", given=given, count=len(options), options=meant)
    return meant[0]
