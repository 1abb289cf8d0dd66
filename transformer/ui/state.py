"""All that a page shows is decided by its address. This is the table of its parameters.

The views write the address (figures/web/link.js); the server only reads it.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any

from .. import lessons
from ..errors import InputError
from ..figures.pencil import EXAMPLE
from ..jobs import recipes
from ..model.config import Config
from ..pretrained.hub import short_name
from ..runner import MAX_TOKENS, Model
from ..sites import KINDS, SUBLAYERS, Site, depth
from ..switches import Switch
from ..text.languages import guess_language
from ..text.tasks import TASKS
from ..text.vocabulary import END
from . import hosting
from .guides import guide
from .shelf import Shelf

# Each page's slug, and its views; the first is the default.
CHAPTERS: dict[str, tuple[str, ...]] = {
    "": (),
    "attention": ("query", "matrices", "pencil"),
    "heads": (),
    "block": ("norm", "ffn"),
    "masks": ("uses", "padding", "future"),
    "positions": ("sum", "table", "shuffle", "kinds"),
    "output": ("steps", "beam", "training"),
    "model": ("follow", "sizes", "cost"),
}
PAGES = CHAPTERS | {
    "train": ("task", "corpus", "recorded"),
    "experiments": (),
    "family": ("halves", "fill", "continue", "trained"),
    "questions": ("interview", "pencil", "sheet"),
}
HOME_MODEL = {"en": "en-de", "zh": "zh-en"}
_MOST_SWITCHES = 300
_MOST_TOKENS = MAX_TOKENS + 16  # with <s>, or with what GPT-2 adds
_FOLDS = ("deeper", "code", "table", "concat")


def _number(default: float, low: float, high: float, local: bool = True) -> Any:
    """A local parameter is dropped when the learner leaves the page."""
    return field(default=default, metadata={"range": (low, high), "local": local})


def _one_of(*options: str, default: str = "", local: bool = False) -> Any:
    return field(default=default or options[0], metadata={"options": options, "local": local})


def _local() -> Any:
    return field(default="", metadata={"local": True})


@dataclass
class State:
    """Layers, heads, tokens and steps count from 1. Where 0 is the default, the page picks one."""

    lang: str = "en"
    model: str = ""
    text: str = ""
    target: str = ""
    kind: str = _one_of(*KINDS, default="cross")
    layer: int = 1
    head: int = 1
    off: str = ""
    gloss: int = _number(1, 0, 1, local=False)
    present: int = _number(0, 0, 1, local=False)
    controls: int = _number(1, 0, 1, local=False)
    open: str = _local()
    tour: int = _number(0, 0, len(lessons.read("tour")["step"]), local=False)
    view: str = _local()
    token: int = _number(0, 0, _MOST_TOKENS, local=False)
    seed: int = _number(1, 0, 10**6)
    # Attention and Heads
    query: int = _number(0, 0, MAX_TOKENS + 1, local=False)
    key: int = _number(0, 0, MAX_TOKENS + 1, local=False)
    pencil: str = EXAMPLE
    pencil_scale: int = _number(1, 0, 1)
    pencil_mask: int = _number(0, 0, 1)
    style: str = _one_of("heatmap", "lines")
    pin: str = ""
    # Add & Norm, Masks
    # It opens on cross-attention, since self-attention adds too little to see.
    sublayer: str = _one_of(*SUBLAYERS, default="cross")
    second: str = ""
    # Positions, The whole
    d_model: int = _number(0, 2, 1024)
    length: int = _number(0, 1, 4096)
    base: int = _number(10_000, 2, 100_000)
    pair: int = _number(4, 0, 511)
    shift: int = _number(2, 1, 16)
    side: str = _one_of("source", "target")
    stop: int = _number(1, 1, 100)
    layers: int = _number(0, 1, 12)
    heads: int = _number(0, 1, 32)
    d_ff: int = _number(0, 1, 4096)
    # Linear and softmax
    step: int = _number(0, 0, MAX_TOKENS + 1)
    method: str = _one_of("greedy", "sample", "top-k", "top-p", "beam", local=True)
    temperature: float = _number(1.0, 0, 3)
    top_k: int = _number(5, 1, 50)
    top_p: float = _number(0.9, 0, 1)
    beam: int = _number(4, 1, 8)
    force: str = _local()
    smoothing: float = _number(0.1, 0, 0.5)
    # Train, Experiments, Questions
    task: str = _one_of(*TASKS, local=True)
    set: str = _local()
    start: str = _local()
    experiment: str = _local()
    data: str = _one_of("sentences", "toy", local=True)
    reveal: int = _number(0, 0, 1)
    question: int = _number(1, 1, 999)
    mode: str = _one_of("choose", "recall")

    def __post_init__(self) -> None:
        """These are no parameters, but what `read_state` found out."""
        self.opened: Model
        self.asked = ""  # the model that the link names
        self.lacks = ""  # a kind of sublayer that was asked for, and that the model has not
        self.trouble: InputError | None = None  # why the model that was asked for did not open

    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _NAMES}

    @property
    def config(self) -> Config:
        return self.opened.config

    @property
    def guide(self) -> dict[str, Any]:
        return guide(self.model, self.opened)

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


_NAMES = [parameter.name for parameter in fields(State)]
LOCAL = [parameter.name for parameter in fields(State) if parameter.metadata.get("local")]


def read_state(
    query: Mapping[str, str], page: str, locale: str, shelf: Shelf | None = None
) -> tuple[State, dict[str, Any]]:
    """The nearest valid state, and the value now used for each parameter that was not valid."""
    reader = _Reader(query)
    lang = reader.option("lang", lessons.LANGUAGES, "zh" if locale.startswith("zh") else "en")
    state = State(lang=lang)
    if views := PAGES[page]:
        state.view = reader.option("view", views, views[0])
    _open_model(state, reader, page, shelf or Shelf())
    state.gloss = int(any(state.opened.card.glosses) and (state.model, lang) != ("zh-en", "zh"))
    for parameter in fields(State):
        name, rule = parameter.name, parameter.metadata
        if "range" in rule:
            low, high = rule["range"]
            setattr(state, name, reader.number(name, low, high, getattr(state, name)))
        elif "options" in rule:
            setattr(state, name, reader.option(name, rule["options"], getattr(state, name)))
    for name in ("text", "target", "second", "pin", "pencil"):
        setattr(state, name, query.get(name, getattr(state, name)))

    config = state.config
    _settle_kinds(state, query, page)
    layer, head = state.guide["heads"].get(state.kind, (1, 1))
    state.layer = reader.number("layer", 1, depth(config, state.kind), layer)
    state.head = reader.number("head", 1, config.heads, head)
    _settle_for_page(state, page)
    if page == "experiments":
        names = list(hosting.experiments())
        state.experiment = reader.option("experiment", names, names[0])
    state.start = reader.option("start", ("", *HOME_MODEL.values()), "")
    state.set = reader.entries("set", recipes.check)
    state.open = reader.entries("open", lambda fold: _FOLDS[_FOLDS.index(fold)])
    state.off = reader.entries("off", lambda code: str(Switch.parse(code, config)))
    state.force = reader.entries("force", lambda entry: _forced_token(entry, config))
    return state, reader.corrections


def translator_for(text: str, lang: str) -> str:
    """The shipped model that reads this text, or else the interface's language."""
    return HOME_MODEL.get(guess_language(text), HOME_MODEL[lang])


def _open_model(state: State, reader: "_Reader", page: str, shelf: Shelf) -> None:
    """The model that the link names, or else the translator that fits the text."""
    text = reader.query.get("text", "")
    fitting = translator_for(text, state.lang)
    state.asked = asked = short_name(reader.query.get("model", ""))
    state.model = asked if asked in shelf else reader.option("model", shelf.names(), fitting)
    if page == "family":
        family = "gpt2" if state.view == "continue" else "bert"
        fits = ("bert", "gpt2") if state.view in ("halves", "trained") else (family,)
        if shelf.published.get(state.model) not in fits:
            in_chinese = (guess_language(text) or state.lang) == "zh"
            state.model = shelf.best(family, in_chinese) or state.model
    try:
        state.opened = shelf.open(state.model)
    except InputError as error:
        state.trouble, state.model = error, fitting
        state.opened = shelf.open(fitting)


def _settle_kinds(state: State, query: Mapping[str, str], page: str) -> None:
    """BERT and GPT-2 have one kind of attention each."""
    present = [kind for kind in SUBLAYERS if depth(state.config, kind)]
    name = {"attention": "kind", "heads": "kind", "masks": "kind", "block": "sublayer"}.get(page)
    asked = getattr(state, name) if name and name in query else present[0]
    state.lacks = "" if asked in present else asked
    state.kind = state.kind if state.kind in present else present[0]
    state.sublayer = state.sublayer if state.sublayer in present else present[0]


def _settle_for_page(state: State, page: str) -> None:
    """Sizes start as the model's own, and a choice moves to one that the open view has."""
    config = state.config
    state.d_model, state.d_ff = state.d_model or config.d_model, state.d_ff or config.d_ff
    state.layers = state.layers or config.encoder_layers or config.decoder_layers
    state.heads = state.heads or config.heads
    state.pair = min(state.pair, state.d_model // 2 - 1)
    if page == "positions":
        state.length = min(state.length or MAX_TOKENS, 256)
    if state.view == "ffn":
        state.sublayer = f"{Site(state.sublayer).stack}-ffn"


def _forced_token(entry: str, config: Config) -> str:
    step, token = map(int, entry.split("."))
    lowest = END if config.encoder_layers else 0  # GPT-2 has no ids that are only ever fed
    if not (1 <= step <= MAX_TOKENS and lowest <= token < config.vocab_size):
        raise ValueError(entry)
    return f"{step}.{token}"


class _Reader:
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
