"""`transformer.show` takes attentions as `transformers` returns them, or says what is wrong."""

import numpy as np
import pytest
import torch
import transformers
from torch.testing import assert_close

import transformer
from tests import hub
from transformer.notebook.raw_tokens import readable

TOKENS = ["a", "b", "c", "a", "e"]
LAYERS = torch.randn(3, 2, 4, 5, 5, generator=torch.Generator().manual_seed(0)).softmax(-1)
FIRST = LAYERS[:, 0]  # [layer, head, query, key] of the batch's first row


def grids(*given, **options):
    [view] = transformer.show(*given, **options).views
    return [grid for text in view.data["texts"] for grid in text.values()]


def eager(kind, folder):
    return kind.from_pretrained(folder, attn_implementation="eager")


@pytest.mark.parametrize(
    ("attentions", "expected"),
    [
        (tuple(LAYERS[:, :1]), FIRST),
        (list(FIRST), FIRST),
        (LAYERS[:, :1], FIRST),
        (FIRST, FIRST),
        (FIRST.numpy().astype(float), FIRST),
        (FIRST.tolist(), FIRST),
        ({"logits": None, "attentions": tuple(FIRST)}, FIRST),
        (tuple(FIRST.clone().requires_grad_()), FIRST),
        (tuple(FIRST.half()), FIRST.half().float()),
        (tuple(FIRST.bfloat16()), FIRST.bfloat16().float()),
        (tuple(FIRST.view(3, 1, 2, 2, 5, 5)), FIRST),
        (LAYERS[1, :1], FIRST[1:2]),
        (FIRST[1], FIRST[1:2]),
        (FIRST[1, 2], FIRST[1:2, 2:3]),
    ],
)
def test_every_form_gives_the_same_weights(attentions, expected):
    [grid] = grids(attentions, TOKENS)
    assert torch.equal(grid["weights"], expected)
    assert [token["text"] for token in grid["tokens"]["source"]] == TOKENS


def test_a_batch_shows_the_chosen_row_or_all_that_have_tokens():
    assert torch.equal(grids(tuple(LAYERS), TOKENS, row=1)[0]["weights"], LAYERS[:, 1])
    assert torch.equal(grids(LAYERS[2], TOKENS, row=1)[0]["weights"], LAYERS[2:, 1])
    _, second = grids(tuple(LAYERS), [TOKENS, list("vwxyz")])
    assert torch.equal(second["weights"], LAYERS[:, 1])
    assert second["tokens"]["source"][0]["text"] == "v"


def test_layers_keep_their_numbers_when_some_have_fewer_heads_or_none():
    [grid] = grids([FIRST[0], None, FIRST[2, :1]], TOKENS)
    assert grid["counts"] == [4, 0, 1]
    assert torch.equal(grid["weights"][2, 0], FIRST[2, 0])


def test_padding_is_masked_and_can_be_left_out(published):
    bert = eager(transformers.AutoModel, published / hub.BERT)
    ids = torch.tensor([[2, 20, 21, 3, 0, 0]])
    output = bert(ids, attention_mask=ids != 0, output_attentions=True)
    [grid] = grids(output, ["[CLS]", "i", "j", "[SEP]", "[PAD]", "[PAD]"])
    assert grid["kind"] == "encoder" and grid["parking"][3:] == ["special"] * 3
    assert torch.equal(grid["mask"][0], (ids != 0).expand(6, 6))


@pytest.mark.parametrize("options", [{}, {"use_cache": False}, {"cache_implementation": "static"}])
def test_the_steps_of_generate_join_up_to_one_pass_over_the_text(published, options):
    model = eager(transformers.AutoModelForCausalLM, published / hub.QWEN2)  # with grouped heads
    asked = {"output_attentions": True, "return_dict_in_generate": True} | options
    made = model.generate(torch.tensor([[5, 6, 7]]), min_new_tokens=4, max_new_tokens=4, **asked)
    [grid] = grids(made.attentions, made.sequences[0])
    whole = model(made.sequences[:, :-1], output_attentions=True).attentions
    assert grid["kind"] == "decoder"
    assert_close(grid["weights"], torch.cat(whole))


def test_cross_attention_has_the_decoders_tokens_as_queries(published):
    t5, ids = eager(transformers.AutoModelForSeq2SeqLM, published / hub.T5), torch.tensor([[5, 6]])
    asked = {"output_attentions": True, "return_dict_in_generate": True}
    made = t5.generate(ids, min_new_tokens=3, max_new_tokens=3, **asked)
    whole = t5(ids, decoder_input_ids=made.sequences[:, :-1], output_attentions=True)
    for attentions in (made.cross_attentions, whole.cross_attentions):
        [grid] = grids(attentions, ["<pad>", "▁Ja", "wohl"], ["▁Yes", "</s>"])
        assert_close(grid["weights"], torch.cat(whole.cross_attentions))
        assert [token["text"] for token in grid["tokens"]["target"]] == ["<pad>", "Ja", "wohl"]
        assert [token["text"] for token in grid["tokens"]["source"]] == ["Yes", "</s>"]
    with pytest.raises(transformer.InputError, match=r"one of them: .*cross_attentions"):
        transformer.show(whole, TOKENS)


def test_a_model_that_returns_no_weights_is_told_how_to(published):
    bert = transformers.AutoModel.from_pretrained(published / hub.BERT, attn_implementation="sdpa")
    output = bert(torch.tensor([[2, 3]]), output_attentions=True)
    for attentions in (output, output.attentions, None, (), (None, None), ((), ()), ((None,),)):
        with pytest.raises(transformer.InputError, match='attn_implementation="eager"'):
            transformer.show(attentions, ["[CLS]", "[SEP]"])


@pytest.mark.parametrize(
    ("given", "row", "message"),
    [
        ((FIRST, TOKENS[:3]), None, "3 tokens were given, but the attentions are over 5"),
        ((FIRST, []), None, "0 tokens .* 5"),
        ((FIRST[..., :2], TOKENS), None, "5 queries and 2 keys, but only one list of 5"),
        ((FIRST[..., :2], TOKENS[:2], TOKENS), None, "5 queries and 2 keys, but 2 and 5 tokens"),
        ((tuple(LAYERS), TOKENS), None, "batch of 2. Choose one with row=0"),
        ((tuple(LAYERS), TOKENS), 2, "from 0 to 1, not 2"),
        ((tuple(LAYERS), [TOKENS] * 3), None, "3 lists .* batch of 2"),
        (([FIRST[0], FIRST[1, :, :3, :3]], TOKENS), None, r"layer 1 is \[1, 4, 3, 3\]"),
        ((FIRST, "a b c"), None, "list of labels, not str"),
        ((TOKENS, FIRST), None, "for each layer, not str"),
        ((np.ones(5), TOKENS), None, r"not \[5\]"),
        (([torch.ones(1).expand(64, 2000, 2000)], TOKENS), None, "256,000,000 weights"),
    ],
)
def test_what_does_not_fit_is_explained(given, row, message):
    with pytest.raises(transformer.InputError, match=message):
        transformer.show(*given, row=row)


@pytest.mark.parametrize(
    ("raw", "read"),
    [
        ("<s> The Ġcat s Ċ Ġ Ġcaf Ã© Ġ##", "<s> The cat s ↵ ␣ caf é ##"),
        ("▁The ▁cat s <0x0A> ▁ ▁é </s>", "The cat s ↵ ␣ é </s>"),
        ("[CLS] play ##ing # ### café být čas [SEP]", "[CLS] play ing # ### café být čas [SEP]"),
        ("<｜begin▁of▁sentence｜> Hi Ġyou", "<｜begin▁of▁sentence｜> Hi you"),
        ("ä½ł å¥½", "你 好"),
        ("我 爱 é", "我 爱 é"),
    ],
)
def test_a_tokenizers_raw_labels_read_well(raw, read):
    assert [token.text for token in readable(raw.split())] == read.split()


def test_a_later_piece_of_a_word_is_marked():
    for raw in (["a", "play", "##ing"], ["a", "Ġplay", "ing"], ["a", " play", "ing"]):
        [grid] = grids(torch.ones(3, 3), raw)
        assert [token["continues"] for token in grid["tokens"]["source"]] == [False, False, True]


def test_a_saved_picture_replaces_only_a_page_of_ours(tmp_path):
    picture, file = transformer.show(FIRST, TOKENS), tmp_path / "heads.html"
    picture.save(file)
    picture.save(str(file))
    file.write_text("my notes")
    with pytest.raises(transformer.InputError):
        picture.save(file)
    assert file.read_text() == "my notes"
