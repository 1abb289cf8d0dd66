"""The design choices, and the recurrent baselines."""

from dataclasses import replace

import pytest
import torch
from torch import nn
from torch.testing import assert_close

import transformer
from tests.test_decoding import searched
from transformer.families import model_file
from transformer.model.decoding import TokenByToken
from transformer.model.parts.recurrent import size
from transformer.model.parts.rotary import rotate
from transformer.model.parts.variant import build
from transformer.model.probe import UNWATCHED
from transformer.runs.switches import Switch, edits_for
from transformer.training.loop import fresh_network
from transformer.training.settings import TOY
from transformer.training.trainer import Trainer
from transformer.training.training_data import TrainingData

CHOICES = [
    *("positions=learned", "positions=rotary", "positions=none", "scaling=off"),
    *("causal_mask=off", "residuals=off", "norm=pre", "norm=none"),
]
PAIRS = TrainingData([("1 2 3 4 5", "5 4 3 2 1")], [], ["", ""], "reverse")


def fresh(*choices):
    return Trainer(PAIRS, TOY.changed(["encoder_layers=2", "decoder_layers=2", *choices])).model


def test_a_pre_norm_layer_matches_torch(tiny):
    ours = build(replace(tiny.config, norm="pre")).eval().encoder[0]
    ours.load_state_dict(tiny.encoder[0].state_dict())
    theirs = nn.TransformerEncoderLayer(16, 4, 24, 0, batch_first=True, norm_first=True)
    attention, ffn = ours.self_attention.sublayer, ours.feed_forward.sublayer
    for name in ("weight", "bias"):
        fused = torch.cat([attention.get_parameter(f"w_{part}.{name}") for part in "qkv"])
        theirs.self_attn.get_parameter(f"in_proj_{name}").data = fused.detach()
    theirs.self_attn.out_proj, theirs.linear1, theirs.linear2 = attention.w_o, ffn.w_1, ffn.w_2
    theirs.norm1, theirs.norm2 = ours.self_attention.norm, ours.feed_forward.norm
    x = torch.randn(2, 5, 16, generator=torch.Generator().manual_seed(0))
    assert_close(ours(x, torch.ones(1, 1, 1, 5, dtype=torch.bool), UNWATCHED), theirs(x))


def test_rotating_is_multiplying_by_a_unit_complex_number():
    x = torch.randn(7, 8, generator=torch.Generator().manual_seed(0))
    angles = torch.arange(7.0)[:, None] * 10_000 ** (-torch.arange(4) / 4)
    turned = torch.view_as_complex(x.view(7, 4, 2)) * torch.polar(torch.ones(7, 4), angles)
    assert_close(rotate(x), torch.view_as_real(turned).flatten(1))


@pytest.mark.parametrize("choice", CHOICES)
def test_a_variant_keeps_the_papers_names_decodes_alike_with_a_cache_and_is_saved(choice, tmp_path):
    model, source = fresh(choice), torch.tensor([[5, 6, 7]])
    assert set(model.run("1 2", "2")) >= set(fresh().run("1 2", "2"))
    cached, plain = (
        searched(model.network, source, TokenByToken(8), c).best() for c in (True, False)
    )
    assert cached == plain
    model.network.half().float()
    model_file.save(model, tmp_path / "model")
    assert torch.equal(
        transformer.load(tmp_path / "model").run("1 2")["logits"], model.run("1 2")["logits"]
    )


@pytest.mark.parametrize(
    ("choice", "part"),
    [
        ("positions=none", "positions"),
        ("scaling=off", "scale"),
        ("causal_mask=off", "causal"),
        ("residuals=off", "residual"),
        ("norm=none", "norm"),
    ],
)
def test_building_without_a_part_computes_what_switching_it_off_does(choice, part):
    whole, pair = fresh(), ("1 2 3", "3 2 1")
    switched = whole.run(*pair, edits_for([Switch(part)], whole.config))["logits"]
    assert_close(fresh(choice).run(*pair)["logits"], switched, atol=1e-4, rtol=1e-4)
    assert not torch.allclose(whole.run(*pair)["logits"], switched)


def test_under_pre_norm_the_norm_comes_first():
    names = [name for name in fresh("norm=pre").run("1", "1") if name.startswith("encoder.0.ffn")]
    assert [name.rpartition(".")[2] for name in names][:3] == ["input", "norm", "hidden"]


@pytest.mark.parametrize("kind", ["lstm", "lstm-attention"])
def test_an_lstm_is_as_large_as_the_transformer_and_ignores_padding(kind):
    network = fresh_network(TOY, 30, kind).eval()
    assert size(network) == pytest.approx(size(fresh_network(TOY, 30, "transformer")), rel=0.01)
    assert any(isinstance(module, nn.LSTM) for module in network.modules())
    fed = torch.tensor([[1, 9, 8]])
    alone = network(torch.tensor([[5, 6]]), fed)
    assert_close(network(torch.tensor([[5, 6, 0, 0]]), fed), alone)
