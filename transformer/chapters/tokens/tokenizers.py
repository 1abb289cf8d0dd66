"""What the Tokens page's views are given."""

from contextlib import suppress

from ... import lessons
from ...errors import InputError
from ...families.names import is_stage
from ...page.page import Page
from ...page.pictures.labels import labels
from ...page.pictures.view import View
from ...page.state import HOME_MODEL
from ...text.cleaning import has_chinese
from ...text.vocabulary import Token
from .counts import MOST_DRAWN, as_bytes, cuttings
from .learning import check_length
from .merges import is_byte_level, ladder

_MOST_PUBLISHED = 8  # to compare. A hub's cache may hold dozens, and a tokenizer can take 300 MB.


def _check_length(page: Page) -> None:
    """A text may be as long as the open model takes, and longer if it has few characters."""
    if page.refusal:
        check_length(page.state.text)


def _texts(page: Page) -> list[list[Token]]:
    """A translator has one vocabulary for both languages, so its own words are shown too."""
    _check_length(page)
    texts = [page.model.vocabulary.source(page.model.with_own_mask(page.state.text))]
    if page.model.writes == "translation" and not page.refusal:
        texts.append(list(page.trace.written))
    return texts


def pieces(page: Page) -> View:
    texts = [[token for token in text if not token.is_control] for text in _texts(page)]
    rows = [
        {"tokens": labels(page.model, text, side), "ids": [token.id for token in text]}
        for text, side in zip(texts, ("source", "target"), strict=False)
    ]
    return View("tokens/pieces", {"rows": rows, "size": len(page.model.vocabulary)})


def merges(page: Page) -> View:
    return ladder(page.model.vocabulary, _texts(page), page.state.word)


def under_each(page: Page) -> View:
    """The open model comes first."""
    host, state = page.host, page.state
    _check_length(page)
    vocabularies = {}
    left_out = [*host.published][_MOST_PUBLISHED:]
    others = (name for name in host.names() if not (is_stage(name) or name in left_out))
    for name in dict.fromkeys([state.model, *others]):
        title = host.own[name].title[state.lang] if name in host.own else name
        with suppress(InputError):  # its files have just gone
            vocabularies[title] = host.vocabulary(name)
    return cuttings(vocabularies, state.text)


def reads_bytes(page: Page) -> str:
    """The open model if its tokens are made of bytes, or else such a GPT-2, or else ""."""
    host = page.host
    gpt2 = [name for name, its in host.published.items() if its.family == "gpt2"]
    names = [page.state.model, *sorted(gpt2, key=lambda name: name != "gpt2")]
    return next((name for name in names if is_byte_level(host.vocabulary(name))), "")


def chinese_bytes(page: Page, name: str) -> View:
    """The learner's Chinese beside the shipped translator's English; without any, an example."""
    host, chinese, translator = page.host, page.state.text.strip(), HOME_MODEL["zh"]
    if not (own := has_chinese(chinese)):
        example = lessons.read("examples")[translator]["sentences"]["first"]
        texts = [example["text"], example["means"]]
    else:
        _check_length(page)
        texts = [chinese[:MOST_DRAWN]]
        with suppress(InputError):  # too long to translate
            texts.append(page.traces(host.request(translator, texts[0]))[0].output)
    vocabulary, typed = host.vocabulary(name) if name else None, len(chinese) * own
    return as_bytes([*filter(None, texts)], typed, name, vocabulary)
