"""What the pages show of a published model's writing, against `transformers`' `generate`."""

import json
from dataclasses import replace

import pytest
import torch

import transformer
from tests.drawn import first_picture
from tests.every_view import PUBLISHED, EveryModelHost
from tests.hub import INSTRUCT
from transformer.families.names import Description
from transformer.page.address import Address
from transformer.page.blocks import Grown, Note, Picture
from transformer.page.export import scene
from transformer.page.host import Host
from transformer.page.scripts import render
from transformer.page.writing import Writing

CHATTY, TEXT = "SmolLM2-135M-Instruct", "She went to the"


class Trickling(EveryModelHost):
    """As a server's host, it hands over a text bit by bit, and remembers it."""

    def write(self, requests):
        [texts] = super().write(requests)
        for count in range(5, max(map(len, texts)) + 5, 5):
            for request, text in zip(requests, texts, strict=True):
                self.remembered["text", request.at_any_length] = text[:count]
            yield [text[:count] for text in texts]

    def written(self, request):
        return self.remembered.get(("text", request.at_any_length), ())


@pytest.fixture(scope="module")
def shared_host(published):
    return Trickling(published)


@pytest.fixture
def host(shared_host):
    shared_host.remembered.clear()
    return shared_host


def show(host, slug, screen=None, **query):
    query = {name: str(value) for name, value in {"text": TEXT, "lang": "en", **query}.items()}
    return render(Address(slug, query), host, screen)


def data_of(blocks, name):
    return [b.view.data for b in blocks if isinstance(b, Picture) and b.view.name == name][-1]


def generated(source, ids, most):
    """The new tokens."""
    import transformers

    is_pair = transformers.AutoConfig.from_pretrained(source).is_encoder_decoder
    kind = transformers.AutoModelForSeq2SeqLM if is_pair else transformers.AutoModelForCausalLM
    model, given = kind.from_pretrained(source, dtype=torch.float32), torch.tensor([ids])
    found = model.generate(
        given, attention_mask=torch.ones_like(given), max_new_tokens=most, do_sample=False
    )
    return found[0, 1 if is_pair else len(ids) :].tolist()


@pytest.mark.parametrize(
    ("name", "query", "most"),
    [
        ("distilgpt2", {}, 64),
        ("distilgpt2", {"max_new_tokens": 5}, 5),
        ("SmolLM2-135M", {"max_new_tokens": 90}, 90),
        ("SmolLM2-135M", {"max_new_tokens": 90, "stopped_at": 17}, 17),
        ("t5-small", {"max_new_tokens": 100}, 100),
    ],
)
def test_the_header_holds_what_generate_writes(host, published, name, query, most):
    page = show(host, "attention", model=name, **query)
    right = generated(published / PUBLISHED[name], [t.id for t in page.request.given], most)
    assert [token.id for token in page.output.writing.tokens] == right
    row, has_ended = data_of(page.blocks, "sentence"), right[-1] in page.model.ends
    status = "ended" if has_ended else "stopped" if "stopped_at" in query else "cut"
    assert (row["progress"]["status"], row["progress"]["count"]) == (status, len(right))
    assert row["output"] == page.written.replace("\n", " ↵ ")
    assert scene(page, {}, [])["output"].endswith("length limit)") != has_ended


def test_the_picture_comes_first_and_the_text_then_grows(host):
    sent = []
    page = show(host, "attention", sent.extend, model="distilgpt2")
    grown = [data_of(block.pictures, "sentence") for block in sent if isinstance(block, Grown)]
    assert all(isinstance(block, Grown) for block in sent[-len(grown) :])
    assert data_of(sent, "sentence")["progress"]["count"] == 1 and data_of(sent, "reads")
    assert [row["progress"]["count"] for row in grown] == [1, *range(5, 64, 5), 64]
    assert [row["progress"]["status"] for row in grown[-2:]] == ["going", "cut"]
    assert all(grown[-1]["output"].startswith(row["output"]) for row in grown)
    assert grown[-1] == data_of(page.blocks, "sentence")


def test_half_a_character_is_never_shown(host):
    model, request = host.open("distilgpt2"), host.request("distilgpt2", TEXT).at_most(9)
    tokens = model.read("a爱🦊")
    shown = [Writing(model, request, tokens[:count]).text for count in range(1, 9)]
    assert shown == ["a"] * 3 + ["a爱"] * 4 + ["a爱🦊"]


@pytest.mark.parametrize(
    ("query", "steps"),
    [({}, 12), ({"stopped_at": 4}, 4), ({"max_new_tokens": 20}, 20), ({"max_new_tokens": 99}, 32)],
)
@pytest.mark.parametrize("method", ["greedy", "sample"])
def test_a_picture_of_every_step_shows_the_headers_beginning(host, method, query, steps):
    page = show(host, "output", model="distilgpt2", method=method, **query)
    taken = [
        next(one["id"] for one in step["candidates"] if one["taken"])
        for step in first_picture(page)["steps"]
    ]
    header = [token.id for token in page.output.writing.tokens]
    assert taken == header[:steps]
    assert page.output.progress()["pictured"] == (steps if len(header) > steps else 0)


def test_a_long_translation_is_pictured_in_part_at_once_and_whole_when_it_is_written(host):
    first, second = (
        show(host, "attention", [].extend, model="t5-small", text="She", max_new_tokens=70)
        for _ in range(2)
    )
    assert len(first.trace.written) <= 32 and first.output.has_outgrown_the_pictures
    assert len(second.trace.written) == 70 and not second.output.has_outgrown_the_pictures
    assert first.written == second.written == second.trace.output


def test_the_servers_limit_and_the_models_positions_bound_it(host, monkeypatch):
    monkeypatch.setattr(host, "limits", replace(host.limits, tokens=40))
    page = show(host, "attention", model="distilgpt2", max_new_tokens=300)
    progress = page.output.progress()
    assert page.corrections == {"max_new_tokens": 40} and progress["lengths"] == [16, 32, 40]
    assert (progress["status"], progress["count"]) == ("full", 40)

    network = host.open("distilgpt2").network
    monkeypatch.setattr(network, "config", replace(network.config, max_positions=30))
    page = show(host, "attention", model="distilgpt2")
    assert len(page.request.given) + len(page.output.writing.tokens) == 31
    assert page.output.progress()["status"] == "full"


def test_a_shipped_model_takes_no_notice():
    plain, limited = (show(Host(), "attention", **more) for more in ({}, {"max_new_tokens": 1}))
    assert data_of(plain.blocks, "sentence") == data_of(limited.blocks, "sentence")


def assert_chats_as_transformers_does(host, source, messages, **query):
    """Returns the pages, turn by turn."""
    from transformers import AutoTokenizer

    tokenizer, turns, pages = AutoTokenizer.from_pretrained(source), [], []
    for message in messages:
        earlier = json.dumps([turn["content"] for turn in turns])
        page = show(host, "chat", model=CHATTY, text=message, earlier=earlier, **query)
        turns.append({"role": "user", "content": message})
        ids = tokenizer.apply_chat_template(turns, add_generation_prompt=True).input_ids
        right = generated(source, ids, query.get("max_new_tokens", 256))
        assert [token.id for token in (*page.request.given, *page.output.writing.tokens)] == [
            *ids,
            *right,
        ]
        picture = first_picture(page)
        assert (len(picture["pieces"]), len(picture["written"])) == (len(ids), len(right))
        turns.append({"role": "assistant", "content": picture["replies"][0]["text"]})
        pages.append(page)
    return pages


def test_chat_holds_several_turns(host, published):
    messages = ["the cat", "爱 a book", "milk"]
    pages = assert_chats_as_transformers_does(
        host, published / INSTRUCT, messages, max_new_tokens=20
    )
    kinds = [reply["kind"] for reply in first_picture(pages[-1])["replies"]]
    assert kinds == ["templated", "base", "bare"]


@pytest.mark.download
def test_the_real_smollm2_ends_chats_example_by_itself_and_answers_a_second_turn():
    host = Host({CHATTY: transformer.load(INSTRUCT)})
    host.published = {CHATTY: Description("llama", True, lambda: False, chats=True)}
    messages = ["Name three fruits.", "Which of them is yellow?"]
    pages = assert_chats_as_transformers_does(host, INSTRUCT, messages)
    assert [page.output.progress()["status"] for page in pages] == ["ended", "ended"]


@pytest.mark.parametrize(
    ("name", "server", "limit"), [(CHATTY, 512, 512), (CHATTY, 200, 200), ("sums-grpo", 512, 64)]
)
def test_a_conversation_past_the_limit_is_refused_and_stays(host, monkeypatch, name, server, limit):
    monkeypatch.setattr(host, "limits", replace(host.limits, tokens=server))
    earlier = ["1" * (limit // 2), "2" * (limit // 2)]
    page = show(host, "chat", model=name, text="3", earlier=json.dumps(earlier))
    [note] = [block.text for block in page.blocks if isinstance(block, Note)]
    count, most = (int(word.strip(";.,")) for word in note.split() if word[0].isdigit())
    assert limit < count and most <= limit
    assert data_of(page.blocks, "turn")["earlier"] == earlier and page.state.text == "3"


@pytest.mark.parametrize("listed", ['["a"]', '["a", 1]', '{"a": "b"}', '["a", "b', "[" * 5000])
def test_a_damaged_conversation_is_left_out_with_a_note(listed):
    page = show(Host(), "chat", text="1+2+3+4?", earlier=listed)
    assert page.corrections == {"earlier": None} and first_picture(page)["earlier"] == []
