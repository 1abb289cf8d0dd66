"""The pictures show what a run recorded, also where a part is broken or switched off."""

import math

import pytest
import torch
from torch.testing import assert_close

import transformer
from transformer.chapters.attention.head import one_query
from transformer.chapters.block.sublayers import add_and_norm
from transformer.chapters.cache.growth import growth, sharing
from transformer.chapters.masks.masks import three_uses
from transformer.chapters.modern.changes import change
from transformer.chapters.positions.order import verdict
from transformer.chapters.positions.tables import addition
from transformer.chapters.tiles.walk import walk
from transformer.practice.exercise import exercises
from transformer.practice.fitting import fitted
from transformer.runs.sites import Site
from transformer.runs.switches import Switch, edits_for

PAIR = "我喜欢茶。", "I like tea."
SITE = Site("decoder", 1, 2)


def unmasked(q, k, v, _mask):
    return (q @ k.mT / math.sqrt(q.size(-1))).softmax(-1) @ v


def with_part(name, function):
    return fitted(exercises()[name], function)


def run_without(model, part, *texts):
    return model.run(*texts, edits=edits_for([Switch(part)], model.config))


@pytest.fixture(scope="module")
def shakespeare():
    return transformer.load("shakespeare")


def test_a_leaking_cell_is_not_called_masked(zh_en):
    model = with_part("attention", unmasked)
    trace = model.run(*PAIR)
    future = trace["decoder.1.self.weights"][2].triu(1)
    assert not trace["decoder.1.self.mask"].all() and future.max() > 0.1
    assert one_query(model, trace, SITE, ()).data["mask"].all()
    decoder = three_uses(model, trace, SITE).data["panels"][1]
    assert decoder["looks_ahead"] and decoder["leak"] == future.max()

    decoder = three_uses(zh_en, zh_en.run(*PAIR), SITE).data["panels"][1]
    assert not decoder["looks_ahead"] and decoder["leak"] == 0
    assert decoder["mask"].equal(torch.ones_like(future).tril().bool())


def test_tiles_are_said_to_agree_only_with_attention_that_follows_the_formula(zh_en):
    unscaled = with_part(
        "attention", lambda q, k, v, mask: (q @ k.mT).masked_fill(~mask, -1e9).softmax(-1) @ v
    )
    assert walk(zh_en, zh_en.run(*PAIR), SITE, (), 0, 2).data["agrees"]
    assert not walk(unscaled, unscaled.run(*PAIR), SITE, (), 0, 2).data["agrees"]


def test_the_norms_first_half_is_the_learners_own():
    def uncentred(x):
        return x / x.std(-1, correction=0, keepdim=True) + 0.5

    model = with_part("layer-norm", lambda x, gain, bias, _: uncentred(x) * gain + bias)
    trace = model.run(*PAIR)
    rows = {row["name"]: row for row in add_and_norm(model, trace, SITE, ()).data["rows"]}
    expected = uncentred(trace["decoder.1.self.sum"])
    assert_close(rows["standard"]["vectors"], expected, atol=1e-4, rtol=1e-4)


def test_waves_are_drawn_only_where_they_were_added(zh_en):
    assert not addition(zh_en, zh_en.run(*PAIR)).data["unlike_formula"]
    data = addition(zh_en, run_without(zh_en, "positions", *PAIR)).data
    assert data["unlike_formula"] and not any(wave["curve"].any() for wave in data["waves"])


def test_a_mask_that_gives_the_order_away_is_not_called_rounding():
    model = with_part(
        "attention",
        lambda q, k, v, _: torch.nn.functional.scaled_dot_product_attention(
            q, k, v, is_causal=True
        ),
    )
    runs = [run_without(model, "positions", text, "I.") for text in ("我喜欢你。", "你喜欢我。")]
    assert verdict(model, *runs, [Switch("positions")]) == "really_changed"


@pytest.mark.parametrize(
    ("name", "part", "says"),
    [
        ("prenorm", "norm", "no_norm"),
        ("prenorm", "residual", "no_residual"),
        ("rms", "norm", "no_norm"),
        ("rotary", "positions", "unturned"),
    ],
)
def test_todays_block_does_not_praise_a_part_that_is_off(shakespeare, name, part, says):
    traces = shakespeare.run("To be"), run_without(shakespeare, part, "To be")
    assert [change(shakespeare, t, name, SITE, 0).data["says"] for t in traces] == ["says", says]


def test_negative_gates_are_counted_and_measured(shakespeare):
    trace = shakespeare.run("To be")
    hidden = trace["decoder.1.ffn.hidden"][-1]
    gates = (hidden * hidden.sigmoid())[hidden < 0]
    values = change(shakespeare, trace, "swiglu", SITE, 0).data["values"]
    assert values["negative"] == len(gates)
    assert values["mean"] == pytest.approx(float(gates.mean()), abs=0.005)


def test_the_cache_is_drawn_with_turned_keys(shakespeare):
    trace, site = shakespeare.run("To be"), Site("decoder", 1)
    turned = trace["decoder.1.self.k_rotated"][0]
    assert growth(shakespeare, trace, site).data["target"]["k"].equal(turned)
    assert sharing(shakespeare, trace, site, 0).data["k"].equal(turned)
