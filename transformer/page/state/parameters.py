"""The table of an address's parameters. The views write them; the server only reads them."""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from ... import lessons
from ...model.config import Config
from ...model.parts.training_cost import KEEPING, PRECISIONS
from ...practice.exercise import exercises
from ...runs.model import MAX_PUBLISHED_TOKENS
from ...runs.sites import KINDS, SUBLAYERS, depth
from ...runs.stepped_models import MOST_STEPS
from ...text.plain_text import TEXTS
from ...text.tasks import TASKS
from ..chapter import chapter
from ..sections import PAGES

_MOST_TOKENS = 2 * MAX_PUBLISHED_TOKENS  # a text, and what is written after it


# What a parameter can depend on. When that changes, the parameter is dropped from the address.
TEXT = "text"  # the sentence, to the letter
SENTENCE = "sentence"  # the sentence, though it outlasts an edit
MODEL = "model"
# Another model has other tokens, and another sentence is another text.
_CHANGES = {TEXT: (TEXT,), SENTENCE: (TEXT, SENTENCE), MODEL: (TEXT, SENTENCE, MODEL)}


def _parameter(default: Any, local: bool = False, on: str = "", **rule: Any) -> Any:
    """A `local` parameter is dropped when the learner leaves the page, and any when `on` changes.

    A `selection` only points into the picture: typing moves it into range, and a menu drops it.
    """
    return field(default=default, metadata={"local": local, "on": on, **rule})


def _number(default: float, low: float, high: float, local: bool = True, **rule: Any) -> Any:
    return _parameter(default, local, range=(low, high), **rule)


def _one_of(*options: str, default: str = "", **rule: Any) -> Any:
    return _parameter(default or options[0], options=options, **rule)


def _typed(default: str = "", **rule: Any) -> Any:
    """Any text, kept as it is."""
    return _parameter(default, typed=True, **rule)


def _local(on: str = "") -> Any:
    return _parameter("", local=True, on=on)


@dataclass
class Parameters:
    """Layers, heads, tokens and steps count from 1. Where 0 is the default, the page picks one.

    A `#:` comment gives the meaning of the fields below it, as one row of docs/using.md.
    After a change, run `python -m tests.link_tables`.
    """

    #: The interface's language, such as `en` or `zh`. Default: the browser's
    lang: str = "en"
    #: A shipped or downloaded model's name. `mine-N` works only in the browser that made it.
    model: str = ""
    #: The sentence, and a translation of your own
    text: str = _typed()
    target: str = _typed(on=SENTENCE)
    #: What stands before T5's sentence. Empty: nothing
    task_prefix: str | None = _parameter(None, typed=True, on=MODEL)
    #: The attention head to show
    kind: str = _one_of(*KINDS, default="cross", on=MODEL, selection=True)
    layer: int = _parameter(1, on=MODEL, selection=True)
    head: int = _parameter(1, on=MODEL, selection=True)
    #: [Switches](#switches), separated by commas
    off: str = _parameter("", on=MODEL)
    #: Glosses; Present; `controls=0` hides the controls and locks the sentence
    gloss: int = _number(1, 0, 1, local=False)
    present: int = _number(0, 0, 1, local=False)
    controls: int = _number(1, 0, 1, local=False)
    #: Open folds, separated by commas: `deeper`, `code`, `table`, `concat`, `clip`, `ppo`
    open: str = _local()
    #: A step, and its [lesson](lessons.md). With no lesson, a step of the tour
    tour: int = 0
    lesson: str = ""
    #: See the table of pages
    view: str = _local()
    #: The chosen token, counted from the start of the whole text
    token: int = _number(0, 0, _MOST_TOKENS, local=False, on=TEXT)
    #: The first token shown of a long text: in the encoder, and in the decoder
    from_source: int = _number(0, 0, _MOST_TOKENS, local=False, on=SENTENCE)
    from_target: int = _number(0, 0, _MOST_TOKENS, local=False, on=SENTENCE)
    #: For sampling, shuffling, exercises and experiments
    seed: int = _number(1, 0, 10**6)
    #: The sentence that a view compares with
    other: str = _typed(local=True, on=MODEL)
    #: The chosen row and column, or the two tokens of Find the head
    query: int = _number(0, 0, _MOST_TOKENS, local=False, on=TEXT, selection=True)
    key: int = _number(0, 0, _MOST_TOKENS, local=False, on=TEXT, selection=True)
    #: The 18 numbers of Q, K and V, row by row, separated by `;`; whether to scale, and to mask
    pencil: str = _typed()
    pencil_scale: int = _number(1, 0, 1)
    pencil_mask: int = _number(0, 0, 1)
    #: How a head is drawn, and how closely on a long text
    style: str = _one_of("heatmap", "lines")
    zoom: str = _one_of("all", "near", "words", local=True)
    #: The pinned sentence, and your translation of it
    pin: str = _typed(on=MODEL)
    pin_target: str = _typed(on=MODEL)
    #: What Find the head ranks by; keys left out of the drawing
    rank: str = _one_of("change", "weight", local=True)
    leave: str = _one_of("", "none", "special", "punctuation", local=True)  # "": the view picks
    #: The sublayer on Add & Norm
    # It opens on cross-attention, since self-attention adds too little to see.
    sublayer: str = _one_of(*SUBLAYERS, default="cross", on=MODEL, selection=True)
    #: The other sentence of the batch on Masks
    second: str = _typed(on=MODEL)
    #: The sliders of Positions. `pair` counts from 0, and `place` is the key's position.
    d_model: int = _number(0, 2, 1024)
    length: int = _number(0, 1, 4096)
    base: int = _number(10_000, 2, 100_000)
    pair: int = _number(4, 0, 511)
    shift: int = _number(2, 1, 16)
    place: int = _number(1, 0, 20)
    #: The followed token's side, and its stop on The whole
    side: str = _one_of("source", "target", on=MODEL, selection=True)
    stop: int = _number(1, 1, 100, on=MODEL)
    #: The sliders of The whole, with `d_model` and `length`
    layers: int = _number(0, 1, 12)
    heads: int = _number(0, 1, 32)
    d_ff: int = _number(0, 1, 4096)
    #: The decoding step, and how its token is chosen
    step: int = _number(0, 0, _MOST_TOKENS, on=TEXT)
    method: str = _one_of("greedy", "sample", "top-k", "top-p", "beam", local=True)
    temperature: float = _number(1.0, 0, 3)
    top_k: int = _number(5, 1, 50)
    top_p: float = _number(0.9, 0, 1)
    beam: int = _number(4, 1, 8)
    #: A [published model's](#published-models) limit; where Stop was pressed
    max_new_tokens: int = _number(0, 0, MAX_PUBLISHED_TOKENS, local=False, on=MODEL)
    stopped_at: int = _number(0, 0, MAX_PUBLISHED_TOKENS, on=TEXT)
    #: Forced tokens, as `STEP.TOKEN_ID`, separated by commas
    force: str = _local(on=TEXT)
    #: Label smoothing
    smoothing: float = _number(0.1, 0, 0.5)
    #: The chosen word; up to 2,000 characters from which Tokens learns merges
    word: int = _number(0, 0, 1000, on=TEXT)
    corpus: str = _typed(local=True)
    #: On Why this word?: the label to explain; `in_full=1` starts a study that takes minutes
    label: int = _number(0, 0, 100_000, on=MODEL)
    in_full: int = _number(0, 0, 1, on=TEXT)
    #: The calculators: a name in `lessons/decoders.toml`, or `open`; tokens; texts at once; bits
    preset: str = _one_of(*lessons.read("decoders"), "open", default="llama-3-8b", local=True)
    context: int = _number(8192, 1, 2**24)
    batch: int = _number(1, 1, 4096)
    precision: str = _one_of("16", "32", "8", "4", local=True)
    #: Sizes that replace the preset's. A `latent` or `window` of 0 means none.
    n_layers: int = _number(0, 0, 1024)
    n_heads: int = _number(0, 0, 1024)
    kv_heads: int = _number(0, 0, 1024)
    d_k: int = _number(0, 0, 4096)
    latent: int = _number(-1, 0, 2**16)  # −1 leaves it to the preset
    window: int = _number(-1, 0, 2**24)
    #: The piece of a row, and a tile's side
    piece: int = _number(0, 0, 3, on=TEXT)
    tile: int = _number(3, 1, 16)
    #: How weights are rounded
    bits: str = _one_of("8", "4", "3", "2", default="3", local=True)
    rounding: str = _one_of("group", "tensor", local=True)
    #: The width to which keys and values are squeezed
    latent_width: int = _number(0, 0, 2**16, on=MODEL)
    #: Tokens in a block of the paged cache, and how its prompt is kept
    block: str = _one_of("2", "4", "8", "16", default="4", local=True)
    prefix: str = _one_of("shared", "copied", local=True)
    #: The training calculator: GPUs; model size; number format; LoRA's rank; activations kept
    gpus: int = _number(8, 1, 2**16)
    billions: float = _number(0.0, 0, 10**5)
    numbers: str = _one_of(*PRECISIONS, local=True)
    lora: str = _one_of("0", "8", "16", "64", local=True)
    keeping: str = _one_of(*KEEPING, local=True)
    #: The number that each format must hold, and its power of ten
    holds: str = _one_of("update", "tiny", "large", local=True)
    power: int = _number(0, 0, 10)
    #: Speculative decoding: the draft's bits, and the tokens that it guesses
    draft: str = _one_of("8", "4", "3", "2", default="2", local=True)
    ahead: int = _number(4, 1, 6)
    #: The text's length, as a multiple of the trained one
    stretch: str = _one_of("2", "4", default="4", local=True)
    #: The training step on Experts; the system prompt on Chat
    trained: int = _number(0, 0, 10**6)
    system: str = _typed()
    #: Chat's earlier messages and replies, as a JSON list
    earlier: str = _parameter("", on=MODEL)
    #: On Gradients: the right answer, the steps taken on it, and the learning rate
    right: str = _typed(local=True, on=SENTENCE)
    steps: int = _number(0, 0, MOST_STEPS, on=TEXT)
    rate: float = _number(0.001, 0, 1)
    #: On Assistant: the question; SFT's loss mask; for each pair of replies, `a`, `b` or `-`
    sum: str = _typed(local=True)
    loss_mask: str = _one_of("on", "off", local=True)
    picks: str = _local()
    #: DPO's β; what the preferences train; GRPO's replies to a question; its reward
    beta: str = _one_of("0.5", "0.1", "2.0", local=True)
    trains: str = _one_of("dpo", "reward", local=True)
    group: str = _one_of("8", "2", "4", local=True)
    reward: str = _one_of("short", "no-kl", "kl", local=True)
    #: Whether a wrong first step is planted; the head to draw; whether the model writes steps
    slip: int = _number(0, 0, 1)
    reader: str = _one_of("all", "1", "2", "3", "4", local=True)
    writes: str = _one_of("steps", "direct", local=True)
    #: On Pictures; patch 0 is [CLS]
    image: str = _one_of("", "cat", "coffee", "rocket", "astronaut", "own", local=True)
    vit: str = _local()
    vit_layer: int = _parameter(1, local=True)
    vit_head: int = _parameter(1, local=True)
    patch: int = _parameter(0, local=True)
    #: Patches hidden (`1-14,20`) or moved
    hide: str = _local()
    brush: str = _one_of("1", "3", "5", default="3", local=True)
    shuffle: int = _number(100, 0, 100)
    places: str = _one_of("stay", "move", local=True)
    #: On Train: the toy task; a text of ours, or `text` for your own
    task: str = _one_of(*TASKS, local=True)
    learns: str = _one_of("", *TEXTS, "text", local=True)
    #: The stage of post-training on Train
    objective: str = _one_of("sft", "dpo", "grpo", local=True)
    #: Choices on Train, as `KEY:VALUE`, separated by commas; the model to go on from
    set: str = _local()
    start: str = _local()
    #: An [experiment's](experiments.md) name, and its data
    experiment: str = _local()
    data: str = _one_of("sentences", "toy", local=True)
    #: Shows the answer of a step, an experiment or an exercise
    reveal: int = _number(0, 0, 1)
    #: An interview question's number
    question: int = _number(1, 1, 999)
    #: A piece of homework; `marks=1` is the teacher's side
    homework: str = _typed(local=True)
    marks: int = _number(0, 0, 1)
    #: How interview questions are answered
    mode: str = _one_of("choose", "recall")
    #: A [coding exercise](practice.md), and its hints shown; a listing's number, and its line
    practice: str = _one_of(*exercises(), default="attention", local=True)
    hint: int = _number(0, 0, 3)
    bug: int = _number(1, 1, 999)
    line: int = _number(0, 0, 99)

    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _NAMES}


_NAMES = [parameter.name for parameter in fields(Parameters)]


@cache
def dependents(changed: str, selections: bool = True) -> tuple[str, ...]:
    """The parameters that go when the text, the sentence or the model has changed."""
    return tuple(
        one.name
        for one in fields(Parameters)
        if one.metadata.get("on") in _CHANGES[changed]
        and (selections or not one.metadata.get("selection"))
    )


@cache
def _rules() -> dict[str, Any]:
    defaults = Parameters()
    return {
        "pick_their_model": [page for page in PAGES if chapter(page).families],
        "implied_views": {
            page: (one.views[0], one.implies) for page in PAGES if (one := chapter(page)).implies
        },
        "local": [one.name for one in fields(Parameters) if one.metadata.get("local")],
        "dependents": {changed: dependents(changed, selections=False) for changed in _CHANGES},
        "defaults": {name: getattr(defaults, name) for name in dependents(MODEL, selections=False)},
    }


def rules(config: Config) -> dict[str, Any]:
    """What web/address/link.js needs to know of the table, and of the model's switches."""
    layers = {kind: depth(config, kind) for kind in SUBLAYERS}
    return _rules() | {"sizes": {"layers": layers, "heads": config.heads}}
