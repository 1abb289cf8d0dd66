"""A model writes until it ends, or reaches `max_new_tokens`, or has no more positions."""

import shutil

import numpy as np
import pytest

import transformer
from tests.hub import GPT2, INSTRUCT, LLAMA, T5
from tests.test_cli import feed
from tests.test_families import reference
from tests.test_published_settings import change
from transformer.cli import main

TEXT = "She went to the"


@pytest.mark.parametrize("name", [GPT2, LLAMA, INSTRUCT, T5])
@pytest.mark.parametrize("count", [1, 90])
def test_it_writes_what_transformers_writes(published, name, count):
    ours = transformer.load(published / name)
    kind = f"AutoModelFor{'Seq2Seq' if name == T5 else 'Causal'}LM"
    theirs, tokenizer = reference(published / name, kind)
    given = tokenizer(TEXT, return_tensors="pt")
    whole = theirs.generate(**given, max_new_tokens=count, do_sample=False)[0].tolist()
    expected = whole[1 if name == T5 else given.input_ids.size(1) :]
    trace = ours.run(TEXT, max_new_tokens=count)
    assert ours.decode([ours.read(TEXT)], max_new_tokens=count) == [expected]
    assert trace.output == ours.spell(expected) == ours.translate(TEXT, max_new_tokens=count)[0]
    assert trace.hit_limit == (expected[-1] != theirs.config.eos_token_id)
    edited = ours.run(TEXT, edits={"logits": lambda x: x}, max_new_tokens=count)
    assert (edited.output, edited.hit_limit) == (trace.output, trace.hit_limit)


def test_a_translator_stops_at_the_number_or_at_its_end(zh_en):
    cut, whole = (zh_en.run("我喜欢猫。", max_new_tokens=count) for count in (np.int64(2), 200))
    assert (cut.output, cut.hit_limit) == ("I like", True)
    assert (whole.output, whole.hit_limit) == ("I like cats.", False)


def test_it_stops_at_its_last_position(published, tmp_path):
    folder = shutil.copytree(published / LLAMA, tmp_path / "m")
    change(folder / "config.json", max_position_embeddings=30)
    change(folder / "generation_config.json", eos_token_id=[])
    model = transformer.load(folder)
    source = model.read(TEXT)
    assert len(model.write(source)) == 12
    assert len(source) + len(model.write(source, max_new_tokens=500)) == 31
    assert model.run(TEXT, max_new_tokens=500).hit_limit and not model.run(TEXT).hit_limit


def test_a_reply_that_ends_has_hit_no_limit():
    model = transformer.load("sums-sft")
    assert not model.run("12+30").hit_limit
    assert model.run("12+30", max_new_tokens=1).hit_limit


@pytest.mark.parametrize("count", [0, -1, 2.5, "10", True, [3]])
def test_a_bad_number_is_named(zh_en, published, count):
    for call in (zh_en.run, zh_en.translate, transformer.load(published / GPT2).run):
        with pytest.raises(transformer.InputError, match=r"max_new_tokens must be .* 1 or more"):
            call("猫", max_new_tokens=count)


def test_the_translate_command_takes_it(monkeypatch, capsys):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    feed(monkeypatch, "我喜欢猫。\n".encode())
    assert main(["translate", "--max-new-tokens", "2"]) == 0
    out, err = capsys.readouterr()
    assert out == "I like\n" and "line 1: Decoding hit the length limit" in err
    assert main(["translate", "--max-new-tokens", "0"]) != 0
    assert "not 0" in capsys.readouterr().err
