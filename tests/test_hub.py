"""Fetching from a mirror on loopback, and finding models in the hub's cache."""

import json
import shutil
import time

import psutil
import pytest
from huggingface_hub import constants
from safetensors.torch import load_file, save_file

import transformer
from tests.hub import BERT, COMMIT, GPT2, INSTRUCT, T5, make_decoder, serving
from transformer.families import hub
from transformer.families.hub import downloaded, fetch
from transformer.server.browser_host import BrowserHost
from transformer.server.models import downloads
from transformer.server.models.open_models import on_disk


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(hub, "downloaded", downloaded)
    on_disk.cache_clear()
    yield tmp_path / "cache"
    on_disk.cache_clear()


@pytest.fixture
def faults(published, cache, monkeypatch):
    with serving(published, faults := {}) as (address, _):
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        yield faults


@pytest.fixture
def mirror(tmp_path, cache, monkeypatch):
    """An empty hub's folder, and the files that have been fetched from it."""
    with serving(tmp_path / "hub") as (address, fetched):
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        yield tmp_path / "hub", fetched


def put(cache, name, folder):
    home = cache / f"models--{name.replace('/', '--')}"
    (home / "refs").mkdir(parents=True)
    (home / "refs" / "main").write_text(COMMIT)
    return shutil.copytree(folder, home / "snapshots" / COMMIT)


def fetchers():
    return [c for c in psutil.Process().children() if "fetch_process" in " ".join(c.cmdline())]


def test_a_mirror_need_not_have_the_optional_files(faults, published):
    assert not (published / GPT2 / "tokenizer.json").exists()
    assert transformer.load(GPT2).run("She went").target == ["She", "went"]


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("api", 403, "refused.*403.*mirror"),
        ("api", 401, "spelling"),
        ("api", 429, "too many requests"),
        pytest.param("api", 503, "error 503", marks=pytest.mark.thorough),
        pytest.param("safetensors", 401, "refused.*401", marks=pytest.mark.thorough),
        pytest.param("safetensors", 403, "refused.*403.*mirror", marks=pytest.mark.thorough),
        pytest.param("vocab.json", 404, "Could not fetch.*404", marks=pytest.mark.thorough),
    ],
)
def test_only_a_missing_model_is_blamed_on_spelling(faults, path, status, says):
    faults[path] = status
    with pytest.raises(transformer.InputError, match=says) as refusal:
        hub.download(GPT2)
    assert ("spelling" in str(refusal.value)) == (says == "spelling")
    assert "disk" not in str(refusal.value)


@pytest.mark.parametrize("path", ["api", pytest.param("config", marks=pytest.mark.thorough)])
def test_a_stale_token_is_named(faults, monkeypatch, path):
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    faults[path] = 401
    with pytest.raises(transformer.InputError, match="did not accept your access token"):
        hub.download(GPT2)


def test_waiting_out_a_rate_limit_is_not_called_silence(faults, monkeypatch):
    monkeypatch.setattr(hub, "PATIENCE", 3)
    faults["resolve"] = 429
    with pytest.raises(transformer.InputError, match="too many requests"):
        hub.download(GPT2)


def test_a_cache_that_cannot_be_written_is_named(faults, cache):
    cache.write_text("a file, where the folder should be")
    with pytest.raises(transformer.InputError, match=r"Could not save .* HF_HUB_CACHE"):
        hub.download(GPT2)


def test_a_classic_t5_is_fetched_without_its_owner(mirror, published):
    shutil.copytree(published / T5, mirror[0] / "google-t5/t5-base")
    assert hub.download("t5-base") == hub.on_disk("t5-base")
    assert transformer.load("t5-base").family == "t5"


def test_an_intact_model_that_cannot_open_is_fetched_once(mirror, published):
    root, fetched = mirror
    file = shutil.copytree(published / T5, root / "some/encoder") / "model.safetensors"
    weights = load_file(published / T5 / file.name)
    save_file({n: w for n, w in weights.items() if not n.startswith("decoder")}, file)
    for attempt in (hub.download, hub.download, transformer.load):
        with pytest.raises(transformer.InputError, match="weights have no decoder") as refusal:
            attempt("some/encoder")
        assert "damaged" not in str(refusal.value) and "again" not in str(refusal.value)
    assert sum(path.endswith("safetensors") for path in fetched) == 1


@pytest.mark.parametrize("kind", ["adapter", "SentencePiece"])
def test_what_the_small_files_give_away_costs_no_weights(mirror, published, kind):
    root, fetched = mirror
    folder = shutil.copytree(published / T5, root / "some/model")
    if kind == "adapter":
        (folder / "config.json").unlink()
        (folder / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": T5}))
    else:
        (folder / "tokenizer.json").rename(folder / "spiece.model")
    with pytest.raises(transformer.InputError, match=kind):
        hub.download("some/model")
    assert not [path for path in fetched if path.endswith("safetensors")]


@pytest.mark.thorough
@pytest.mark.parametrize("has_whole_file", [False, True])
def test_shards_are_fetched_only_if_there_is_no_whole_file(mirror, published, has_whole_file):
    root, fetched = mirror
    make_decoder(root / "some/llama", "Llama", shard="20KB")
    if has_whole_file:
        shutil.copy(published / INSTRUCT / "model.safetensors", root / "some/llama")
    hub.download("some/llama")
    assert any("-of-" in path for path in fetched) != has_whole_file


def test_a_silent_hub_is_reported_and_then_given_up(faults, monkeypatch, capsys):
    monkeypatch.setattr(fetch, "WARN_AFTER", 0.1)
    monkeypatch.setattr(hub, "PATIENCE", 1)
    monkeypatch.setenv("LC_ALL", "C")
    faults["api"] = "silence"
    with pytest.raises(transformer.InputError, match="sent nothing"):
        hub.download(GPT2)
    assert capsys.readouterr().err.count("is not answering") == 1 and not fetchers()


@pytest.mark.thorough
def test_cancelling_in_mid_file_leaves_nothing_and_the_next_try_works(faults, cache):
    def wait_for(condition):
        while not condition(now := downloads.progress("en")["bert-base-uncased"]):
            assert not now["over"], now
            time.sleep(0.1)
        return now

    faults["safetensors"] = "half"
    downloads.start("bert-base-uncased")
    wait_for(lambda now: now["megabytes"] > 0.06)
    assert list(cache.rglob("*.incomplete")) and fetchers()
    downloads.cancel("bert-base-uncased")
    assert not wait_for(lambda now: now["over"])["problem"]
    assert not list(cache.rglob("*.incomplete")) and not fetchers() and not hub.on_disk(BERT)
    faults.clear()
    downloads.start("bert-base-uncased")
    assert not wait_for(lambda now: now["over"])["problem"] and hub.on_disk(BERT)


@pytest.mark.parametrize(
    ("cached", "asked"),
    [
        ("gpt2", "gpt2"),
        ("distilgpt2", GPT2),
        ("bert-base-uncased", BERT),
        ("bert-base-cased", "google-bert/bert-base-cased"),
        ("openai-community/gpt2-medium", "gpt2-medium"),
    ],
)
def test_a_model_is_found_under_its_classic_name_or_its_new_one(cache, published, cached, asked):
    folder = put(cache, cached, published / (GPT2 if "gpt2" in cached else BERT))
    assert hub.on_disk(asked) == folder and downloaded() == {cached: folder}
    assert not hub.on_disk(f"someone/{cached.rpartition('/')[2]}")


def test_the_menu_judges_a_model_by_what_it_holds_and_not_by_its_name(cache, published):
    ranker = put(cache, "cross-encoder/chinese", published / BERT)
    weights = load_file(published / BERT / "model.safetensors")
    save_file({n: w for n, w in weights.items() if "cls." not in n}, ranker / "model.safetensors")
    put(cache, "someone/plain", published / BERT)
    file = put(cache, "someone/with-han", published / BERT) / "tokenizer.json"
    spec = json.loads(file.read_text(encoding="utf-8"))
    vocabulary = spec["model"]["vocab"].items()
    spec["model"]["vocab"] = {chr(0x5000 + i) if i > 20 else t: i for t, i in vocabulary}
    file.write_text(json.dumps(spec))
    catalogue = BrowserHost({}, "")
    assert len(catalogue.published) == 3
    assert catalogue.best("bert") == "someone/plain"
    assert catalogue.best("bert", in_chinese=True) == "someone/with-han"


@pytest.mark.download
def test_a_real_model_with_no_tokenizer_json_and_no_guessing_layer():
    trace = transformer.load("dslim/bert-base-NER").run("Clara lives in Berlin")
    assert trace.source == ["[CLS]", "Clara", "lives", "in", "Berlin", "[SEP]"]
    assert trace.output == "Clara → PER; Berlin → LOC"
