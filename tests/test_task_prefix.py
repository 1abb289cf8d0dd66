"""What the app puts before a sentence for T5, and for the models that descend from it."""

import json

import pytest

import transformer
from tests.hub import T5, make_t5
from transformer.page.address import Address
from transformer.page.host import Host
from transformer.page.scripts import render

GERMAN = "translate English to German: "
TASKS = {"summarization": {"prefix": "summarize: "}, "translation_en_to_de": {"prefix": GERMAN}}


def page_of(model, slug="heads", **query):
    return render(Address(slug, {"model": "m", **query}), Host({"m": model}))


@pytest.mark.parametrize(
    ("prefix", "typed", "read"),
    [
        (None, "the cat", f"{GERMAN}the cat"),
        (None, "Note: the cat", f"{GERMAN}Note: the cat"),
        (None, "summarize: the cat", "summarize: the cat"),
        ("", "the cat", "the cat"),
        ("summarize:", "the cat", "summarize: the cat"),
        ("summarize: ", "Summarize: the cat", "Summarize: the cat"),
        ("summarize:", f"{GERMAN}the cat", f"{GERMAN}the cat"),
        ("Answer:", "question: who?", "Answer: question: who?"),
        ("fix", "fix the cat", "fix the cat"),
        ("fix", "fixed cats", "fix fixed cats"),
    ],
)
def test_the_link_chooses_the_prefix_and_a_typed_one_is_not_doubled(published, prefix, typed, read):
    model = transformer.load(published / T5)
    query = {} if prefix is None else {"task_prefix": prefix}
    page = page_of(model, text=typed, **query)
    assert list(page.trace.given) == list(page.request_for(typed).given) == model.read(read)


def test_only_the_app_adds_it(published):
    assert transformer.load(published / T5).run("the book").source == ["the", "book", "</s>"]


@pytest.mark.parametrize(
    ("options", "is_saved_again", "added"),
    [
        ({}, False, GERMAN),  # a copy of the original, under any name
        ({}, True, ""),  # tuned since, for who knows what
        ({"feed_forward_proj": "gated-gelu"}, False, ""),  # Flan-T5
        ({"prefix": "grammar: "}, True, "grammar: "),
    ],
)
def test_an_inherited_list_of_tasks_adds_no_prefix(tmp_path, options, is_saved_again, added):
    make_t5(tmp_path, **options)
    config = json.loads((file := tmp_path / "config.json").read_text()) | options
    if not is_saved_again:
        del config["transformers_version"]
    file.write_text(json.dumps(config | {"task_specific_params": TASKS}))
    page = page_of(model := transformer.load(tmp_path), text="the cat")
    assert list(page.trace.given) == model.read(f"{added}the cat")
    assert "summarize:" in model.prefixes()[1]


@pytest.mark.download
@pytest.mark.parametrize(
    ("name", "query", "prompt"),
    [
        ("google/flan-t5-small", {"text": "What is the capital of France?"}, "{text}"),
        (
            "google/flan-t5-small",
            {"text": "Tea.", "task_prefix": "Is this a drink?"},
            "{task_prefix} {text}",
        ),
        (T5, {"text": "The house is small."}, GERMAN + "{text}"),
    ],
)
def test_a_real_one_writes_what_transformers_writes(name, query, prompt):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    trace, tokenizer = (
        page_of(transformer.load(name), **query).trace,
        AutoTokenizer.from_pretrained(name),
    )
    given = tokenizer(prompt.format(**query), return_tensors="pt")
    [written] = AutoModelForSeq2SeqLM.from_pretrained(name).generate(**given, max_new_tokens=20)
    assert [token.id for token in trace.given] == given.input_ids[0].tolist()
    assert trace.output == tokenizer.decode(written, skip_special_tokens=True)
