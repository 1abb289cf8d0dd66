"""Reads an address into the state that decides all that a page shows."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

from ... import lessons
from ...errors import InputError
from ...families.names import short_name
from ...messages import language_for
from ...model.config import Config
from ...runs.model import MAX_PUBLISHED_TOKENS, Model
from ...runs.sites import SUBLAYERS, Site, depth
from ...runs.switches import Switch
from ...text.languages import guess_language
from ...text.vocabulary import END
from ..chapter import Chapter, chapter
from ..host import Host
from ..teaching.library import TOUR
from .guides import guide
from .parameters import Parameters

HOME_MODEL = {"en": "en-de", "zh": "zh-en"}
HOME_TEXT = {"en": "shakespeare", "zh": "quatrains"}  # each names a text, and its model
HOME_DECODER = "sentences"  # it reads both languages
_MOST_SWITCHES = 300
_FOLDS = ("deeper", "code", "table", "concat", "dpo", "clip", "ppo")


@dataclass
class State(Parameters):
    """The parameters, with the model that they name."""

    def __post_init__(self) -> None:
        """`read_state` fills these in."""
        self.chapter: Chapter
        self.opened: Model
        self.guide: dict[str, Any]  # the model's examples, and the heads that it opens on
        self.asked = ""  # the model that the link names
        self.unsuited = ""  # that model, if it lacks what the page is about
        self.lacks = ""  # a kind of sublayer that was asked for, and that the model has not
        self.trouble: InputError | None = None  # why the model that was asked for did not open

    @property
    def config(self) -> Config:
        return self.opened.config

    @property
    def sublayers(self) -> list[str]:
        """The kinds of sublayer that the model has, starting with the one that reads the text."""
        return [kind for kind in SUBLAYERS if depth(self.config, kind)]

    @property
    def opening(self) -> str:
        return self.opening_texts["text"]

    @property
    def opening_texts(self) -> dict[str, str]:
        """The sentence, or pair, to show while the address has none. A view may have its own."""
        name = self.guide.get("opens", {}).get(self.view, "first")
        sentences = self.guide["sentences"]
        example = sentences.get(f"{name}_{self.lang}", sentences[name])
        return {key: example[key] for key in ("text", "target") if key in example}

    @property
    def example(self) -> dict[str, Any]:
        """The sentence's entry in examples.toml. It is empty for one of the learner's own."""
        return next(
            (one for one in self.guide["sentences"].values() if one["text"] == self.text), {}
        )

    @property
    def site(self) -> Site:
        return Site(self.kind, self.layer - 1, self.head - 1)

    @property
    def pointer(self) -> Site:
        """A cross-attention head that often looks at the word being translated."""
        layer, head = self.guide["heads"].get("cross", (1, 1))
        return Site("cross", layer - 1, head - 1)

    @property
    def switches(self) -> tuple[Switch, ...]:
        return tuple(Switch.parse(code, self.config) for code in self.off.split(",") if code)

    @property
    def forced(self) -> dict[int, int]:
        entries = (entry.split(".") for entry in self.force.split(",") if entry)
        return {int(step): int(token) for step, token in entries}


def read_state(
    query: Mapping[str, str], page: str, locale: str, host: Host | None = None
) -> tuple[State, dict[str, Any]]:
    """The nearest valid state, and the value now used for each parameter that was not valid."""
    reader, host = Reader(query), host or Host()
    lang = reader.option("lang", lessons.LANGUAGES, language_for(locale))
    state = State(lang=lang)
    state.chapter = chapter(page)
    if views := state.chapter.views:
        first = [*state.chapter.views_on(host), *views][0]
        state.view = reader.option("view", views, state.chapter.implied_by(query) or first)
    _open_model(state, reader, host)
    state.guide = guide(state.model, host)
    state.gloss = int(any(state.opened.card.glosses) and (state.model, lang) != ("zh-en", "zh"))
    for parameter in fields(State):
        name, rule = parameter.name, parameter.metadata
        if "range" in rule:
            low, high = rule["range"]
            setattr(state, name, reader.number(name, low, high, getattr(state, name)))
        elif "options" in rule:
            setattr(state, name, reader.option(name, rule["options"], getattr(state, name)))
        elif rule.get("typed"):
            setattr(state, name, query.get(name, getattr(state, name)))

    state.max_new_tokens = reader.number("max_new_tokens", 0, host.limits.tokens, 0)
    _find_step(state, reader, host)
    config = state.config
    _settle_kinds(state, query)
    state.chapter.settle(state, reader, host)
    heads = state.guide["heads"]
    layer, head = heads.get(state.view) or heads.get(state.kind, (1, 1))
    state.layer = reader.number("layer", 1, depth(config, state.kind), layer)
    state.head = reader.number("head", 1, config.heads, head)
    _settle_sizes(state)
    state.open = reader.entries("open", lambda fold: _FOLDS[_FOLDS.index(fold)])
    state.off = reader.entries("off", lambda code: str(Switch.parse(code, config)))
    state.force = reader.entries("force", lambda entry: _forced_token(entry, config))
    return state, reader.corrections


def translator_for(text: str, lang: str) -> str:
    """The shipped model that reads this text, or else the interface's language."""
    return HOME_MODEL.get(guess_language(text), lessons.home_model(lang))


def _open_model(state: State, reader: "Reader", host: Host) -> None:
    """The model that the link names, or else the translator that fits the text."""
    text = reader.query.get("text", "")
    fitting = translator_for(text, state.lang)
    state.asked = short_name(reader.query.get("model", ""))
    asked = host.exact(state.asked)
    default = _own_model(state, text, fitting, host) or fitting
    state.model = asked if asked in host.names() else reader.option("model", host.names(), default)
    reads = guess_language(text) or state.lang
    if shown := state.chapter.families.get(state.view):
        its = host.published.get(state.model)
        if not its or its.family not in shown:
            state.model = host.best(shown[0], reads == "zh") or state.model
    try:
        state.opened = host.open(state.model)
        if not state.chapter.suits(state.opened):
            other = state.chapter.stand_in(host, HOME_DECODER, reads == "zh")
            state.unsuited = state.model if state.asked and other != state.model else ""
            state.model, state.opened = other, host.open(other)
    except InputError as error:
        state.trouble, state.model = error, fitting
        state.opened = host.open(fitting)


def _own_model(state: State, text: str, translator: str, host: Host) -> str | None:
    """The view's own choice. But a translator's example stays with it, where it can."""
    if (own := state.chapter.opens_on.get(state.view)) not in host.names():
        return None
    examples = lessons.examples().get(translator, {}).get("sentences", {}).values()
    is_example = any(one["text"] == text for one in examples)
    return None if is_example and state.chapter.suits(host.open(translator)) else own


def _find_step(state: State, reader: "Reader", host: Host) -> None:
    """A link that names a lesson and no step means the first."""
    name = reader.query.get("lesson", "")
    if not name and "tour" not in reader.query:
        return
    if (plan := host.library.find(name or TOUR, state.lang)) and plan.steps:
        first = int(bool(name))
        state.lesson, state.tour = name, reader.number("tour", first, len(plan.steps), first)
    else:
        reader.corrections |= {"lesson": None, "tour": None}


def _settle_kinds(state: State, query: Mapping[str, str]) -> None:
    """Move `kind` and `sublayer` to ones that the model has. BERT, say, has no decoder."""
    present, name = state.sublayers, state.chapter.selects
    asked = getattr(state, name) if name and name in query else present[0]
    state.lacks = "" if asked in present else asked
    state.kind = state.kind if state.kind in present else present[0]
    state.sublayer = state.sublayer if state.sublayer in present else present[0]


def _settle_sizes(state: State) -> None:
    """A size that the address leaves out is the model's own."""
    config = state.config
    state.d_model, state.d_ff = state.d_model or config.d_model, state.d_ff or config.d_ff
    state.layers = state.layers or config.encoder_layers or config.decoder_layers
    state.heads = state.heads or config.heads
    state.pair = min(state.pair, state.d_model // 2 - 1)


def _forced_token(entry: str, config: Config) -> str:
    step, token = map(int, entry.split("."))
    lowest = END if config.encoder_layers else 0  # GPT-2 has no ids that are only ever fed
    if not (1 <= step <= MAX_PUBLISHED_TOKENS and lowest <= token < config.vocab_size):
        raise ValueError(entry)
    return f"{step}.{token}"


class Reader:
    def __init__(self, query: Mapping[str, str]) -> None:
        self.query = query
        self.corrections: dict[str, Any] = {}

    def option(self, name: str, options: Sequence[str], default: str) -> str:
        given = self.query.get(name, default)
        if given in options:
            return given
        near = given.lower().partition("-")[0] if name == "lang" else given.lower()
        self.corrections[name] = value = near if near in options else default
        return value

    def number(self, name: str, low: float, high: float, default: Any) -> Any:
        if name not in self.query:
            return default
        try:
            given = float(self.query[name])
        except ValueError:
            given = math.nan
        value = default if math.isnan(given) else type(default)(min(max(given, low), high))
        if value != given:
            self.corrections[name] = value if value >= low else None
        return value

    def entries(self, name: str, check: Callable[[str], str]) -> str:
        """A comma-separated list, less the entries for which `check` raises ValueError."""
        given = [entry for entry in self.query.get(name, "").split(",") if entry]
        valid = []
        for entry in given[:_MOST_SWITCHES]:
            with suppress(ValueError):
                valid.append(check(entry))
        value = ",".join(dict.fromkeys(valid))
        if len(valid) < len(given):
            self.corrections[name] = value
        return value
