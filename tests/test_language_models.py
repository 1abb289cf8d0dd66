"""Training a decoder alone on plain text, and scoring it."""

import math
import random
import shlex
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import transformer
from transformer import InputError
from transformer.cli import main
from transformer.families import model_file
from transformer.text.forecasts import forecasts
from transformer.text.plain_text import MAX_MEGABYTES, our_text
from transformer.text.plain_vocabulary import PlainVocabulary, tidy
from transformer.text.real_words import RealWords
from transformer.training.settings import TextSettings
from transformer.training.text_data import TextData
from transformer.training.trainer import Trainer

TEXT = forecasts(40)
TINY = ("d_model=16", "heads=2", "d_ff=32", "decoder_layers=1", "context=16", "batch_tokens=128")
TINY += ("steps=4", "warmup=5", "rate=0.02")


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


def train(folder, content, *changes):
    (file := folder / "text.txt").write_bytes(content)
    sets = [word for change in (*TINY, *changes) for word in ("--set", change)]
    return main(["train", str(file), "--language-model", "--out", str(folder / "out"), *sets])


def trainer_of(*changes, **options):
    return Trainer(TextData.of_text(TEXT), TextSettings().changed([*TINY, *changes]), **options)


def finished(trainer):
    while not trainer.done:
        trainer.advance()
    return trainer.model


@pytest.mark.parametrize("design", ["paper", "today"])
def test_it_learns_more_than_how_common_each_character_is(design):
    shares = [count / len(TEXT) for count in Counter(TEXT).values()]
    by_frequency = -sum(share * math.log(share) for share in shares)
    model = finished(trainer_of("steps=80", f"design={design}"))
    assert model.card.history[-1]["held_out_loss"] < by_frequency - 0.5
    assert ("decoder.0.ffn.gate" in model.run("Monday")) == (design == "today")


def test_evaluate_gives_the_loss_that_the_traces_give(tmp_path, capsys):
    assert train(tmp_path, TEXT.encode(), "steps=20") == 0
    model, text = transformer.load(tmp_path / "out"), TEXT[:41]
    losses = []
    for start in (0, 16, 32):  # each window starts afresh, and the last is not full
        window = text[start : start + 17]
        logits = model.run(window[:-1])["logits"]
        expected = torch.tensor([token.id for token in model.vocabulary.source(window)[1:]])
        losses += torch.nn.functional.cross_entropy(logits, expected, reduction="none").tolist()
    (file := tmp_path / "scored.txt").write_text(text)
    capsys.readouterr()
    assert main(["evaluate", "--model", str(tmp_path / "out"), str(file)]) == 0
    said = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert float(said["loss"]) == approx(sum(losses) / 40, abs=1e-3) and said["tokens"] == "40"
    assert float(said["perplexity"]) == approx(math.exp(sum(losses) / 40), rel=1e-2)


def test_the_command_in_the_file_makes_the_same_weights(tmp_path, monkeypatch):
    assert train(tmp_path, TEXT.encode(), "tokens=bpe", "vocab_size=80", "design=paper") == 0
    first = transformer.load(tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(first.card.command)[1:]) == 0
    assert torch.equal(first.run("Mon")["logits"], transformer.load("out").run("Mon")["logits"])
    assert len(first.vocabulary) == 80 and len(first.read(" will be")) < 4


def test_a_dev_file_is_what_is_scored_and_nothing_else_is_held_out(tmp_path):
    (dev := tmp_path / "dev.txt").write_text(TEXT[:100] + "¿")
    assert train(tmp_path, TEXT.encode(), f"dev={dev}") == 0
    card = transformer.load(tmp_path / "out").card
    assert (card.characters, card.scores["tokens"], card.scored_on) == (len(TEXT), 100, "dev.txt")


def test_training_never_reads_the_held_out_tenth():
    data = TextData.of_text("ab" * 1800 + "z" * 400)
    objective = Trainer(data, TextSettings().changed(TINY)).objective
    [z], batches = objective.model.read("z"), objective.batches()
    assert data.held_out == "z" * 400
    assert not any(z.id in objective.collate(next(batches)).expected for _ in range(100))


@pytest.mark.parametrize("changes", [("dropout=0.2",), ("experts=4", "kv_heads=1")])
def test_a_resumed_run_is_the_same_run(tmp_path, changes):
    stopped = trainer_of(*changes)
    stopped.advance()
    stopped.save(tmp_path / "checkpoint")
    resumed = finished(trainer_of(*changes, resume=tmp_path / "checkpoint"))
    whole = finished(trainer_of(*changes))
    assert torch.equal(resumed.run("Monday")["logits"], whole.run("Monday")["logits"])
    assert resumed.card.history == whole.card.history
    with pytest.raises(InputError, match="context"):
        trainer_of(*changes, "context=8", resume=tmp_path / "checkpoint")


BAD_TEXTS = {
    "empty": (b"", "text.txt has no text"),
    "blank": (b" \r\n\t\n", "text.txt has no text"),
    "short": (b"Sixteen letters.", "context of 16, and it has 16"),
    "zeros": (b"abc\0\0\0" * 50, "binary"),
    "noise": (random.Random(0).randbytes(4000), "not text"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(1).randbytes(400), "not text"),
}


@pytest.mark.parametrize("name", BAD_TEXTS)
def test_a_bad_text_is_refused_with_its_cause(tmp_path, capsys, name):
    content, cause = BAD_TEXTS[name]
    assert train(tmp_path, content) == 1
    assert cause in capsys.readouterr().err
    assert [file.name for file in tmp_path.iterdir()] == ["text.txt"]


def test_a_text_over_the_limit_is_refused_unread(tmp_path):
    with (file := tmp_path / "large.txt").open("wb") as opened:
        opened.truncate(MAX_MEGABYTES * 1_050_000)
    with pytest.raises(InputError, match=r"21\.0 MB of text is over the limit of 20 MB"):
        TextData.read(str(file))


def test_one_token_more_than_the_context_is_enough(tmp_path):
    assert train(tmp_path, b"Seventeen letters") == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_text_is_the_same_in_any_encoding(tmp_path, encoding):
    poems = our_text("quatrains")[:660]
    (file := tmp_path / "poems.txt").write_bytes(poems.replace("\n", "\r\n").encode(encoding))
    assert TextData.read(str(file)).text == poems


@given(st.text("ab c\n\t<s>/é我。🦊", min_size=1).filter(str.strip), st.sampled_from([0, 30]))
def test_tokens_spell_their_text_and_none_is_a_control_token(text, size):
    vocabulary = PlainVocabulary.of_text(text, size)
    tokens = vocabulary.source(text)
    assert vocabulary.text(tokens) == tidy(text) and not any(t.is_control for t in tokens)
    assert vocabulary.ids(text).tolist() == [token.id for token in tokens]


def test_a_sample_goes_on_past_the_context_and_follows_its_seed():
    model = trainer_of().model
    [first], [again], [other] = (model.sample(["Mon"], 50, seed=seed) for seed in (1, 1, 2))
    assert len(first) == 50 and first == again != other


def test_real_words_are_those_of_the_text():
    words = RealWords("The cat sat. 明月几时有")
    assert words.marked("the cta a 月几人") == [
        ("the", True),
        (" cta a ", False),
        ("月几", True),
        ("人", False),
    ]
    assert words.share("the cta a 月几人") == 5 / 10


def test_a_translator_cannot_go_on_as_a_language_model(tmp_path, capsys):
    out = str(tmp_path / "out")
    assert main(["train", "forecasts", "--language-model", "--from", "dates", "--out", out]) == 1
    assert "dates is a translator" in capsys.readouterr().err


def test_a_text_that_the_model_cannot_read_is_refused():
    with pytest.raises(InputError, match="not in the vocabulary"):
        base = trainer_of().model
        Trainer(TextData.of_text("明月几时有" * 9), TextSettings().changed(TINY), base=base)


def test_a_language_model_is_saved_whole(tmp_path):
    finished(trainer := trainer_of("experts=4", "kv_heads=1", "tokens=bpe", "vocab_size=70"))
    trainer.finish()
    model_file.save(model := trainer.model, tmp_path / "model")
    again = transformer.load(tmp_path / "model")
    assert (again.config, again.card) == (model.config, model.card)
    assert torch.equal(again.run("Monday will")["logits"], model.run("Monday will")["logits"])
