"""The public Python interface, as docs/interface.md lists it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch.testing import assert_close

import transformer

TEXT = "我喜欢读书。"
ATTENTION = [
    "input",
    "q",
    "k",
    "v",
    "scores",
    "scaled",
    "mask",
    "weights",
    "heads",
    "out",
    "sum",
    "norm",
]
FFN = ["input", "hidden", "activation", "out", "sum", "norm"]


def test_a_trace_lists_its_names_in_the_order_computed(zh_en):
    expected = []
    for stack, sublayers in (("encoder", ["self"]), ("decoder", ["self", "cross"])):
        expected += [f"{stack}.{point}" for point in ("embedding", "positions", "input")]
        for layer in range(6):
            expected += [f"{stack}.{layer}.{s}.{point}" for s in sublayers for point in ATTENTION]
            expected += [f"{stack}.{layer}.ffn.{point}" for point in FFN]
    assert list(zh_en.run(TEXT)) == [*expected, "logits", "probabilities"]


def test_the_recorded_numbers_fit_together(zh_en):
    trace = zh_en.run("我喜欢茶。", target="I like tea very much.")
    assert trace.source == list("我喜欢茶。")
    assert trace.target == ["<s>", "I", "like", "tea", "very", "much", "."]
    assert trace.output == "I like tea very much."
    q, k, v, weights, heads = (
        trace[f"decoder.2.cross.{n}"] for n in ("q", "k", "v", "weights", "heads")
    )
    assert weights.shape == (8, 7, 5)
    assert_close(weights.sum(-1), torch.ones(8, 7))
    assert_close(heads, torch.nn.functional.scaled_dot_product_attention(q, k, v))
    assert_close(trace["encoder.input"], trace["encoder.embedding"] + trace["encoder.positions"])
    assert trace["decoder.0.self.weights"].triu(1).count_nonzero() == 0


def test_the_same_sentence_gives_the_same_numbers(zh_en):
    first, second = zh_en.run(TEXT), zh_en.run(TEXT)
    assert all(torch.equal(first[name], second[name]) for name in first)


def test_run_and_translate_agree_whatever_the_batch(zh_en):
    texts = ["如果明天下雨，我们就不去公园了。", "好", TEXT]
    assert zh_en.translate(texts) == [zh_en.run(text).output for text in texts]
    assert zh_en.translate([]) == []


def test_an_edit_may_name_an_earlier_point(zh_en):
    trace = zh_en.run(TEXT, edits={"encoder.0.self.scaled": "encoder.0.self.scores"})
    assert_close(trace["encoder.0.self.weights"], trace["encoder.0.self.scores"].softmax(-1))


def test_an_edit_in_place_harms_nothing_else(zh_en):
    intact = zh_en.run(TEXT)
    edited = zh_en.run(TEXT, edits={"encoder.1.self.input": lambda x: x.zero_()})
    assert edited["encoder.1.self.input"].count_nonzero() == 0
    assert torch.equal(edited["encoder.0.ffn.norm"], intact["encoder.0.ffn.norm"])
    assert zh_en.run(TEXT).output == intact.output


def test_an_edit_sees_the_whole_target_while_decoding(zh_en):
    seen = []
    trace = zh_en.run(TEXT, edits={"decoder.0.self.q": lambda q: seen.append(q.size(1)) or q})
    assert seen == [*range(1, len(trace.target) + 1), len(trace.target)]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"encoder.0.self.weight": torch.zeros_like}, "nearest name is 'encoder.0.self.weights'"),
        ({"encoder.input": "logits"}, "earlier point"),
        ({"encoder.input": 0}, "neither a function"),
        ({"encoder.input": lambda x: x[:1]}, r"shape \[6, 128\], not \[1, 128\]"),
        ({"encoder.input": lambda x: None}, "NoneType"),
    ],
)
def test_a_bad_edit_is_explained(zh_en, edits, message):
    with pytest.raises(transformer.InputError, match=message):
        zh_en.run(TEXT, edits=edits)


@pytest.mark.parametrize("beam", [0, -1, 2.5, 1000])
def test_a_bad_beam_is_refused(zh_en, beam):
    with pytest.raises(transformer.InputError, match="beam"):
        zh_en.translate([TEXT], beam=beam)


def test_thirty_threads_each_get_their_own_numbers(zh_en):
    def job(number):
        edits = {f"encoder.{number % 6}.self.heads": lambda x: x * (number / 30)}
        return zh_en.run(f"我有{number}本书。", edits=edits if number % 3 else None)

    expected = [job(number) for number in range(30)]
    with ThreadPoolExecutor(30) as pool:
        for mine, alone in zip(pool.map(job, range(30)), expected, strict=True):
            assert mine.output == alone.output
            assert all(torch.equal(mine[name], alone[name]) for name in alone)
    assert len({trace["logits"][0, 10].item() for trace in expected}) == 30
