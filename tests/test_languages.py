"""Corpora in languages that no shipped model has."""

import subprocess
import sys

import pytest

import transformer
from transformer.cli import main
from transformer.families import model_file
from transformer.text.cleaning import TextRules
from transformer.text.glosses import words
from transformer.text.languages import guess_language, identify_language
from transformer.text.pinyin import pinyin
from transformer.text.vocabulary import Vocabulary
from transformer.training import scores
from transformer.training.settings import Settings
from transformer.training.trainer import Trainer
from transformer.training.training_data import TrainingData

ENGLISH = ["The child is drinking water.", "Where is the railway station?", "I am going by train."]
SENTENCES = {
    "fr": ["L’enfant boit de l’eau.", "Où est la gare, s’il vous plaît ?", "J’y vais en train…"],
    "th": ["เด็กกำลังดื่มน้ำ", "สถานีรถไฟอยู่ที่ไหน", "ฉันไปโดยรถไฟ"],
    "ja": ["子供が水を飲んでいます。", "駅はどこですか?", "電車で行きます。"],
    "zh": ["孩子在喝水。", "火车站在哪里?", "我坐火车去。"],
    "hi": ["बच्चा पानी पी रहा है।", "रेलवे स्टेशन कहाँ है?", "मैं ट्रेन से जा रहा हूँ।"],
    "ko": ["아이가 마신다", "역은 어디", "기차로 간다"],
}


def learned_by_heart(language):
    pairs = [*zip(ENGLISH, SENTENCES[language], strict=True)]
    sizes = {"d_model": 32, "d_ff": 64, "heads": 2, "encoder_layers": 1, "decoder_layers": 1}
    settings = Settings(steps=100, warmup=10, rate=0.01, dropout=0, drop_mark=0, **sizes)
    trainer = Trainer(TrainingData(pairs, [], ["en", language]), settings)
    while not trainer.done:
        trainer.advance()
    return trainer.model, pairs


@pytest.mark.parametrize("language", SENTENCES)
def test_a_language_is_identified_and_scores_100_when_learned_by_heart(language):
    assert identify_language(SENTENCES[language]) == language
    model, pairs = learned_by_heart(language)
    assert scores.score(model, pairs) == {"bleu": 100, "chrf": 100, "exact": 100, "pairs": 3}


def test_a_nearly_right_thai_sentence_scores_between_nothing_and_all():
    model, pairs = learned_by_heart("th")
    assert 50 < scores.score(model, [(en, f"{th}ครับ") for en, th in pairs])["bleu"] < 90


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ja", "「電車で 時間通りに」着いた（本当？）。"),
        ("ja", "電車"),
        ("", "電車ですね！"),
        ("ko", "大韓民國 헌법, ㅋㅋ"),
        ("th", "กำลังทำน้ำ"),
        ("lo", "ນ້ຳ ໝາ"),
        ("fa", "می\u200cروم"),
        ("si", "ශ්\u200dරී"),
        ("hy", "և"),
        ("es", "el 1º y la 2ª"),
        ("en", "What does 貓 mean?"),
    ],
)
def test_a_language_keeps_its_spelling_on_both_sides(language, text):
    vocabulary = Vocabulary.learn([(text, text)], 100, [language, language])
    assert vocabulary.text(vocabulary.target(text)) == text
    read = vocabulary.source(text)
    assert "".join(token.text for token in read) == text.replace(" ", "")
    assert all(token.known for token in read)


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("zh", "請跟著我", "请跟着我"),
        ("zh", "妳看著名單睡著了", "你看着名单睡着了"),
        ("zh", "他配合著音樂，這意味著作為", "他配合着音乐，这意味着作为"),
        ("zh", "著名的著作有顯著的成就", "著名的著作有显著的成就"),
        ("zh", "土著读原著，他著有专著", "土著读原著，他著有专著"),
        ("ja", "ﾃﾚﾋﾞですか?", "テレビですか？"),
        ("th", "น\u0e4d\u0e49\u0e32", "น้ำ"),
        ("de", "Auf\u200clage\u200d ﬁn", "Auflage fin"),
    ],
)
def test_ways_of_typing_one_sentence_are_read_alike(language, typed, meant):
    assert TextRules(language=language).simplified(typed) == meant


def test_glosses_keep_words_whole_and_japanese_has_no_pinyin():
    assert words("हिन्दी น้ำ", ()) == [(0, "हिन्दी"), (7, "น้ำ")]
    assert pinyin(("電", "車", "で")) == ["", "", ""]


def test_pairs_are_turned_to_a_model_or_their_languages_are_named():
    data = TrainingData([("a", "b")], [("c", "d")], ["zh", "en"])
    assert data.turned_to(["en", "zh"]) == TrainingData([("b", "a")], [("d", "c")], ["en", "zh"])
    assert data.turned_to(["en", "de"]) is data and data.turned_to(["", ""]) is data
    assert data.language_mismatch(["zh", "en"]) is data.language_mismatch(["zh", ""]) is None
    assert "Swap" in str(data.language_mismatch(["en", "zh"]))
    mismatch = data.language_mismatch(["en", "de"])
    assert "Chinese to English, but the model translates English into German" in str(mismatch)
    assert "把英语译成德语" in mismatch.worded("zh")


@pytest.mark.parametrize("version", [1, 2])
def test_commands_swap_a_file_that_has_the_target_first(version, tmp_path, capsys):
    model, pairs = learned_by_heart("fr")
    model.vocabulary.version, model.card.examples = version, [[*pair] for pair in pairs]
    model.card.languages = ["en", "en" if version == 1 else "fr"]  # as each version recorded them
    model_file.save(model, file := tmp_path / "model")
    (corpus := tmp_path / "fr-en.tsv").write_text("".join(f"{b}\t{a}\n" for a, b in pairs), "utf-8")
    main(["evaluate", "--model", str(file), str(corpus)])
    out, err = capsys.readouterr()
    assert "BLEU 100" in out and "swapped" in err
    main(["evaluate", "--model", str(file), str(corpus), "--columns", "1,2"])
    assert "translates the other way" in capsys.readouterr().err
    further = tmp_path / "further"
    main(["train", str(corpus), "--from", str(file), "--out", str(further), "--set", "steps=1"])
    assert "swapped" in capsys.readouterr().err
    assert transformer.load(further).card.examples[0][0] in ENGLISH


def test_guessing_while_someone_types_loads_no_library():
    assert [guess_language(SENTENCES[code][2]) for code in ("zh", "ja", "th")] == ["zh", "", ""]
    code = (
        "import sys; from transformer.text.languages import guess_language as guess; guess('Hi');"
        "print({'py3langid', 'babel'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
