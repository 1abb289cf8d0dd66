"""For a whole block, the trace has the learner's steps, or marks that it has the reference's."""

import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from transformer.chapters.attention.head import one_query
from transformer.practice.exercise import exercises
from transformer.practice.fitting import fitted
from transformer.runs.sites import Site
from transformer.runs.switches import Switch, edits_for

PAIR = "我喜欢茶。", "I like tea."


def with_mistake(name, mistake):
    exercise = exercises()[name]
    return fitted(exercise, exercise.compiled(exercise.mistakes[mistake][0]))


def differences(trace):
    return [point for point in trace if point.endswith(".difference") and trace[point].any()]


def test_a_leak_in_multi_head_is_drawn_and_not_hatched():
    model = with_mistake("multi-head", "no_mask")
    trace = model.run(*PAIR)
    assert_close(trace["decoder.1.self.weights"], trace["decoder.1.self.scaled"].softmax(-1))
    assert trace["decoder.1.self.weights"].triu(1).max() > 0.1
    assert one_query(model, trace, Site("decoder", 1, 2), ()).data["mask"].all()
    assert not any(".self." in point for point in differences(trace))


def test_a_switch_acts_on_the_learners_weights():
    model = with_mistake("multi-head", "no_mask")
    trace = model.run(*PAIR, edits=edits_for([Switch("scale")], model.config))
    expected = trace["decoder.1.self.scores"].softmax(-1)
    assert_close(trace["decoder.1.self.weights"], expected, atol=1e-4, rtol=1e-4)


def test_an_encoder_layers_sums_and_activation_are_the_learners():
    trace = with_mistake("encoder-layer", "no_residual").run(*PAIR)
    assert_close(trace["encoder.0.self.sum"], trace["encoder.0.self.out"])
    trace = with_mistake("encoder-layer", "other_activation").run(*PAIR)
    assert_close(trace["encoder.0.ffn.activation"], functional.gelu(trace["encoder.0.ffn.hidden"]))
    assert not differences(trace)


def test_the_gate_and_the_shares_are_the_learners():
    trace = with_mistake("swiglu", "other_gate").run("To be", " or")
    assert_close(trace["decoder.1.ffn.gate"], trace["decoder.1.ffn.hidden"].sigmoid())
    trace = with_mistake("routing", "not_rescaled").run("To be", " or")
    assert_close(trace["decoder.1.ffn.shares"], trace["decoder.1.ffn.router"].topk(2).values)


def test_steps_that_do_not_lead_to_the_learners_output_are_the_references(zh_en):
    trace = with_mistake("multi-head", "joined_untransposed").run(*PAIR)
    ours = zh_en.run(*PAIR)
    assert_close(trace["encoder.0.self.weights"], ours["encoder.0.self.weights"])
    expected = trace["encoder.0.self.out"] - ours["encoder.0.self.out"]
    assert_close(trace["encoder.0.self.difference"], expected)
    assert expected.abs().max() > 0.1


@pytest.mark.parametrize("uses_weights", [False, True])
def test_a_right_answer_in_another_style_differs_nowhere(zh_en, uses_weights):
    def multi_head_attention(x, w_q, w_k, w_v, w_o, heads, mask):
        def split(w):
            y = x @ w.weight.T + w.bias if uses_weights else w(x)
            return torch.stack(y.chunk(heads, -1), 1)

        mixed = functional.scaled_dot_product_attention(*map(split, (w_q, w_k, w_v)), mask)
        return w_o(torch.cat(mixed.unbind(1), -1))

    trace = fitted(exercises()["multi-head"], multi_head_attention).run(*PAIR)
    point = "decoder.1.cross.weights"
    assert_close(trace[point], zh_en.run(*PAIR)[point], atol=1e-4, rtol=1e-4)
    assert not differences(trace)
