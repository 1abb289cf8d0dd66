"""The numbers that the pictures are given."""

import base64
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from transformer.chapters.attention import head as attention
from transformer.chapters.attention import pencil
from transformer.chapters.block import sublayers as block
from transformer.chapters.heads import grid, table
from transformer.chapters.model import follow
from transformer.chapters.output import steps as output
from transformer.chapters.output.teacher import teacher_forcing
from transformer.chapters.positions import charts
from transformer.chapters.start import flow as start
from transformer.lessons import read
from transformer.model.network import Transformer
from transformer.page.pictures.attention_parts import block_at
from transformer.page.pictures.view import View
from transformer.runs.model import Model
from transformer.runs.request import Request
from transformer.runs.sites import Site
from transformer.text.vocabulary import Vocabulary

SITE = Site("cross", 2, 4)


@pytest.fixture(scope="module")
def trace(zh_en):
    return zh_en.run("妈妈看看我。", "Mom looks at me.")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("", 0), (" 1/2 ", 0.5), ("1e9", 1e9), ("−３", -3), ("0,5", 0.5), ("½", 0.5), ("1。5", 1.5)],
)
def test_pencil_numbers_are_read_as_meant(typed, meant):
    assert pencil.read_number(typed) == meant


@pytest.mark.parametrize("typed", ["abc", "1/0", "nan", "inf", "1e10", "1,000", "1/2/3"])
def test_a_pencil_cell_that_is_no_number_is_named(typed):
    data = pencil.worked_example(";".join(["1e9"] * 9 + [typed]), "en").data
    assert data["problem"].startswith(f"K, row 2, column 2: “{typed}”")
    assert data["heads"].isfinite().all()


def test_the_pencil_example_by_hand():
    data = pencil.worked_example(pencil.EXAMPLE, "en").data
    assert data["scores"].tolist() == [[1, 0, 1], [0, 2, 1], [1, 2, 2]]
    high = math.exp(1 / math.sqrt(2))
    a, b = high / (2 * high + 1), 1 / (2 * high + 1)
    assert data["heads"][0].tolist() == pytest.approx([3 * a, 2 * b - a])
    switched = pencil.worked_example(pencil.EXAMPLE, "en", scaled=False, causal=True).data
    assert switched["weights"][1].tolist() == pytest.approx([0.1192, 0.8808, 0], abs=1e-4)


def test_the_grid_reaches_the_browser_bit_for_bit(zh_en, trace):
    packed = grid.grid(zh_en, trace, "cross").packed()["weights"]
    sent = np.frombuffer(base64.b64decode(packed["float32"]), "<f4").reshape(packed["shape"])
    assert np.array_equal(sent[2, 4], trace["decoder.2.cross.weights"][4])


def test_the_drawn_matrices_multiply_out(zh_en, trace):
    data, weights = (
        attention.all_queries(zh_en, trace, SITE, ()).data,
        block_at(zh_en, SITE),
    )
    assert_close(data["x"] @ data["w_q"].whole + weights.w_q.bias[64:80], data["q"])
    assert_close(data["memory"] @ data["w_v"].whole + weights.w_v.bias[64:80], data["v"])
    joined = grid.concat(zh_en, trace, SITE).data
    assert_close(
        joined["concat"] @ joined["matrices"]["w_o"].whole + weights.w_o.bias, joined["out"]
    )


def test_head_measures_on_a_known_pattern(zh_en):
    def pattern(weights):
        weights[0] = 0.25
        weights[1] = torch.eye(4)[[0, 0, 1, 2]]
        return weights

    trace = zh_en.run("我喜欢茶", edits={"encoder.1.self.weights": pattern})
    found = table.habits(zh_en, trace, "encoder")(trace)
    rows = torch.stack([found[name][1] for name in ("entropy", "distance", "previous")], 1)
    assert rows[0].tolist() == pytest.approx([2, 1.25, 0.25])
    assert rows[1].tolist() == pytest.approx([0, 0.75, 1])


def test_the_two_halves_of_layer_norm_give_the_models_result(zh_en, trace):
    *_, standard, result = block.add_and_norm(zh_en, trace, SITE, ()).data["rows"]
    norm = zh_en.network.decoder[2].cross_attention.norm
    assert_close(standard["vectors"] * norm.weight + norm.bias, result["vectors"])
    assert_close(standard["variance"], torch.ones(len(trace.target)), atol=1e-3, rtol=0)


def test_neighbours_are_related(en_de):
    [near] = start.neighbours(en_de, [en_de.read("monday")[0].id])
    assert (
        len(
            {entry["token"]["text"] for entry in near} & {"tuesday", "friday", "saturday", "sunday"}
        )
        >= 2
    )


def test_a_model_with_few_tokens_has_few_neighbours(tiny):
    vocabulary = Vocabulary.learn([("a b", "b")], 20)
    model = Model(Transformer(replace(tiny.config, vocab_size=len(vocabulary))), vocabulary)
    [near] = start.neighbours(model, [model.read("a")[0].id], count=20)
    assert len(near) == len(vocabulary) - 4 - 1  # neither control tokens nor itself


def test_what_is_not_a_number_reaches_the_browser_as_that():
    odd = [math.nan, math.inf, -math.inf]
    packed = View("a/b", {"tensor": torch.tensor(odd + [1e9] * 1000), "floats": odd}).packed(True)
    sent = np.frombuffer(base64.b64decode(packed["tensor"]["float32"]), "<f4")
    assert np.array_equal(sent[:4], [*odd, 1e9], equal_nan=True)
    assert [one["number"] for one in packed["floats"]] == ["NaN", "Infinity", "-Infinity"]


def test_the_last_layers_guess_is_the_prediction(zh_en):
    trace = zh_en.run("我喜欢猫。")
    guesses = output.steps(zh_en, Request("zh-en", ()), trace).data["guesses"]
    assert [layers[-1]["token"]["text"] for layers in guesses] == trace.predicted


def test_teacher_forcing_losses(zh_en, trace):
    data = teacher_forcing(zh_en, trace, 0.1, "own").data
    assert_close(data["plain"], -trace.confidence().log())
    assert_close(
        data["smoothed"], 0.9 * data["plain"] - 0.1 * trace["probabilities"].log().mean(-1)
    )
    assert (data["smoothed"] > data["floor"]).all()


def test_a_followed_token_stops_at_every_sublayer(zh_en, trace):
    data = follow.journey(zh_en, trace, "source", 3).data
    norms = [name for name in trace if name.endswith(".norm")]
    stops = [stop for stop in data["stops"] if stop["layer"]]
    assert len(norms) == 30
    for name, stop in zip(norms, stops, strict=True):
        assert torch.equal(stop["vector"], trace[name][data["followed"][stop["side"]]])
    assert data["followed"]["source"] == 2
    assert (
        data["stops"][-1]["vector"][0] == trace["probabilities"][data["followed"]["target"]].max()
    )


def test_similarity_of_positions_depends_on_distance_alone():
    words = read("en/positions")["views"]["table"]
    first, second = charts.position_similarity(50, 128, 10_000, words)["data"]
    assert first["y"] == pytest.approx(second["y"], abs=1e-3)
    assert first["y"][0] == pytest.approx(64)
