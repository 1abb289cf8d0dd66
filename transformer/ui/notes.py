"""What the learner should be told about this sentence and this link."""

import re

from ..doubt import RULE
from ..messages import Message
from ..model.parts.variant import departures
from ..pretrained.hub import OFFERS
from ..switches import Switch
from ..text.cleaning import FINAL_MARKS
from ..text.languages import guess_language
from ..views.kit.view import Data, View
from .lesson import Lesson
from .state import HOME_MODEL, HOME_TEXT
from .task_notes import about_digits

_FAMILY: Data = {"changes": {}, "page": "family"}
_ALWAYS_WRITING = ("order", "shuffle", "turn")  # views that set one's own translation aside
_PART = re.compile(r"(?P<character>\S) (?P<part>\d)/(?P<parts>\d)")  # a token such as 猫 1/3


def view(lesson: Lesson, notes: list[Data], with_switches: bool = True) -> View:
    switches = lesson.state.switches if with_switches else ()
    off = [(str(switch), describe(lesson, switch)) for switch in switches]
    altered = alterations(lesson) if with_switches and not lesson.refusal else []
    return View("frame/notes", {"off": off, "notes": notes, "altered": altered})


def alterations(lesson: Lesson) -> list[str]:
    """All but the switches that sets this run apart from the intact model, left to itself.

    Whatever is saved lists these, since it leaves the page's controls behind.
    """
    state, words = lesson.state, lesson.words["note"]
    is_own = state.target.strip() and state.view not in _ALWAYS_WRITING and lesson.page != "bits"
    lines = [
        lesson.host.about_own(state.model, state.lang),
        _retrained(lesson),
        words["own"] if is_own else "",
        _way_of_choosing(lesson),
        _forced(lesson),
    ]
    return [line for line in lines if line]


def _way_of_choosing(lesson: Lesson) -> str:
    words, decoding = lesson.words["note"], lesson.request.decoding
    if sampler := decoding.sampler:
        cut = f" · top-k {sampler.top_k}" if sampler.top_k else ""
        cut += f" · top-p {sampler.top_p:g}" if sampler.top_p < 1 else ""
        return words["sampled"].format(temperature=sampler.temperature, cut=cut, seed=decoding.seed)
    return words["searched"].format(width=decoding.beam) if decoding.beam else ""


def _forced(lesson: Lesson) -> str:
    """A step that the sentence never reached was not forced."""
    words = lesson.words["note"]
    tokens = [
        words["forced_token"].format(token=lesson.trace.written[step - 1].text, step=step)
        for step, _ in lesson.request.decoding.forced
        if step <= len(lesson.trace.written)
    ]
    return words["forced"].format(tokens=words["and"].join(tokens)) if tokens else ""


def _retrained(lesson: Lesson) -> str:
    words, model = lesson.words, lesson.model
    if not (model.has("card") and model.has("cross-attention")):  # only these follow the paper
        return ""
    choices = words["note"]["and"].join(
        words["design"].get(f"{name}_{value}".lower(), f"{name} = {value}")
        for name, value in departures(model.config).items()
    )
    return words["note"]["retrained"].format(choices=choices) if choices else ""


def describe(lesson: Lesson, switch: Switch) -> str:
    words = lesson.words
    parts = [words["part"][switch.part]]
    if switch.kind:
        parts.append(words["sublayer"][switch.kind])
    parts += [
        words[f"nth_{name}"].format(n)
        for name, n in (("layer", switch.layer), ("head", switch.head))
        if n
    ]
    return " · ".join(parts)


def about_link(lesson: Lesson) -> list[Data]:
    if trouble := lesson.state.trouble:
        return [{"text": trouble.worded(lesson.state.lang)}]
    if said := lesson.host.about_own(lesson.state.asked, lesson.state.lang):
        return [{"text": said}]
    if name := lesson.state.unsuited:
        return [{"text": lesson.words["unsuited"].format(name=name, shown=lesson.state.model)}]
    if "lesson" in lesson.corrections:
        return [{"text": Message("lesson.gone").worded(lesson.state.lang)}]
    if "model" in lesson.corrections and lesson.state.asked in OFFERS:
        words, name = lesson.words["note"], lesson.state.asked
        return [{"text": words["absent"].format(name=name), "action": words["fetch"]} | _FAMILY]
    if "page" in lesson.corrections:
        return [{"text": lesson.words["note"]["no_page"]}]
    if not lesson.corrections:
        return []
    used = ", ".join(f"{name}={'' if v is None else v}" for name, v in lesson.corrections.items())
    return [{"text": lesson.words["note"]["corrected"].format(used=used)}]


def about_model(lesson: Lesson) -> list[Data]:
    words, model = lesson.words, lesson.model
    if not model.has("cross-attention"):
        lacks = lesson.state.lacks
        return [{"text": words["lacks"][lacks.removesuffix("-ffn")]}] if lacks else []
    if prefix := model.task_prefix(lesson.state.text):
        return [{"text": words["note"]["prefix"].format(prefix=prefix.strip())}]
    return [{"text": text}] if (text := _retrained(lesson)) else []


def about_language(lesson: Lesson) -> list[Data]:
    words, state, reads = lesson.words, lesson.state, lesson.model.card.languages[0]
    typed = guess_language(state.text)
    if published := lesson.host.published.get(state.model):
        unread = typed == "zh" and not published.reads_chinese
        return [{"text": words["note"]["little_chinese"]}] if unread else []
    if typed in ("", reads) or reads not in words["language"]:
        return []
    names = {"typed": words["language"][typed], "reads": words["language"][reads]}
    note: Data = {"text": words["note"]["language"].format(**names)}
    homes = HOME_MODEL if lesson.model.writes == "translation" else HOME_TEXT
    if typed in homes and lesson.page != "experts":
        action = words["note"]["switch_model"].format(**names)
        note |= {
            "action": action,
            "changes": {"model": homes[typed], "target": None, "force": None},
        }
    return [note]


def about_pieces(lesson: Lesson) -> list[Data]:
    """It stands first, since the picture cannot be read without it."""
    trace = lesson.trace
    tokens = (*trace.source_tokens, *trace.target_tokens, *trace.predicted_tokens)
    if cut := next(filter(None, (_PART.search(token.text) for token in tokens)), None):
        return [{"text": lesson.words["note"]["in_bytes"].format(token=cut[0], **cut.groupdict())}]
    return []


def about_run(lesson: Lesson) -> list[Data]:
    trace = lesson.trace
    words, state, card = lesson.words["note"], lesson.state, lesson.model.card
    notes: list[Data] = about_digits(card, state.text, state.lang)
    if forced := _forced(lesson):
        notes.append({"text": forced, "action": words["drop_forced"], "changes": {"force": None}})
    if unknown := [t.text for t in (*trace.source_tokens, *trace.target_tokens) if not t.known]:
        notes.append({"text": words["unknown"].format(tokens=_some(unknown))})
    if trace.hit_limit:
        notes.append({"text": words["limit"].format(count=len(trace.predicted))})
    if state.target.strip():
        return [
            *notes,
            {"text": words["own"], "action": words["drop_own"], "changes": {"target": None}},
        ]
    if not lesson.model.has("card") or lesson.model.writes != "translation":
        return notes

    reasons = []
    if len(trace.source) > card.usual_length:
        reasons.append(words["long"])
    rare = {token.id for token in trace.source_tokens}.intersection(card.rare)
    if seldom := [t.text for t in trace.source_tokens if t.known and t.id in rare]:
        reasons.append(words["rare"].format(tokens=_some(seldom)))
    if any(token.text in FINAL_MARKS for token in trace.source_tokens[1:-2]):
        reasons.append(words["several"])
    # Under a switch the model is broken on purpose, and the page shows by how much.
    unsure = [] if state.off else RULE.unsure(trace.confidence().tolist())
    if unsure:
        written = trace.predicted_tokens
        named = [words["ending"] if written[at].is_control else written[at].text for at in unsure]
        reasons.insert(0, words["unsure"].format(tokens=_some(named, "”, “")))
    if reasons:
        text = words["doubt"].format(reasons=words["and"].join(reasons))
        note = {"text": text, "action": words["type_own"], "opens": "target"}
        notes.append(note | {"marks": [_span(lesson, at) for at in unsure]})
    return notes


def _span(lesson: Lesson, at: int) -> list[int]:
    """Where in the translation the token at this place begins and ends."""
    written, spell = lesson.trace.predicted_tokens, lesson.model.vocabulary.text
    return [len(spell(written[:end])) for end in (at, at + 1)]


def _some(tokens: list[str], between: str = " ") -> str:
    distinct = list(dict.fromkeys(tokens))
    return between.join(distinct[:6]) + " …" * (len(distinct) > 6)
