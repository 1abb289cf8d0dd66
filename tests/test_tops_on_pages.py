"""Classifiers and embedders in the app: their output, their examples, their words and files."""

import base64
import gzip
import json
import re

import pytest
import torch

import transformer
from tests import readers
from tests.drawn_tops import cosine
from tests.every_view import VIEWS
from tests.test_cli import feed
from tests.test_every_view import NO_SENTENCE, flat
from transformer import lessons
from transformer.cli import main
from transformer.families.folder import describe
from transformer.page.address import Address
from transformer.page.blocks import Heading, Note, Picture, Prose
from transformer.page.export import page_file
from transformer.page.host import Host
from transformer.page.scripts import render

TEXT = "She borrowed a book."


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("tops")
    several = {"num_labels": 28, "problem_type": "multi_label_classification"}
    return readers.make_readers(root) | {
        "several": readers.make(root / "several", "BertForSequenceClassification", **several),
        "waves": readers.make(root / "waves", "DistilBertModel", sinusoidal_pos_embds=True),
        "ms-marco-MiniLM-L6-v2": readers.make(
            root / "pair", "BertForSequenceClassification", num_labels=1
        ),
    }


@pytest.fixture(scope="module")
def host(folders):
    host = Host({name: transformer.load(folder) for name, folder in folders.items()})
    host.take_published({name: describe(folder) for name, folder in folders.items()})
    return host


def views(host, slug, **query):
    page = render(Address(slug, query, "en"), host)
    return {one.view.name: one.view.data for one in page.blocks if isinstance(one, Picture)}


def test_a_pair_opens_with_its_second_sentence_until_the_address_has_a_text(host):
    def pair(**query):
        page = render(Address("output", {"model": "ms-marco-MiniLM-L6-v2"} | query), host)
        return page.state.text, page.state.target, page.trace.source.count("[SEP]")

    assert pair() == ("What do cats drink?", "Cats mostly drink water.", 2)
    assert pair(target="Tea.") == ("What do cats drink?", "Tea.", 2)
    assert pair(text="What do cats drink?") == ("What do cats drink?", "", 1)


def test_of_many_labels_the_likeliest_are_drawn_and_all_are_in_the_table(host):
    chances = host.open("several").run(TEXT)["probabilities"]
    data = views(host, "output", model="several", text=TEXT)["labels"]
    assert data["shown"] == chances.argsort(descending=True)[:8].tolist()
    assert len(data["names"]) == 28 and torch.allclose(data["values"], chances, atol=1e-5)


@pytest.mark.parametrize("name", ["classifier", "tagger", "embedder"])
@pytest.mark.parametrize(
    "slug", ["", "attention", "heads", "block", "masks", "positions", "output"]
)
def test_a_switch_shows_before_and_after(host, name, slug):
    result = views(host, slug, model=name, text=TEXT, off="head.encoder.1.2")["compare"]["result"]
    sides = result.get("values") or result.get("vectors") or [t["chances"] for t in result["texts"]]
    assert not torch.allclose(*sides, atol=1e-6)


def saved_comparison(file):
    packed = re.search(r'id="scenes">(.*?)<', file)[1]
    scene, other = json.loads(gzip.decompress(base64.b64decode(packed)))
    assert other["state"]["target"] == scene["state"]["target"]
    [result] = [one["data"]["result"] for one in scene["views"] if "compare" in one["script"]]
    return scene, result


def test_a_saved_page_has_the_output_before_and_after(host):
    link = {"model": "ms-marco-MiniLM-L6-v2", "lang": "en"}
    intact = views(host, "output", **link)["sentence"]["output"]
    scene, result = saved_comparison(page_file(Address("output", link | {"off": "head"}), host))
    assert result["outputs"] == [intact, scene["output"]] and intact != scene["output"]
    assert intact.startswith("Score ")


def test_a_top_that_is_not_run_is_the_first_note(host):
    notes = views(host, "attention", model="answerer", kind="cross")["notes"]["notes"]
    assert "BertForQuestionAnswering" in notes[0]["text"]


def sentences_on(page):
    for block in flat(page.blocks):
        match block:
            case Heading(title, lead):
                yield from (title, lead)
            case Prose(text) | Note(text):
                yield text
            case Picture(view) if view.name in ("quiz", "ending", "side", "compare"):
                yield repr(view.data)


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["classifier", "embedder", "reward"])
def test_no_page_speaks_of_a_hidden_word_or_a_translation(host, name):
    found = []
    for slug, view in VIEWS:
        if slug not in (*NO_SENTENCE, "family"):
            page = render(Address(slug, {"model": name, "view": view, "open": "deeper"}), host)
            said = " ".join(sentences_on(page)) if page.state.model == name else ""
            wrong = re.findall(r".{0,40}(?:[Tt]ranslation|hidden (?:word|token))", said)
            found += [(slug, view, one) for one in wrong]
    assert found == []


def test_a_table_of_waves_is_not_called_learned(host):
    def is_called_learned(name):
        page = render(Address("positions", {"model": name, "view": "sum"}), host)
        said = page.words["lead"] + page.words["draws"]["waves"] + page.words["break"]
        return "learned" in said, views(host, "positions", model=name, view="kinds")["kinds"]["own"]

    assert is_called_learned("waves") == (False, False)
    assert is_called_learned("classifier") == (True, True)


def test_the_command_gives_labels_scores_and_vectors(host, folders, monkeypatch, capsys):
    def columns(name, line):
        feed(monkeypatch, line.encode())
        assert main(["translate", "--model", str(folders[name])]) == 0
        return capsys.readouterr().out.strip().split("\t")

    pair = host.open("classifier").run(TEXT, "Tea.")
    chance = f"{pair['probabilities'].max():.4f}"
    assert columns("classifier", f"{TEXT}\tTea.") == [pair.output, chance]
    for name, point in (("reward", "logits"), ("embedder", "pooled")):
        right = host.open(name).run(TEXT)[point].tolist()
        assert [*map(float, columns(name, TEXT))] == pytest.approx(right, abs=1e-5)


def test_the_commands_show_before_and_after_a_switch(host, folders, monkeypatch, capsys, tmp_path):
    model, options = host.open("reward"), ["--model", str(folders["reward"]), "--off"]
    silenced = {"decoder.0.self.heads": torch.zeros_like}
    right = [model.run(TEXT, edits=edits)["logits"].item() for edits in ({}, silenced)]
    feed(monkeypatch, TEXT.encode())
    assert main(["translate", *options, "head.decoder.1"]) == 0
    assert [*map(float, capsys.readouterr().out.split())] == pytest.approx(right, abs=1e-5)

    export = ["export", TEXT, "--out", str(file := tmp_path / "page.html"), *options]
    assert main([*export, "head.decoder.1"]) == 0
    outputs = saved_comparison(file.read_text(encoding="utf-8"))[1]["outputs"]
    assert [one.split()[1].replace("−", "-") for one in outputs] == [f"{x:.2f}" for x in right]
    assert main([*export, "head.encoder.1"]) == 1
    assert "no switch 'head.encoder.1'" in capsys.readouterr().err


@pytest.mark.download
def test_the_real_models_make_the_points_of_their_examples():
    examples = lessons.examples()
    sentiment, known = transformer.load("distilbert-sst-2"), examples["distilbert-sst-2"]
    for name, view in (("first", "patch"), ("biting", "order")):
        one = known["sentences"][name]
        outputs = sentiment.translate([one["text"], one["other"][view]])
        assert outputs == ["POSITIVE", "NEGATIVE"]

    embedder, known = transformer.load("all-MiniLM-L6-v2"), examples["any-embedder"]["sentences"]
    for one in (known["first"], known["senses"]):
        own, *others = (embedder.run(text)["pooled"] for text in (one["text"], *one["beside"]))
        same_meaning, same_words = (cosine(own, other) for other in others)
        assert same_meaning > same_words + 0.2

    host = Host(
        {name: transformer.load(name) for name in ("bert-base-NER", "ms-marco-MiniLM-L6-v2")}
    )
    names, relevance = (views(host, "output", model=name) for name in host.offered)
    assert names["sentence"]["output"] == "Ada Lovelace → PER; London → LOC"
    assert names["tags"]["tokens"][names["tags"]["chosen"]]["text"] == "Ada"
    assert relevance["labels"]["logits"] > 5
