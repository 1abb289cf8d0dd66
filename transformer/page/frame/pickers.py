"""The menus beside the sentence, and what the side column says about the model."""

import re
from contextlib import suppress
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from cachetools import LRUCache, cached

from ...errors import InputError
from ...families.names import ASSISTANT, OFFERS, TEXT_OFFERS, is_stage
from ...messages import fill
from ...runs.model import Model
from ...runs.rounded_models import count_weights
from ...text.languages import guess_language
from ..host import Host
from ..page import Page
from ..pictures.view import Data
from ..state import HOME_MODEL
from ..state.parameters import MODEL, SENTENCE, dependents
from .task_prefix import prefix_menu

_UNLISTED = ("experts-unbalanced", "sums-reward")  # each serves one comparison, on its own page
_FRESH = dict.fromkeys(dependents(SENTENCE))
_weight_counts: WeakKeyDictionary[Model, int] = WeakKeyDictionary()


def opening(name: str, text: str | None = None) -> Data:
    """The changes to an address that open another model. Without a text, it opens on its own."""
    return dict.fromkeys(dependents(MODEL)) | {"model": name, "text": text}


def pickers(page: Page) -> Data:
    state = page.state
    examples = [
        {"title": one["text"], "about": one[state.lang]}
        | {"changes": _FRESH | {key: one[key] for key in ("text", "target") if key in one}}
        for one in state.guide["sentences"].values()
    ]
    names = [
        name
        for name in _listed(page)
        if name == state.model or (name not in _UNLISTED and name not in page.host.unlisted)
    ]
    entries = {name: _entry(page, name) for name in names}
    is_own, typed = not state.example and bool(state.text.strip()), guess_language(state.text)
    for name, entry in entries.items():
        entry["keeps_text"] = is_own and _could_read(page.host, name, state.text, typed)
    models, chosen = list(entries.values()), entries[state.model]["title"]
    if page.host.can("downloads") and not TEXT_OFFERS.keys() <= page.host.published.keys():
        title, about = page.words["more_models"]
        models.append({"title": title, "about": about, "changes": {}, "page": "family"})
    another = _another(page) if page.host.opens_models else None
    menus = {"examples": examples, "prefixes": prefix_menu(page), "models": models}
    return menus | {"chosen": chosen, "another": another}


def _another(page: Page) -> Data:
    """For the dialog that opens a model. One that reads pictures is in no menu, but has a page."""
    elsewhere = [
        {"name": name, "changes": {"vit": name}, "page": "pictures"}
        for name in page.host.picture_models
    ]
    return {"missing": missing_from_hub(page), "elsewhere": elsewhere}


def missing_from_hub(page: Page) -> str:
    """The model that the link asks for in vain, if its name could be one on the hub."""
    name = page.state.asked
    could_be = name in OFFERS or re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", name, re.ASCII)
    return name if could_be and "model" in page.corrections else ""


def _listed(page: Page) -> list[str]:
    """The stages of post-training take one line, until one of them is open."""
    stages = [*filter(is_stage, page.words["shipped"])]  # their words are in their order
    shown = stages if is_stage(page.state.model) else [ASSISTANT]
    names = [name for name in page.host.names() if name == ASSISTANT or not is_stage(name)]
    return [one for name in names for one in (shown if name == ASSISTANT else [name])]


def _entry(page: Page, name: str) -> Data:
    """A line of the model menu."""
    words, state, host = page.words, page.state, page.host
    family = host.published[name].family if name in host.published else ""
    if name in host.folders:
        title, about = _folder_title(name, host), words["folder_about"]
    elif family:
        title, about = name, words["family_about"][family]
    elif name in host.own:
        title, about = host.own[name].title[state.lang], words["own_model_about"]
        if earlier := host.own[name].earlier_pairs:
            about += f" · {words['went_on'].format(earlier=earlier)}"
    elif name in HOME_MODEL.values():
        card = host.card(name)
        title = " → ".join(words["language"][code] for code in card.languages)
        about = words["model_about"].format(**_scores(card.scores))
    else:
        title, about = words["shipped"].get(name, (name, words["offered_model_about"]))
    changes = {"model": name} if name == state.model else opening(name)
    entry: Data = {"name": name, "title": title, "about": about, "changes": changes}
    if shown := state.chapter.families:  # a view that cannot show this model gives way
        able = [view for view in shown if family in shown[view]]
        if not able:
            entry["page"] = ""
        elif state.view not in able:
            changes["view"] = min(able, key=lambda view: len(shown[view]))
    return entry


def _folder_title(name: str, host: Host) -> str:
    """Its own name, and the nearest folder above it that tells it from others of that name."""
    own = Path(host.folders[name]).parts[::-1]
    others = [Path(folder).parts[::-1] for other, folder in host.folders.items() if other != name]
    depth = next((n for n in range(len(own)) if all(o[: n + 1] != own[: n + 1] for o in others)), 0)
    title = f"{own[0]} ({own[depth]})" if depth else own[0]
    return title.encode(errors="replace").decode()


def _could_read(host: Host, name: str, text: str, typed: str) -> bool:
    """Whether the learner's own sentence, in the language `typed`, should go to this model."""
    if published := host.published.get(name):
        fills_gaps = published.family == "bert" and published.has_head
        # Asking opens its tokenizer, and a hub's cache may hold dozens. The page will say later.
        is_asked = typed == "zh" and name in OFFERS and not OFFERS[name].is_further
        return (not is_asked or published.reads_chinese) and (fills_gaps or "[MASK]" not in text)
    with suppress(InputError):  # one of the learner's own is being saved again
        task, reads = (_own_reading if name in host.own else _reading)(host, name)
        if task:
            return any(map(str.isdigit, text)) and (task == "dates" or not typed)
        return "[MASK]" not in text and (typed == reads or reads not in ("en", "zh"))
    return True


def _reading(host: Host, name: str) -> tuple[str, str]:
    """A model's toy task, if it has one, and the language that it reads."""
    card = host.card(name)
    return card.task, card.languages[0]


# Each of a learner's models is opened once for this, and not on every keystroke.
_own_reading = cached(LRUCache(1024), lambda host, name: host.source(name), Lock())(_reading)


def _scores(scores: dict[str, float]) -> Data:
    return {name: scores[name] for name in ("bleu", "chrf", "exact")}


def credit(page: Page) -> str:
    words, card = page.words, page.model.card
    if page.state.model not in HOME_MODEL.values():
        said = words["continued_credit" if card.earlier_pairs else "other_credit"]
        return fill(said, pairs=card.pairs, earlier=card.earlier_pairs, characters=card.characters)
    said = words["credit"].format(bleu=card.scores["bleu"])
    return f"{said} {words['gloss_credit']}" if page.state.gloss else said


def card(page: Page) -> list[tuple[str, str]]:
    """Lines of "words", "text" or "code". A model file's own lines are never read as Markdown."""
    model, facts, words = page.model, page.model.card, page.words
    if model not in _weight_counts:
        _weight_counts[model] = count_weights(model)
    learned = {"pairs": facts.pairs, "characters": facts.characters}
    lines: list[tuple[str, str]] = []

    def say(name: str, /, **values: object) -> None:
        lines.append(("words", fill(words[name], **values)))

    say("card", **vars(model.config), parameters=_weight_counts[model], **learned)
    if not model.has("card"):
        name = page.state.model
        return [*lines, ("text", OFFERS[name].repository if name in OFFERS else name)]
    if facts.earlier_pairs:
        say("went_on", earlier=facts.earlier_pairs)
    if facts.objective:
        say(
            "card_post_training",
            records=facts.records,
            objective=words["objective"].get(facts.objective, "?"),
        )
    if facts.credit:
        lines.append(("text", facts.credit))
    if facts.scores.keys() >= {"bleu", "chrf", "exact", "pairs"}:
        say("card_scores", pairs=facts.scores["pairs"], **_scores(facts.scores))
    elif facts.scores.keys() >= {"loss", "perplexity"}:
        say("card_loss", loss=facts.scores["loss"], perplexity=facts.scores["perplexity"])
    is_from_gpu = page.state.model in HOME_MODEL.values()
    say("card_training_on_gpu" if is_from_gpu else "card_training", minutes=facts.minutes)
    return [*lines, ("code", facts.command)]
