"""Opening a model from the menu, by its hub name or from a folder."""

import base64
import gzip
import json
import re
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

import transformer
from tests.course import Person
from tests.hub import BERT, GPT2
from tests.test_hub import cache, mirror  # noqa: F401
from tests.test_jobs import until
from transformer.families.hub.pasted import folder_or_name
from transformer.page.address import Address
from transformer.page.export import page_file
from transformer.page.frame import notes, pickers
from transformer.page.host import Host
from transformer.page.scripts import render
from transformer.runs.batching.batcher import Batcher
from transformer.server import hosting
from transformer.server.browser_host import BrowserHost
from transformer.server.http.routes import routes
from transformer.server.models.open_models import on_disk, open_model


@pytest.fixture
def me(data, cache, monkeypatch):  # noqa: F811
    """Someone alone on loopback, whose models run in this process."""
    monkeypatch.setattr(hosting.st, "get_option", {"server.address": "127.0.0.1"}.get)
    monkeypatch.setattr(BrowserHost, "write", Host.write)
    monkeypatch.setattr(BrowserHost, "results", lambda _, rs: Batcher(open_model).results(rs))
    with TestClient(Starlette(routes=[Mount("/lab", routes=routes())])) as client:
        yield Person(client)


@pytest.fixture
def folder(published, tmp_path):
    return shutil.copytree(published / GPT2, tmp_path / "secret 计划" / "checkpoint-500")


def shown(name, **headers):
    on_disk.cache_clear()
    query = {"model": name, "text": "She went"}
    return render(Address("heads", query), BrowserHost({}, name, headers))


def titles(page):
    return [entry["title"] for entry in pickers.pickers(page)["models"]]


def fetched_model(me, typed):
    name = me.post("open-model", typed)["download"]
    until(lambda: me.get("downloads")["downloads"][name]["over"])
    return me.get("downloads")["downloads"][name]


def test_a_path_is_understood_however_it_was_copied(folder, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    near = folder.relative_to(tmp_path)
    pasted = [f'  "{folder}" \n', f"‘{folder}/’", f"\u202a{folder}", f"~/{near}", str(near)]
    pasted += [f"{folder}/config.json", f"{folder}/model.safetensors", folder.as_uri()]
    pasted += [folder.as_posix().replace(" ", "\\ ")]
    assert {folder_or_name(text) for text in pasted} == {folder.resolve()}


@pytest.mark.parametrize(
    "pasted",
    [
        " google/flan-t5-small ",
        "https://huggingface.co/google/flan-t5-small?library=transformers#usage",
        "huggingface.co/google/flan-t5-small/tree/main",
        "https://hf-mirror.com/google/flan-t5-small/blob/main/config.json",
    ],
)
def test_a_hub_page_stands_for_its_model(pasted):
    assert folder_or_name(pasted) == "google/flan-t5-small"


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (' "" ', "Type a model's name"),
        ("/no/such/folder", "no folder"),
        ("~/no-such-folder", "no folder"),
        ("tests/mistyped", "no folder"),
        ("a\0b" + "c" * 5000, "no folder"),
        ("https://example.test/google/flan-t5-small", "not a model's page"),
        ("https://huggingface.co/datasets/squad", "not a model's page"),
        ("https://huggingface.co/a/b/tree/step-10", "revision step-10"),
        ("transformer/assets/en-de.safetensors", "serve --model"),
        ("tests", "no config.json"),
    ],
    ids=lambda value: value[:20].replace("\0", ""),
)
def test_what_is_no_model_is_refused_with_its_cause(me, pasted, cause):
    assert cause in me.post("open-model", pasted)["problem"]
    assert me.get("listed-models")["listed"] == []


def test_folders_of_one_name_stay_apart_and_their_paths_stay_here(me, folder, published, tmp_path):
    other = shutil.copytree(published / BERT, tmp_path / "second" / folder.name)
    first, second, again = (me.post("open-model", str(f))["model"] for f in (folder, other, folder))
    assert first == again != second
    assert [shown(name).model.family for name in (first, second)] == ["gpt2", "bert"]
    assert {"checkpoint-500 (secret 计划)", "checkpoint-500 (second)"} <= {*titles(shown(first))}
    file = page_file(Address("heads", {"model": first}), BrowserHost({}, first))
    saved = gzip.decompress(base64.b64decode(re.search('id="scenes">([^<]*)', file)[1])).decode()
    assert first in saved and "secret" not in saved + first and tmp_path.name not in saved
    assert shown(str(folder)).state.model == "en-de"


def test_a_folder_that_is_trained_further_gives_its_new_numbers(me, folder):
    name = me.post("open-model", str(folder))["model"]
    before = shown(name)
    weights = load_file(file := folder / "model.safetensors")
    save_file({key: tensor * 2 for key, tensor in weights.items()}, newer := folder / "newer")
    newer.replace(file)
    after, expected = shown(name), transformer.load(folder).run("She went")
    assert after.request != before.request  # by which the workers remember results
    torch.testing.assert_close(after.trace["probabilities"], expected["probabilities"])
    assert not before.trace["probabilities"].allclose(expected["probabilities"])


def test_a_moved_folder_is_named_as_missing_and_removal_deletes_nothing(me, folder):
    name = me.post("open-model", str(folder))["model"]
    host = BrowserHost({}, name)
    moved = folder.rename(folder.with_name("moved"))
    with pytest.raises(transformer.InputError, match="The folder checkpoint-500 was moved"):
        host.open(name)
    assert "comes from a folder that was moved" in notes.about_link(shown(name))[0]["text"]
    assert me.get("listed-models")["listed"] == [
        {"name": name, "folder": str(folder), "opens": False}
    ]
    moved.rename(folder)
    assert shown(name).state.model == name
    me.post("unlist-model", name=name)
    assert shown(name).state.model == "en-de" and (folder / "model.safetensors").exists()


@pytest.mark.parametrize("way", ["classroom", "listening", "proxy"])
def test_a_visitor_can_neither_probe_nor_open_the_hosts_folders(me, folder, monkeypatch, way):
    name, headers = me.post("open-model", str(folder))["model"], {}
    if way == "classroom":
        monkeypatch.setattr(hosting.OFFERED, "classroom", True)
    elif way == "listening":
        monkeypatch.setattr(hosting.st, "get_option", {"server.address": None}.get)
    else:
        me.client.headers.update(headers := {"x-forwarded-for": "127.0.0.1"})
    answers = [me.post("open-model", typed) for typed in (str(folder), "/no/such/folder", BERT)]
    answers += [me.get("listed-models"), me.post("unlist-model", name=name)]
    assert all(answer == answers[0] for answer in answers) and "teacher" in answers[0]["problem"]
    page = shown(name, **headers)
    assert page.state.model == "en-de" and pickers.pickers(page)["another"] is None


@pytest.mark.thorough
def test_a_hub_model_is_checked_before_its_weights_come(me, mirror, published):  # noqa: F811
    root, fetched = mirror
    for name in ("someone/tiny", "someone/other"):
        shutil.copytree(published / GPT2, root / name)
    (root / "someone/other/config.json").write_text(json.dumps({"model_type": "mamba"}))
    assert "has not been downloaded" in notes.about_link(shown("someone/tiny"))[0]["text"]
    assert fetched == []
    assert "model_type mamba" in fetched_model(me, "someone/other")["problem"]
    assert not any("safetensors" in path for path in fetched)
    assert fetched_model(me, "hf.co/someone/tiny")["model"] == "someone/tiny"
    me.post("unlist-model", name="someone/tiny")
    assert "someone/tiny" not in titles(shown("en-de"))
    assert shown("someone/tiny").state.model == "someone/tiny"  # links to it still open
    fetched_model(me, "someone/tiny")
    assert "someone/tiny" in titles(shown("en-de"))
