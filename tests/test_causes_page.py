"""Why this word? on labels, scores, likenesses and long texts."""

import pytest
import torch
from pytest import approx
from torch.testing import assert_close

import transformer
from tests import hub
from tests.every_view import EveryModelHost
from transformer.page.address import Address
from transformer.page.blocks import Note, Prose
from transformer.page.export import pictures
from transformer.page.scripts import render
from transformer.runs.studies import Hiding, Patching, Slopes

TEXT, OTHER = "She went to the library", "She went to the milk"
LONG_TEXT = " ".join([hub.TEXT] * 14)


@pytest.fixture(scope="module")
def host(published):
    return EveryModelHost(published)


def opened(host, model, view, **query):
    query = {"model": model, "view": view, "text": TEXT} | query
    page = render(Address("causes", {name: str(value) for name, value in query.items()}), host)
    return page, next((v.data for v in pictures(page.blocks) if "causes/" in v.script), None)


@pytest.mark.parametrize(
    ("name", "query", "options"),
    [
        ("classifier", {"label": 3}, {"label": 2}),
        ("tagger", {"step": 3, "label": 2}, {"token": "went", "label": "B-PER"}),
        ("regression", {"target": "a book"}, {"target": "a book"}),
        ("reward", {}, {}),
        ("roberta", {}, {}),
    ],
)
def test_the_page_and_the_functions_find_the_same(host, name, query, options):
    model, near = host.loaded_apart(name), {"atol": 2e-3, "rtol": 0}
    _, data = opened(host, name, "inputs", **query)
    shares = transformer.integrated_gradients(model, TEXT, **options).values
    assert_close(data["shares"], shares, **near)
    assert_close(data["falls"], transformer.hide_each(model, TEXT, **options).values, **near)
    _, data = opened(host, name, "patch", other=OTHER, **query)
    shares = transformer.patch_heads(model, TEXT, OTHER, **options).shares
    assert_close(data["shares"], shares, **near)


def test_a_classifier_reads_the_sentence_without_the_word(host):
    model, (page, data) = (
        host.loaded_apart("classifier"),
        opened(host, "classifier", "hide", word=2),
    )
    assert_close(data["before"], model.run(TEXT)["probabilities"])
    assert_close(data["after"], model.run("She to the library")["probabilities"])
    assert page.words["title"] == "Why this label?"


def test_a_tagger_reads_a_gap_so_that_its_token_stays_in_place(host):
    _, data = opened(host, "tagger", "hide", word=2, step=6)
    gap = host.loaded_apart("tagger").run("She <mask> to the library")
    assert_close(data["after"], gap["probabilities"][5])


def test_a_pair_keeps_its_second_text(host):
    model, (_, data) = (
        host.loaded_apart("regression"),
        opened(host, "regression", "hide", word=2, label=1, target="a book"),
    )
    runs = (model.run(text, "a book") for text in (TEXT, "She to the library"))
    assert data["values"] == approx([run["logits"][0].item() for run in runs], abs=1e-4)


def test_an_embedder_is_compared_with_the_other_sentence(host):
    model, (_, data) = (
        host.loaded_apart("embedder"),
        opened(host, "embedder", "hide", word=2, other="a book"),
    )
    *own, other = (model.run(text)["pooled"] for text in (TEXT, "She to the library", "a book"))
    assert data["values"] == approx((torch.stack(own) @ other).tolist(), abs=1e-4)


def test_a_bare_encoder_gets_a_note(host):
    page, data = opened(host, "answerer", "inputs")
    assert not data and any("nothing on top" in b.text for b in page.blocks if isinstance(b, Note))


def test_a_word_of_several_pieces_is_hidden_whole(host):
    _, data = opened(host, "bert-base-uncased", "hide", text="the cat went")
    assert [word["text"] for word in data["words"]] == ["the", "cat", "went"]


def test_a_long_text_is_studied_in_small_pieces_and_hidden_around_the_chosen_token(host):
    host.remembered.clear()
    page, data = opened(host, "classifier", "inputs", text=LONG_TEXT, token=200)
    assert len(data["shares"]) == len(page.request.given) > 300
    assert data["window"] == [192, 208] and data["points"] < 30
    model = host.loaded_apart("classifier")
    alone = transformer.hide_each(model, LONG_TEXT, positions=range(192, 208)).values[192:208]
    assert_close(data["falls"], alone, atol=1e-4, rtol=0)
    studies = [request.study for request in host.remembered]
    assert {len(one.places) for one in studies if isinstance(one, Slopes)} == {1}
    assert [len(one.inputs) for one in studies if isinstance(one, Hiding)] == [1] * 16


def test_patching_a_long_text_waits_for_a_click(host):
    host.remembered.clear()
    pair = {"text": f"{TEXT} {LONG_TEXT}", "other": f"{OTHER} {LONG_TEXT}"}
    page, data = opened(host, "classifier", "patch", **pair)
    assert not data and not any(isinstance(one.study, Patching) for one in host.remembered)
    assert any("each of 12 heads" in b.markdown for b in page.blocks if isinstance(b, Prose))
    assert opened(host, "classifier", "patch", in_full=1, **pair)[1]["shares"]["encoder"].any()
