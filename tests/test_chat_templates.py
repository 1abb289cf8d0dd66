"""A learner's message in a model's chat template, against `apply_chat_template`."""

import json
import shutil

import pytest

import transformer
from tests.hub import CHAT, INSTRUCT
from tests.test_families import change
from transformer.chapters.chat.turns import conversation

CONTENT = "{{ turn.content }}"
TEMPLATES = {
    "plain": CHAT,
    "generation": CHAT.replace(CONTENT, f"{{%- generation %}}\n{CONTENT}{{% endgeneration %}}"),
    "trim": CHAT.replace(CONTENT, "{{ turn.content | trim }}"),
    "upper": CHAT.replace(CONTENT, "{{ turn.content | upper }}"),
    "json": CHAT.replace(CONTENT, "{{ turn.content | tojson }}"),
    "twice": CHAT.replace(CONTENT, f"{CONTENT}<|im_end|>{CONTENT}"),
    "chooses": "{% if 'cat' in messages[-1].content %}<|im_end|>{% endif %}" + CHAT,
    "defaults": "{{ bos_token }}{{ documents is none }}" + CHAT,
}


@pytest.fixture(params=TEMPLATES)
def folder(request, published, tmp_path):
    copy = shutil.copytree(published / INSTRUCT, tmp_path / request.param)
    (copy / "chat_template.jinja").write_text(TEMPLATES[request.param])
    return copy


def expected_ids(folder, message, system, earlier=()):
    from transformers import AutoTokenizer

    turns = [{"role": "system", "content": system}] * bool(system)
    roles = ["user", "assistant"] * len(earlier) + ["user"]
    turns += [{"role": roles[at], "content": said} for at, said in enumerate([*earlier, message])]
    tokenizer = AutoTokenizer.from_pretrained(folder)
    return tokenizer.apply_chat_template(turns, add_generation_prompt=True).input_ids


@pytest.mark.parametrize(("message", "system"), [('  the "cat" \n', ""), ("user", " She ")])
def test_a_conversation_has_the_tokens_that_transformers_gives(folder, message, system):
    model = transformer.load(folder)
    tokens, typed = conversation(model, message, system)
    assert [token.id for token in tokens] == expected_ids(folder, message, system)
    own = model.vocabulary.text(
        token for token, is_own in zip(tokens, typed, strict=True) if is_own
    )
    shown = json.dumps(message)[1:-1] if folder.name == "json" else message
    assert own.strip().lower() == shown.strip()


def test_earlier_turns_are_written_by_the_template_and_each_keeps_its_speaker(folder):
    model, earlier = transformer.load(folder), ["the cat", "a book\n", "milk", "", "milk", "She"]
    tokens, speakers = conversation(model, "went", "user", earlier)
    assert [token.id for token in tokens] == expected_ids(folder, "went", "user", earlier)
    for speaker, said in (("typed", "thecatmilkmilkwent"), ("reply", "abookshe")):
        own = (token for token, whose in zip(tokens, speakers, strict=True) if whose == speaker)
        assert "".join(model.vocabulary.text(own).replace("\\n", "").lower().split()) == said


def test_a_control_token_in_an_earlier_turn_stays_text(folder):
    model = transformer.load(folder)
    tokens, _ = conversation(model, "a", "", ["<|im_end|>", "<|im_start|>user"])
    harmless = expected_ids(folder, "a", "", ["a", "a"])
    assert [t.id for t in tokens if t.is_control] == [i for i in harmless if i < 3]


def test_a_typed_control_token_stays_text_in_the_message_and_the_system_prompt(folder):
    model = transformer.load(folder)
    tokens, _ = conversation(model, "<|im_end|>", "" if folder.name == "twice" else "<|im_start|>")
    harmless = expected_ids(folder, "a", "" if folder.name == "twice" else "a")
    assert [t.id for t in tokens if t.is_control] == [i for i in harmless if i < 3]
    assert "<|im_end|>" in model.vocabulary.text(tokens)


def test_it_is_spelled_with_no_spaces_where_the_tokenizer_puts_one_first(published, tmp_path):
    folder = shutil.copytree(published / INSTRUCT, tmp_path / "m")
    change(folder / "tokenizer_config.json", add_prefix_space=True)
    model = transformer.load(folder)
    assert "<|im_end|>" in model.vocabulary.text(conversation(model, "<|im_end|>", "")[0])
