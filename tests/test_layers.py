"""The model against torch's own layers and against worked examples."""

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.testing import assert_close

from transformer.chapters.model.sizes import parameters, shapes
from transformer.model.attention import attention, causal_mask, padding_mask
from transformer.model.config import BASE, BIG, Config
from transformer.model.decoding import padded
from transformer.model.dropout import Dropout
from transformer.model.layers import AddNorm
from transformer.model.positions import sinusoids
from transformer.model.probe import UNWATCHED
from transformer.runs.trace import Recorder
from transformer.training.batches import Example, collate
from transformer.training.loss import loss_of

SOURCE = padded([[5, 6, 7, 8, 9], [10, 11]])
TARGET = padded([[1, 4, 5], [1, 6, 7, 8, 9, 10, 11]])
sentences = st.lists(st.integers(4, 19), min_size=1, max_size=9)


def torch_twin(layer, kind, attentions):
    """torch's layer of this kind, holding our layer's weights."""
    blocks = list(layer.children())
    weights = {}
    for name, block in zip(attentions, blocks, strict=False):
        ours = block.sublayer
        for part in ("weight", "bias"):
            qkv = [getattr(w, part) for w in (ours.w_q, ours.w_k, ours.w_v)]
            weights[f"{name}.in_proj_{part}"] = torch.cat(qkv)
            weights[f"{name}.out_proj.{part}"] = getattr(ours.w_o, part)
    named = {f"norm{number}": block.norm for number, block in enumerate(blocks, 1)}
    named |= {"linear1": blocks[-1].sublayer.w_1, "linear2": blocks[-1].sublayer.w_2}
    for name, module in named.items():
        weights |= module.state_dict(prefix=f"{name}.")
    twin = kind(16, 4, 24, dropout=0, batch_first=True)
    twin.load_state_dict(weights)
    return twin


def test_encoder_layer_matches_torch(tiny):
    x = torch.randn(2, 5, 16)
    twin = torch_twin(tiny.encoder[0], nn.TransformerEncoderLayer, ["self_attn"])
    ours = tiny.encoder[0](x, padding_mask(SOURCE), UNWATCHED)
    assert_close(ours, twin(x, src_key_padding_mask=SOURCE == 0))


def test_decoder_layer_matches_torch(tiny):
    x, memory = torch.randn(2, 7, 16), torch.randn(2, 5, 16)
    twin = torch_twin(tiny.decoder[0], nn.TransformerDecoderLayer, ["self_attn", "multihead_attn"])
    mask = padding_mask(TARGET) & causal_mask(7)
    ours = tiny.decoder[0](x, mask, memory, padding_mask(SOURCE), UNWATCHED)
    future = nn.Transformer.generate_square_subsequent_mask(7).isinf()
    theirs = twin(x, memory, future, None, TARGET == 0, SOURCE == 0)
    assert_close(ours, theirs)


def test_whole_network_matches_a_stack_of_torch_layers(tiny):
    source, target, table = SOURCE[:1], TARGET[1:], tiny.embedding.weight
    memory, x = (
        4 * table[ids] + sinusoids(torch.arange(ids.size(1)), 16) for ids in (source, target)
    )
    for layer in tiny.encoder:
        memory = torch_twin(layer, nn.TransformerEncoderLayer, ["self_attn"])(memory)
    for layer in tiny.decoder:
        twin = torch_twin(layer, nn.TransformerDecoderLayer, ["self_attn", "multihead_attn"])
        x = twin(x, memory, nn.Transformer.generate_square_subsequent_mask(7))
    assert_close(tiny(source, target), x @ table.T)


@pytest.mark.parametrize(("config", "count"), [(BASE, 63_082_496), (BIG, 214_245_376)])
def test_presets_have_the_papers_parameters(config, count):
    assert parameters(config).total() == count


def test_more_heads_are_not_more_parameters():
    assert parameters(Config(heads=1)) == parameters(Config(heads=16))


def test_shapes_without_numbers_are_those_of_a_real_run(zh_en):
    trace = zh_en.run("我喜欢茶。", "I like tea a lot.")
    found = shapes(zh_en.config, len(trace.source), len(trace.target))
    assert "decoder.0.cross.weights" in found
    assert found == {name: list(trace[name].shape) for name in found}


def test_a_fully_masked_row_gives_zeros_and_finite_gradients():
    q, k, v = (torch.randn(1, 1, 2, 4, requires_grad=True) for _ in range(3))
    result = attention(q, k, v, torch.tensor([[True, True], [False, False]]), UNWATCHED)
    result.sum().backward()
    assert result[0, 0, 1].tolist() == [0, 0, 0, 0]
    assert all(x.grad.isfinite().all() for x in (q, k, v))


def test_a_masked_weight_is_zero_beside_a_very_low_score():
    probe, k = Recorder({}), torch.tensor([[[-2e5], [1.0]]])
    attention(torch.ones(1, 1, 1), k, k, torch.tensor([[[True, False]]]), probe)
    assert probe.tensors["weights"].flatten().tolist() == [1, 0]


@given(st.lists(st.tuples(sentences, sentences), min_size=2, max_size=4))
def test_padding_changes_neither_outputs_nor_loss(tiny, pairs):
    examples = [Example(*pair) for pair in pairs]
    batch = collate(examples)
    together, total = tiny(batch.source, batch.fed), 0
    for row, example in enumerate(examples):
        alone, length = collate([example]), len(example.target) + 1
        assert_close(together[row, :length], tiny(alone.source, alone.fed)[0], atol=1e-5, rtol=0)
        total += loss_of(tiny, alone).item() * length
    assert loss_of(tiny, batch).item() == pytest.approx(
        total / batch.expected.count_nonzero().item(), abs=1e-5
    )


def test_layer_norm_uses_the_biased_variance():
    block = AddNorm(lambda x, probe: 0 * x, Config(d_model=4, heads=1, dropout=0))
    result = block(torch.tensor([2.0, 0, 0, 0]), UNWATCHED)
    assert result.tolist() == pytest.approx([1.732, -0.577, -0.577, -0.577], abs=1e-3)


@pytest.mark.parametrize("d_model", [1, 7, 16])
def test_sinusoids_follow_the_formula(d_model):
    def formula(position, dimension):
        angle = position / 10_000 ** ((dimension - dimension % 2) / d_model)
        return math.cos(angle) if dimension % 2 else math.sin(angle)

    expected = [[formula(p, d) for d in range(d_model)] for p in range(20)]
    assert_close(sinusoids(torch.arange(20), d_model), torch.tensor(expected))


def test_an_indivisible_width_names_both_numbers():
    with pytest.raises(ValueError, match=r"100\b.*\b7"):
        Config(d_model=100, heads=7)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    result = Dropout(0.3)(torch.ones(333, 301))
    assert (result == 0).float().mean().item() == pytest.approx(0.3, abs=0.005)
    assert result.mean().item() == pytest.approx(1, abs=0.01)
