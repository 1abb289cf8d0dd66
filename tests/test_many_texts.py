"""`run` on a list gives each text the trace that it gets alone."""

import pandas as pd
import pytest
from torch.testing import assert_close

import transformer
from tests import readers
from tests.hub import BERT, GPT2, INSTRUCT, LLAMA, QWEN3, T5
from transformer import InputError
from transformer.model.parts.single_stack import DecoderOnly

TEXTS = ["She went to the library to borrow a book.", "a", "the cat's milk", "She went", "the book"]
TARGETS = [None, "a book from the library", None, "milk", None]
CHINESE = ["我喜欢读书，他也是。", "好", "我喜欢猫。", "他们是学生", "我喜欢🦊"]


def assert_each_as_alone(model, texts, targets=None, **options):
    traces = model.run(texts, targets, **options)
    assert len(traces) == len(texts)
    for trace, text, target in zip(traces, texts, targets or [None] * len(texts), strict=True):
        alone = model.run(text, target, **options)
        for label in ("output", "hit_limit", "source", "target", "predicted"):
            assert getattr(trace, label) == getattr(alone, label), (text, label)
        assert list(trace) == list(alone)
        for name, right in alone.items():
            largest = max(1, right.float().abs().max().item())
            assert_close(trace[name], right, rtol=0, atol=1e-5 * largest, msg=name)


@pytest.mark.parametrize("name", [BERT, GPT2, LLAMA, INSTRUCT, QWEN3, T5])
def test_every_published_family(published, name):
    model = transformer.load(published / name)
    assert_each_as_alone(model, TEXTS, max_new_tokens=5)
    assert_each_as_alone(model, TEXTS, TARGETS)


def test_every_top(tmp_path):
    for folder in readers.make_readers(tmp_path).values():
        assert_each_as_alone(transformer.load(folder), TEXTS, TARGETS)


@pytest.mark.parametrize(
    ("name", "texts"),
    [("zh-en", CHINESE), ("sentences-experts", TEXTS), ("sums-sft", ["1+2", "123+45", "70+8"])],
)
def test_every_model_of_ours(name, texts):
    assert_each_as_alone(transformer.load(name), texts)


def test_an_edit_sees_no_padding(zh_en, published):
    edits = {"encoder.0.self.heads": lambda x: x.flip(1), "decoder.1.ffn.sum": "decoder.1.ffn.out"}
    assert_each_as_alone(zh_en, [*CHINESE, "我喜欢狗。"], edits=edits)
    edits = {"decoder.0.self.v": lambda x: x - x.mean(1, keepdim=True)}
    assert_each_as_alone(transformer.load(published / LLAMA), TEXTS, TARGETS, edits=edits)


def test_an_edit_may_name_the_encoder_while_rows_finish(zh_en):
    texts = ["我喜欢猫。", "他是学生。", "我不知道。", "谢谢你们！", "天在下雨。"]
    edits = {"decoder.0.cross.v": "encoder.5.self.v"}
    assert len({len(trace.target) for trace in zh_en.run(texts, edits=edits)}) > 1
    assert_each_as_alone(zh_en, texts, edits=edits)


def test_any_kind_of_list_will_do(zh_en):
    texts, targets = CHINESE[1:3], ["Good.", "I love cats."]
    for kind in (tuple, iter, lambda some: pd.Series(some, index=[7, 3])):
        assert [trace.output for trace in zh_en.run(kind(texts), kind(targets))] == targets
    assert zh_en.run([]) == []


@pytest.mark.parametrize(
    ("texts", "targets", "words"),
    [
        (["好", " ", "好"], None, r"Text 2 of 3 \(index 1\): The sentence is empty"),
        (pd.Series(["好", None]), None, "Text 2 of 2 .* must be text"),
        (["好", "好"], ["a " * 70, "a"], "Text 1 of 2 .* translation has 70 tokens"),
        (["好", "好"], ["a"], "are 2 texts and 1 target"),
        (["好", "好"], "ab", "a list of targets, one for each, not str"),
        (pd.DataFrame({"text": ["好"]}), None, "must be text, not DataFrame"),
        ("好", ["a"], "translation must be text, not list"),
    ],
)
def test_a_refusal_says_which_text(zh_en, texts, targets, words):
    with pytest.raises(InputError, match=words):
        zh_en.run(texts, targets)


@pytest.fixture
def passes(monkeypatch):
    """The rows and the positions of each pass through a decoder."""
    shapes, forward = [], DecoderOnly.forward

    def watched(*given):
        shapes.append((x := forward(*given)).shape[:2])
        return x

    monkeypatch.setattr(DecoderOnly, "forward", watched)
    return shapes


def test_prompts_share_their_passes_and_are_read_once(published, passes):
    model = transformer.load(published / LLAMA)
    traces = model.run(TEXTS, max_new_tokens=3)
    assert passes == [(5, len(model.read(TEXTS[0])))]
    for trace in traces:
        trace["decoder.0.self.v"].zero_()  # what a reader does to a trace changes no output
    outputs = [trace.output for trace in traces]
    assert passes[1:] == [(5, 1)] * 3
    assert outputs == model.translate(TEXTS, max_new_tokens=3)


def test_an_interrupted_output_can_be_read_again(published, monkeypatch):
    model = transformer.load(published / LLAMA)
    trace, right = model.run(TEXTS[0]), model.translate(TEXTS[0])[0]

    def interrupt(_x):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(model.network.decoder_norm, "forward", interrupt)
        _ = trace.output
    assert trace.output == right
