"""A mixture of experts, and the later parts as settings of a training."""

import json

import pytest
import torch
from pytest import approx
from torch.testing import assert_close

import transformer
from transformer import InputError
from transformer.families import model_file
from transformer.families.names import ASSETS
from transformer.model.config import Config
from transformer.model.parts.experts import balancing_loss
from transformer.model.parts.single_stack import DecoderOnly
from transformer.model.probe import UNWATCHED
from transformer.training.settings import TOY
from transformer.training.trainer import Trainer
from transformer.training.training_data import TrainingData


@pytest.mark.parametrize(("activation", "k"), [("relu", 1), ("swiglu", 2), ("gelu", 4)])
def test_a_mixture_is_its_chosen_experts_one_token_at_a_time(activation, k):
    torch.manual_seed(0)
    config = Config(9, 8, 2, 6, 0, 1, activation=activation, experts=4, active_experts=k)
    mixture = DecoderOnly(config).eval().decoder[0].feed_forward.sublayer
    x, expected = torch.randn(2, 5, 8), []
    for token in x.flatten(0, 1):
        rated, chosen = mixture.router(token).softmax(-1).topk(k)
        shares = rated / rated.sum() if k > 1 else rated
        outs = torch.stack([mixture.experts[index](token, UNWATCHED) for index in chosen])
        expected.append(shares @ outs)
    assert_close(mixture(x, UNWATCHED), torch.stack(expected).view_as(x))


def test_the_balancing_loss_is_1_when_even_and_n_when_one_expert_takes_all():
    even, greedy = torch.eye(4), torch.eye(4)[[0, 0, 0, 0]]
    assert balancing_loss(even, even.argmax(-1)) == approx(1)
    assert balancing_loss(greedy, greedy.argmax(-1)) == approx(4)


def saved(tmp_path, *changes):
    settings = TOY.changed(["d_model=16", "d_ff=16", "steps=2", "longest=4", *changes])
    data = TrainingData([("1 2", "2 1"), ("3 1 2", "2 1 3")], [], ["", ""])
    trainer = Trainer(data, settings)
    trainer.advance()
    trainer.finish()
    model_file.save(trainer.model, tmp_path / "model")
    return trainer.model, model_file.read(tmp_path / "model")[1]


@pytest.mark.parametrize(
    "change", ["norm_kind=rms", "activation=swiglu", "kv_heads=2", "experts=4", "design=today"]
)
def test_a_translator_with_a_later_part_is_saved_as_version_3(tmp_path, change):
    model, metadata = saved(tmp_path, change)
    again = transformer.load(tmp_path / "model")
    assert metadata["version"] == "3" and again.config == model.config
    assert torch.equal(again.run("1 2", "2 1")["logits"], model.run("1 2", "2 1")["logits"])


def test_a_model_without_one_is_saved_as_version_2_knew_it(tmp_path):
    _, metadata = saved(tmp_path, "norm=pre")
    _, old = model_file.read(ASSETS.parents[1] / "tests/fixtures/version-2.safetensors")
    assert metadata["version"] == "2" and metadata.keys() == old.keys()
    assert json.loads(metadata["config"]).keys() == json.loads(old["config"]).keys()


@pytest.mark.parametrize(
    ("change", "message"),
    [("kv_heads=3", "4 heads cannot share 3"), ("experts=1", "goes to 2 experts, but")],
)
def test_parts_that_do_not_fit_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        TOY.changed([change])
