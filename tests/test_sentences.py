"""Sentences as people really type them."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transformer import InputError
from transformer.page.pictures.labels import sentence
from transformer.text.cleaning import clean
from transformer.text.languages import guess_language
from transformer.text.pinyin import pinyin

MARKUP = "<s> <b>a</b> $x$ *y* :red[z] ![p](q) %{x}"


def ids(model, text):
    return [token.id for token in model.read(text)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("你好吗?", "你好吗？"),
        ("你好吗 ?", "你好吗？"),
        ("你是Tom?", "你是Tom？"),
        ("我 喜欢　猫 。", "我喜欢猫。"),
        ("好,我喜欢猫.", "好，我喜欢猫。"),
        ("我有３只猫。", "我有3只猫。"),
        ("我喜欢猫。\r\n", "我喜欢猫。"),
        ("\ufeff我喜\u200b欢猫。", "我喜欢猫。"),
        ("我喜歡讀書。", "我喜欢读书。"),
    ],
)
def test_chinese_is_read_as_the_clean_sentence(zh_en, typed, meant):
    assert zh_en.read(typed) == zh_en.read(meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("I LIKE TEA.", "I like tea."), ("i don’t  know.", "I don't know."), ("“Ｈｉ”", '"Hi"')],
)
def test_english_is_read_as_the_clean_sentence(en_de, typed, meant):
    assert ids(en_de, typed) == ids(en_de, meant)


def test_a_missing_final_mark_does_no_harm(zh_en, en_de):
    assert zh_en.run("我喜欢猫").output == "I like cats."
    assert en_de.run("i like tea").output == en_de.run("I like tea.").output


def test_marks_inside_numbers_are_left_alone():
    assert clean("现在10:30, 价格3.5元...") == "现在10:30，价格3.5元..."


@pytest.mark.parametrize("text", [MARKUP, "<pad> </s> <unk>", "3 1 2", "2021-03-05", "İß▁x"])
def test_tokens_keep_their_text_and_order_and_are_never_control_tokens(model, text):
    trace = model.run(text, target=text)
    typed = text.replace(" ", "").replace("▁", "")
    assert "".join(trace.source) == typed
    assert "".join(trace.target[1:]).replace("␣", "") == typed
    assert not any(t.is_control for t in (*trace.source_tokens, *trace.target_tokens[1:]))
    assert trace["encoder.0.self.mask"].all()


def test_unknown_tokens_keep_their_text(zh_en):
    tokens = zh_en.read("我喜欢🦊和鱻。")
    assert [token.text for token in tokens if not token.known] == ["🦊", "鱻"]


def test_one_token_gives_a_one_by_one_view(zh_en):
    assert zh_en.run("好")["encoder.0.self.weights"].tolist() == [[[1.0]]] * 8


@pytest.mark.parametrize("text", ["", "  \n", "\u200b", None])
def test_nothing_is_refused(zh_en, text):
    with pytest.raises(InputError, match=r"empty|must be text"):
        zh_en.run(text)


def test_the_limit_is_64_tokens_on_either_side(zh_en):
    assert len(zh_en.run("好" * 64, target="a " * 64).source) == 64
    for pair in (("好" * 65, None), ("好", "a " * 65)):
        with pytest.raises(InputError, match="65 tokens; the limit is 64") as refusal:
            zh_en.run(*pair)
        assert "65 个词元" in refusal.value.worded("zh")
    with pytest.raises(InputError, match="10,000,000 characters"):
        zh_en.run("好" * 10**7)


@given(st.text(st.characters() | st.sampled_from("我爱 .,?'"), max_size=12))
def test_any_text_is_drawn_or_refused(zh_en, text):
    with suppress(InputError):
        trace = zh_en.run(text, target=text)
        assert trace["probabilities"].isfinite().all()
        assert len(sentence(zh_en, trace)["source"]) == len(trace.source)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("我在学Python", "zh"),
        ("I like tea", "en"),
        ("Ich mag Tee.", "de"),
        ("3 1 2", ""),
        ("What does 猫 mean in English?", "en"),
    ],
)
def test_guessing_the_language(text, language):
    assert guess_language(text) == language


def test_pinyin_and_glosses_follow_the_word(zh_en, en_de):
    labels = sentence(zh_en, zh_en.run("银行和自行车"))["source"]
    assert [label["pinyin"] for label in labels if label["text"] == "行"] == ["háng", "xíng"]
    assert [label["gloss"] for label in labels[:2]] == ["bank", "bank"]
    german = sentence(en_de, en_de.run("the library", target="die Bibliothek"))["target"]
    assert [label["gloss"] for label in german] == ["", "the", "library"]


def test_a_gloss_is_no_english_contraction(en_de):
    assert [en_de.card.glosses[1][word] for word in ("habe", "bin")] == ["have", "am"]


@pytest.mark.parametrize(
    ("text", "character", "sound"),
    [
        ("他跑得很快", "得", "de"),
        ("我得走了", "得", "děi"),
        ("他慢慢地走", "地", "de"),
        ("门开着", "着", "zhe"),
        ("他教我中文", "教", "jiāo"),
    ],
)
def test_a_characters_sound_follows_its_context(text, character, sound):
    assert pinyin(tuple(text))[text.index(character)] == sound
