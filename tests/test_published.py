"""BERT and GPT-2 through our own layers, against `transformers`."""

import gc
import json
import os
import shutil
import subprocess
import sys
import weakref

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch.testing import assert_close

import transformer
from tests import hub
from tests.hub import BERT, GPT2
from transformer.chapters.family.objectives import corrupt
from transformer.chapters.heads import table
from transformer.chapters.model import sizes
from transformer.page.host import Host
from transformer.page.state.guides import guide
from transformer.runs.switches import Switch, edits_for
from transformer.server.models.open_models import open_model

CLOSE = {"atol": 1e-4, "rtol": 0}
SOURCES = ["tiny", pytest.param("real", marks=pytest.mark.download)]


def reference(place, kind):
    import transformers

    model = getattr(transformers, kind).from_pretrained(place, attn_implementation="eager")
    return model.eval().requires_grad_(False), transformers.AutoTokenizer.from_pretrained(place)


def assert_same(trace, stack, theirs):
    for layer, weights in enumerate(theirs.attentions):
        assert_close(trace[f"{stack}.{layer}.self.weights"], weights[0], **CLOSE)
    assert_close(trace["logits"], theirs.logits[0], **CLOSE)
    assert {name.partition(".")[0] for name in trace} == {stack, "logits", "probabilities"}


@pytest.mark.parametrize("source", SOURCES)
def test_bert_matches_transformers(published, source):
    place = published / BERT if source == "tiny" else BERT
    ours, (theirs, tokenizer) = transformer.load(place), reference(place, "BertForMaskedLM")
    for texts in (["She borrowed a [MASK]."], ["Where is the cat?", "In the library, 北京."]):
        trace, given = ours.run(*texts), tokenizer(*texts, return_tensors="pt")
        assert trace.source == tokenizer.convert_ids_to_tokens(given.input_ids[0])
        assert_same(trace, "encoder", theirs(**given, output_attentions=True))
    assert sizes.parameters(ours.config).total() == theirs.num_parameters()


@pytest.mark.parametrize("source", SOURCES)
def test_gpt2_matches_transformers(published, source):
    place = published / GPT2 if source == "tiny" else GPT2
    ours, (theirs, tokenizer) = transformer.load(place), reference(place, "GPT2LMHeadModel")
    for text in ("She went to the library to borrow a", "Hi 我爱你"):
        trace, given = ours.run(text), tokenizer(text, return_tensors="pt")
        assert_same(trace, "decoder", theirs(**given, output_attentions=True))
        written = theirs.generate(**given, max_new_tokens=12, do_sample=False)[0]
        expected = tokenizer.decode(written[len(trace.target) :], skip_special_tokens=True)
        assert trace.output == expected
    assert sizes.parameters(ours.config).total() == theirs.num_parameters()


@pytest.mark.download
def test_the_real_bert_fills_gaps_and_has_heads_that_the_table_finds():
    bert = transformer.load(BERT)
    assert bert.run("The capital of France is [MASK].").output == "the capital of france is paris."
    rows = table.habits(bert, trace := bert.run(hub.TEXT), "encoder")(trace)
    assert rows["previous"].shape == (12, 12)
    assert rows["previous"].max() > 0.5 and rows["separator"].max() > 0.8


@pytest.fixture(scope="module")
def bert(published):
    return transformer.load(published / BERT)


@pytest.fixture(scope="module")
def gpt2(published):
    return transformer.load(str(published / GPT2))


def test_bytes_are_labelled_by_their_character(gpt2):
    assert gpt2.run("我爱你").target[3:6] == ["爱 1/3", "爱 2/3", "爱 3/3"]


def test_gpt2_writes_the_same_with_a_cache_without_one_and_with_a_beam_of_one(gpt2):
    greedy = gpt2.run("She went").output
    assert gpt2.run("She went", edits={"decoder.input": lambda x: x}).output == greedy
    assert gpt2.translate(["She went"]) == [
        gpt2.spell([t.id for t in gpt2.write(gpt2.read("She went"))])
    ]


@pytest.mark.parametrize("part", ["scale", "head", "residual", "norm", "ffn", "positions"])
def test_every_switch_acts_on_both(bert, gpt2, part):
    for model in (bert, gpt2):
        edited = model.run("the cat", edits=edits_for([Switch(part)], model.config))["logits"]
        assert edited.isfinite().all() and not torch.allclose(
            edited, model.run("the cat")["logits"]
        )


def test_padding_changes_neither(bert, gpt2):
    for model in (bert, gpt2):
        short, long = model.run("the cat"), model.run(hub.TEXT)
        both = [short.given, long.given], [short.written, long.written]
        padded = model.record(*both)[0]["logits"][: len(short["logits"])]
        assert_close(padded, short["logits"], **CLOSE)


def test_berts_training_input_has_the_papers_shares(bert):
    tokens, done = bert.read("the book " * 20), []
    for seed in range(400):
        fed, chosen = corrupt(bert, tokens, seed)
        assert len(chosen) == 6 and not {0, 41} & chosen.keys()
        assert all(
            (one.text == "[MASK]") >= (chosen.get(at) == "masked") for at, one in enumerate(fed)
        )
        assert all(fed[at] == tokens[at] for at in range(42) if chosen.get(at, "kept") == "kept")
        done += chosen.values()
    shares = [done.count(how) / len(done) for how in ("masked", "swapped", "kept")]
    assert shares == pytest.approx([0.8, 0.1, 0.1], abs=0.025)


def test_a_bert_with_no_guessing_layer_still_shows_its_heads(published, tmp_path):
    folder = shutil.copytree(published / BERT, tmp_path / "bare")
    weights = load_file(published / BERT / "model.safetensors")
    bare = {name.removeprefix("bert."): w for name, w in weights.items() if "cls." not in name}
    save_file(bare, folder / "model.safetensors")
    trace = transformer.load(folder).run("the [MASK]")
    assert "encoder.11.self.weights" in trace and "logits" not in trace


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        ({"model_type": "mamba"}, "not supported"),
        ({"num_hidden_layers": 10**9}, "claims layers"),
        ({"hidden_size": 12 * 10**6}, "does not fit config.json"),
        ("cut", "damaged or incomplete"),
        ("pickle", "never opened"),
    ],
)
def test_a_bad_folder_is_named(published, tmp_path, spoil, message):
    folder = shutil.copytree(published / BERT, tmp_path / "bad")
    weights, config = folder / "model.safetensors", folder / "config.json"
    if spoil == "cut":
        weights.write_bytes(weights.read_bytes()[:-100])
    elif spoil == "pickle":
        weights.rename(folder / "pytorch_model.bin")
    else:
        config.write_text(json.dumps(json.loads(config.read_text()) | spoil))
    with pytest.raises(transformer.InputError, match=message):
        transformer.load(folder)


@pytest.mark.thorough
def test_downloading_from_a_mirror_then_working_offline(published, tmp_path):
    script = (
        "import sys; from transformer.cli import main\n"
        "for words in sys.argv[1:]: print('status', main(words.split()), flush=True)"
    )

    def run(address, *commands):
        env = os.environ | hub.environment(address, tmp_path) | {"LC_ALL": "C.UTF-8"}
        command = [sys.executable, "-c", script, *commands]
        done = subprocess.run(command, env=env, input="the cat", capture_output=True, text=True)
        return [line[-1] for line in done.stdout.splitlines() if "status" in line], done.stderr

    with hub.serving(published) as (address, fetched):
        statuses, said = run(
            address, f"download {GPT2}", "download no/such", f"translate --model {BERT}"
        )
        assert statuses == ["0", "1", "0"] and "nor a public model" in said
        [weights] = tmp_path.glob("*distilgpt2/snapshots/*/model.safetensors")
        weights.write_bytes(weights.read_bytes()[:999])
        statuses, said = run(address, f"translate --model {GPT2}", "download distilgpt2")
        assert statuses == ["1", "0"] and "Fetch it again" in said
        assert sum(path.endswith("safetensors") for path in fetched) == 3
    statuses, said = run(address, "translate --model distilgpt2", "download gpt2")
    assert statuses == ["0", "1"] and "HF_ENDPOINT" in said and "Traceback" not in said


def test_at_most_two_large_models_stay_in_memory(published, tmp_path):
    opened = []
    for name in "abc":
        model = open_model(str(shutil.copytree(published / GPT2, tmp_path / name)))
        assert guide(name, Host({name: model}))["heads"]
        opened.append(weakref.ref(model))
    gc.collect()
    assert [model() is not None for model in opened] == [False, True, True]
