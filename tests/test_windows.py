"""The chapters that are about single tokens show a window on a long text."""

import pytest

from tests import hub
from tests.every_view import EveryModelHost
from transformer.page.address import Address
from transformer.page.blocks import Picture
from transformer.page.scripts import render

LONG_TEXT = " ".join([hub.TEXT] * 5)


@pytest.fixture(scope="module")
def host(published):
    return EveryModelHost(published)


def views(host, slug, model="bert-base-uncased", text=LONG_TEXT, **query):
    query = {"model": model, "text": text} | {name: str(value) for name, value in query.items()}
    page = render(Address(slug, query, "en"), host)
    return {one.view.name: one.view.data for one in page.blocks if isinstance(one, Picture)}


def test_the_frame_and_saved_files_say_which_tokens_are_shown(host):
    count = len(host.open("bert-base-uncased").read(LONG_TEXT))
    shown = views(host, "block", from_source=41)
    [side] = shown["window"]["sides"]
    assert side["title"] == f"Tokens 41–56 of {count}" and len(side["pieces"]) == count
    assert side["title"] in shown["notes"]["altered"][-1]


def test_a_translator_has_a_window_on_each_long_side(host):
    sides = views(host, "block", "t5-small", target=LONG_TEXT, from_target=30)["window"]["sides"]
    assert [(one["name"], one["first"]) for one in sides] == [
        ("from_source", 1),
        ("from_target", 30),
    ]


def test_a_short_text_and_a_view_of_the_whole_text_have_no_window(host):
    assert "window" not in views(host, "block", text=hub.TEXT)
    assert "window" not in views(host, "tokens")
