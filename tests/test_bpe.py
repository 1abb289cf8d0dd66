"""Our byte-pair encoding against the `tokenizers` library, and what the Tokens page draws of it."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

import transformer
from tests import hub
from transformer import lessons
from transformer.chapters.tokens import counts, learning, merges
from transformer.errors import InputError
from transformer.server.models.vocabularies import published_vocabulary
from transformer.text import bpe

WORDS = st.lists(st.text("abc学习", min_size=1, max_size=7), min_size=1, max_size=25)


def trained(words):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.train_from_iterator(words, trainers.BpeTrainer(min_frequency=2, show_progress=False))
    return tokenizer, [tuple(pair) for pair in json.loads(tokenizer.to_str())["model"]["merges"]]


@pytest.fixture(scope="module")
def gpt2(published):
    return published_vocabulary(str(published / hub.GPT2))


@given(WORDS)
def test_learning_finds_the_librarys_merges_in_its_order(words):
    assert [merge.pair for merge in bpe.learn(Counter(words))] == trained(words)[1]


@given(WORDS, WORDS)
def test_new_words_are_cut_as_the_library_cuts_them(words, others):
    tokenizer, pairs = trained([*words, *"abc学习"])
    ranks = {pair: rank for rank, pair in enumerate(pairs)}
    for word in others:
        steps = [tuple(word), *(pieces for _, pieces in bpe.encode(tuple(word), ranks))]
        assert list(steps[-1]) == tokenizer.encode(word).tokens


def last_rows(vocabulary, text):
    tokens = vocabulary.source(text)
    words = merges.ladder(vocabulary, [tokens], 1).data["words"]
    ladders = (merges.ladder(vocabulary, [tokens], n + 1).data for n in range(len(words)))
    return [piece["text"] for one in ladders for piece in one["steps"][-1]["pieces"]]


def test_each_words_ladder_ends_in_the_tokens_that_the_model_reads(model):
    text = "unbelievably she'll photograph a kangaroo"
    read = [model.vocabulary.pieces[token.id] for token in model.read(text)]
    assert len(read) > 8
    assert last_rows(model.vocabulary, text) == [piece.replace("▁", "␣") for piece in read]


def test_a_ladder_of_bytes_names_the_parts_of_a_character(gpt2):
    assert last_rows(gpt2, "She borrowed 爱") == ["She", "␣borrowed", "␣", "E7", "88", "B1"]


def test_a_text_of_unknown_characters_has_no_ladder(en_de):
    assert merges.ladder(en_de.vocabulary, [en_de.read("鱻")], 5).data["steps"] == []


def test_the_learned_picture_counts_as_a_worked_example_does():
    data = learning.learned("low low lower, slow").data
    assert [one["pairs"][0] for one in data["rounds"]] == [("l", "o", 4), ("lo", "w", 4)]
    assert [data["characters"], *(one["tokens"] for one in data["rounds"])] == [16, 12, 8]
    assert dict(zip(data["words"], data["joins"], strict=True)) == {
        "low": [1, 2],
        "lower": [1, 2, 0, 0],
        ",": [],
        "slow": [0, 1, 2],
    }
    with pytest.raises(InputError, match=r"2001 characters.*2000"):
        learning.learned("a" * 2001)


@pytest.mark.parametrize("lang", lessons.LANGUAGES)
def test_the_example_text_has_merges_to_learn(lang):
    example = lessons.read(f"{lang}/tokens")["views"]["learn"]["example_corpus"]
    assert len(learning.learned(example).data["rounds"]) >= 5


def test_tokenizers_are_counted_without_their_marks_and_twins_share_a_row(published, gpt2):
    bert = published_vocabulary(str(published / hub.BERT))
    found = counts.cuttings({"bert": bert, "a": gpt2, "b": gpt2}, "She [MASK] 爱").data["cuttings"]
    assert [(one["names"], one["method"]) for one in found] == [
        (["bert"], "wordpiece"),
        (["a", "b"], "bytes"),
    ]
    tokens = [(token["text"], token["unknown"]) for token in found[0]["tokens"]]
    assert tokens == [("she", False), ("[MASK]", False), ("爱", True)]


def test_every_byte_is_in_one_token(gpt2):
    [spelling] = counts.as_bytes(["the爱"], 4, "gpt2", gpt2).data["texts"]
    assert spelling["characters"][-1] == ("爱", [0xE7, 0x88, 0xB1])
    assert (sum(spelling["tokens"]), spelling["tokens"][-3:]) == (6, [1, 1, 1])


@pytest.mark.download
def test_chinese_costs_the_real_gpt2_three_times_its_english():
    vocabulary = transformer.load("distilgpt2").vocabulary
    example = lessons.read("examples")["zh-en"]["sentences"]["first"]
    data = counts.as_bytes([example["text"], example["means"]], 0, "", vocabulary).data
    assert [len(text["tokens"]) for text in data["texts"]] == [24, 8]
    assert data["chinese"] < 100
