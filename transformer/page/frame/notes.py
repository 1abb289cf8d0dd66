"""What the learner should be told about this sentence and this link."""

import re
from collections.abc import Sequence

from ...families.names import OFFERS, PICTURE_MODEL, is_folder_name
from ...messages import Message
from ...model.parts.variant import departures
from ...runs.doubt import RULE
from ...runs.excerpt import whole_of
from ...runs.switches import Switch
from ...text.cleaning import FINAL_MARKS, HAN
from ...text.languages import guess_language
from ...text.vocabulary import Token
from ..host import needs_full_app
from ..page import Page
from ..pictures.view import Data, View
from ..state import HOME_DECODER, HOME_MODEL
from . import window
from .pickers import missing_from_hub
from .practice_notes import unlike_reference
from .task_notes import about_digits
from .task_prefix import about_prefix

_FAMILY: Data = {"changes": {}, "page": "family"}
_PART = re.compile(r"(?P<character>\S) (?P<part>\d)/(?P<parts>\d)")  # a token such as 猫 1/3
_ENDING = re.compile(rf"(?:[{HAN}]{{1,2}}|[^\s{HAN}]+)\W*$")  # the last word, and its marks


def view(page: Page, notes: list[Data], with_switches: bool = True) -> View:
    switches = page.state.switches if with_switches else ()
    off = [(str(switch), describe(page, switch)) for switch in switches]
    altered = alterations(page) if with_switches and not page.refusal else []
    return View("web/frame/notes", {"off": off, "notes": notes, "altered": altered})


def alterations(page: Page) -> list[str]:
    """All but the switches that sets this run apart from the intact model, left to itself.

    Whatever is saved lists these, since it leaves the page's controls behind.
    """
    state = page.state
    is_set_aside = state.view in state.chapter.without_target and page.model.has("output layer")
    is_own = state.target.strip() and not is_set_aside
    lines = [
        page.host.about_own(state.model, state.lang),
        unlike_reference(page),
        _retrained(page),
        _own(page) if is_own else "",
        _way_of_choosing(page),
        _forced(page),
        window.for_files(page),
    ]
    return [line for line in lines if line]


def _own(page: Page) -> str:
    """The words for a classifier quote its second sentence, whose box is out of sight."""
    second = page.state.target.strip()
    return page.words["note"]["own"].format(second=second[:200] + "…" * (len(second) > 200))


def _way_of_choosing(page: Page) -> str:
    words, decoding = page.words["note"], page.request.decoding
    if sampler := decoding.sampler:
        cut = f" · top-k {sampler.top_k}" if sampler.top_k else ""
        cut += f" · top-p {sampler.top_p:g}" if sampler.top_p < 1 else ""
        return words["sampled"].format(temperature=sampler.temperature, cut=cut, seed=decoding.seed)
    return words["searched"].format(width=decoding.beam) if decoding.beam else ""


def _forced(page: Page) -> str:
    """A step that the sentence never reached was not forced."""
    words = page.words["note"]
    tokens = [
        words["forced_token"].format(token=page.trace.written[step - 1].text, step=step)
        for step, _ in page.request.decoding.forced
        if step <= len(page.trace.written)
    ]
    return words["forced"].format(tokens=words["and"].join(tokens)) if tokens else ""


def _retrained(page: Page) -> str:
    words, model = page.words, page.model
    if not (model.has("card") and model.has("cross-attention")):  # only these follow the paper
        return ""
    choices = words["note"]["and"].join(
        words["design"].get(f"{name}_{value}".lower(), f"{name} = {value}")
        for name, value in departures(model.config).items()
    )
    return words["note"]["retrained"].format(choices=choices) if choices else ""


def describe(page: Page, switch: Switch) -> str:
    words = page.words
    parts = [words["part"][switch.part]]
    if switch.kind:
        parts.append(words["sublayer"][switch.kind])
    parts += [
        words[f"nth_{name}"].format(n)
        for name, n in (("layer", switch.layer), ("head", switch.head))
        if n
    ]
    return " · ".join(parts)


def about_link(page: Page) -> list[Data]:
    if trouble := page.state.trouble:
        return [{"text": trouble.worded(page.state.lang)}]
    if said := page.host.about_own(page.state.asked, page.state.lang):
        return [{"text": said}]
    if name := page.state.unsuited:
        return [{"text": page.words["unsuited"].format(name=name, shown=page.state.model)}]
    if "lesson" in page.corrections:
        return [{"text": Message("lesson.gone").worded(page.state.lang)}]
    if (name := page.state.asked) in (PICTURE_MODEL, *page.host.picture_models):
        words, way = (
            page.words["note"],
            {"changes": {"model": None, "vit": name}, "page": "pictures"},
        )
        text = words["reads_pictures"].format(name=name)
        return [{"text": text, "action": words["see_pictures"]} | way]
    if "model" in page.corrections and page.state.asked in OFFERS:
        words, name = page.words["note"], page.state.asked
        if not page.host.can("downloads"):
            return [{"text": needs_full_app("downloads").worded(page.state.lang)}]
        return [{"text": words["absent"].format(name=name), "action": words["fetch"]} | _FAMILY]
    if "model" in page.corrections and (note := _about_missing_model(page)):
        may_open = page.host.opens_models and page.has_sentence
        return [
            note | {"action": page.words["note"]["open_it"], "opens": "model"} if may_open else note
        ]
    if "page" in page.corrections:
        return [{"text": page.words["note"]["no_page"]}]
    if not page.corrections:
        return []
    used = ", ".join(f"{name}={'' if v is None else v}" for name, v in page.corrections.items())
    return [{"text": page.words["note"]["corrected"].format(used=used)}]


def _about_missing_model(page: Page) -> Data | None:
    words, name = page.words["note"], page.state.asked[:200]
    if is_folder_name(name):
        return {"text": words["absent_folder"].format(name=name)}
    return {"text": words["absent"].format(name=name)} if missing_from_hub(page) else None


def about_model(page: Page) -> list[Data]:
    words, model = page.words, page.model
    if not model.has("cross-attention"):
        lacks = page.state.lacks
        notes = [{"text": words["lacks"][lacks.removesuffix("-ffn")]}] if lacks else []
        return ([{"text": model.not_run.worded(page.state.lang)}] if model.not_run else []) + notes
    if model.has("task prefix"):
        return about_prefix(page)
    return [{"text": text}] if (text := _retrained(page)) else []


def about_language(page: Page) -> list[Data]:
    words, state, reads = page.words, page.state, page.model.card.languages[0]
    typed = guess_language(state.text)
    if published := page.host.published.get(state.model):
        unread = typed == "zh" and not published.reads_chinese
        return [{"text": words["note"]["little_chinese"]}] if unread else []
    if typed in ("", reads) or reads not in words["language"]:
        return []
    names = {"typed": words["language"][typed], "reads": words["language"][reads]}
    note: Data = {"text": words["note"]["language"].format(**names)}
    homes = (
        HOME_MODEL
        if page.model.writes == "translation"
        else dict.fromkeys(HOME_MODEL, HOME_DECODER)
    )
    if typed in homes and state.chapter.stand_in(page.host, homes[typed], False) == homes[typed]:
        action = words["note"]["switch_model"].format(**names)
        note |= {
            "action": action,
            "changes": {"model": homes[typed], "target": None, "force": None},
        }
    return [note]


def about_pieces(page: Page, tokens: Sequence[Token]) -> list[Data]:
    """It stands first, since the picture cannot be read without it."""
    if cut := next(filter(None, (_PART.search(token.text) for token in tokens)), None):
        return [{"text": page.words["note"]["in_bytes"].format(token=cut[0], **cut.groupdict())}]
    return []


def about_run(page: Page) -> list[Data]:
    trace = whole_of(page.trace)
    words, state, card = page.words["note"], page.state, page.model.card
    notes: list[Data] = about_digits(card, state.text, state.lang)
    if forced := _forced(page):
        notes.append({"text": forced, "action": words["drop_forced"], "changes": {"force": None}})
    if unknown := [t.text for t in (*trace.source_tokens, *trace.target_tokens) if not t.known]:
        notes.append({"text": words["unknown"].format(tokens=_some(unknown))})
    if state.model not in page.host.published and trace.hit_limit:  # their header says so
        notes.append({"text": words["limit"].format(count=len(trace.predicted))})
    if state.target.strip():
        return [
            *notes,
            {"text": _own(page), "action": words["drop_own"], "changes": {"target": None}},
        ]
    if not page.model.has("card") or page.model.writes != "translation":
        return notes + _about_ending(page)

    reasons = []
    if len(trace.source) > card.usual_length:
        reasons.append(words["long"])
    rare = {token.id for token in trace.source_tokens}.intersection(card.rare)
    if seldom := [t.text for t in trace.source_tokens if t.known and t.id in rare]:
        reasons.append(words["rare"].format(tokens=_some(seldom)))
    if any(token.text in FINAL_MARKS for token in trace.source_tokens[1:-2]):
        reasons.append(words["several"])
    # Under a switch the model is broken on purpose, and the page shows by how much.
    unsure = [] if state.off else RULE.unsure(page.trace.confidence().tolist())
    if unsure:
        written = trace.predicted_tokens
        named = [words["ending"] if written[at].is_control else written[at].text for at in unsure]
        reasons.insert(0, words["unsure"].format(tokens=_some(named, "”, “")))
    if reasons:
        text = words["doubt"].format(reasons=words["and"].join(reasons))
        note = {"text": text, "action": words["type_own"], "opens": "target"}
        notes.append(note | {"marks": [_span(page, at) for at in unsure]})
    return notes


def _about_ending(page: Page) -> list[Data]:
    """A model that writes to the end of the line has nothing to add to a whole sentence."""
    words, trace = page.words["note"], page.trace
    is_whole = trace.given[-1].text in FINAL_MARKS and page.model.writes == "continuation"
    if not (is_whole and trace.written[0].text == "↵" and trace.written[0].id in page.model.ends):
        return []
    note: Data = {"text": words["finished"]}
    if beginning := _ENDING.sub("", page.state.text).rstrip():
        note |= {"action": words["unfinish"], "changes": {"text": beginning}}
    return [note]


def _span(page: Page, at: int) -> list[int]:
    """Where in the translation the token at this place begins and ends."""
    written, spell = page.trace.predicted_tokens, page.model.vocabulary.text
    return [len(spell(written[:end])) for end in (at, at + 1)]


def _some(tokens: list[str], between: str = " ") -> str:
    distinct = list(dict.fromkeys(tokens))
    return between.join(distinct[:6]) + " …" * (len(distinct) > 6)
