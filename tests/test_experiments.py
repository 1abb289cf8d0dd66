"""The experiments: their files, what their conclusions claim, and the cheap ones trained again."""

import json
import re
from dataclasses import replace
from statistics import fmean

import pytest

from run import ROOT
from transformer import InputError
from transformer.cli import main
from transformer.experiments import measures
from transformer.experiments.plan import find, shipped
from transformer.experiments.trial import Trial, last


def finals(plan, chart="exact"):
    plan = find(plan) if isinstance(plan, str) else plan
    return [fmean(last(run, chart) for run in one["runs"]) for one in plan.recorded()["variants"]]


def at(name, chart, x):
    variants = find(name).recorded()["variants"]
    return [fmean(dict(run["charts"][chart][""])[x] for run in one["runs"]) for one in variants]


@pytest.mark.parametrize("name", shipped())
def test_an_experiment_is_whole_in_both_languages_and_recorded_with_three_seeds(name):
    for plan in filter(None, (find(name), find(name).on_corpus)):
        english, chinese = plan.words["en"], plan.words["zh"]
        assert plan.answer < len(english["options"]) == len(chinese["options"])
        assert len(re.findall(r"\.( |$)", english["conclusion"])) == 2
        assert chinese["conclusion"].count("。") == 2
        assert len({variant.settings.steps for variant in plan.variants}) == 1
        recorded = plan.recorded()
        assert recorded["command"].startswith(f"attention-lab experiment {name}")
        for variant, outcome in zip(plan.variants, recorded["variants"], strict=True):
            assert [run["seed"] for run in outcome["runs"]] == plan.seeds and len(plan.seeds) >= 3
            assert [rate for rate, _ in outcome["rates"]] == variant.rates


def test_the_conclusions_quote_the_recorded_results():
    for name, means in {
        "scaling": [100, 12],
        "causal-mask": [100, 0],
        "positions": [100, 6, 100, 94],
        "heads": [100, 100],
        "residuals": [100, 47, 100, 0, 100, 0],
        "layer-norm": [19, 100, 0, 100],
        "warm-up": [100, 0, 100, 100],
        "lstm": [99, 22, 99],
    }.items():
        assert finals(name) == pytest.approx(means, abs=0.51), name
    assert finals(find("heads").on_corpus, "bleu") == pytest.approx([14.4, 13.3], abs=0.05)
    assert at("position-kinds", "length", 9) == pytest.approx([0, 0, 27, 0], abs=0.5)
    assert at("lstm", "length", 13)[1] < 5 and at("lstm", "length", 25)[2] > 50
    assert min(range(3), key=at("lstm", "time", 64).__getitem__) == 1


def trained(name, *variants, **changes):
    """The first seed, at the recorded rate."""
    plan, results = find(name), []
    for index in variants:
        variant = plan.variants[index]
        variant = replace(variant, settings=replace(variant.settings, **changes))
        trial = Trial(plan, variant, 1, plan.recorded()["variants"][index]["runs"][0]["rate"])
        list(trial.run())
        results.append(trial.result())
    return results


QUICK = {"longest": 4, "steps": 150, "warmup": 40, "report_every": 50}


def test_without_the_mask_the_loss_falls_and_decoding_fails():
    masked, unmasked = trained("causal-mask", 0, 1)
    assert last(unmasked, "loss") < 0.01
    assert last(masked, "exact") > 80 > 30 > last(unmasked, "exact")


def test_reversing_needs_positions_and_sorting_does_not():
    results = trained("positions", 0, 1, 3, **QUICK | {"steps": 400})
    reverse, without, sort_without = (last(result, "exact") for result in results)
    assert reverse > 90 > 30 > without and sort_without > 70


@pytest.mark.thorough
def test_three_layers_learn_only_with_residuals():
    kept, cut = trained("residuals", 2, 3, **QUICK)
    assert last(kept, "exact") > 80 > 20 > last(cut, "exact")
    assert last(cut, "gradient") < last(kept, "gradient") / 1000


def test_undivided_scores_have_variance_d_k_and_saturate_softmax():
    charts = measures.softmax_by_width(0)
    for d_k, variance in charts["variance"]["unscaled"]:
        assert variance == pytest.approx(d_k, rel=0.2)
        assert dict(charts["variance"]["scaled"])[d_k] == pytest.approx(1, rel=0.2)
    assert dict(charts["slope"]["unscaled"])[128] < dict(charts["slope"]["scaled"])[128] / 5


def test_batch_norm_depends_on_the_batch_and_layer_norm_does_not():
    for curves in measures.batch_norm(0).values():
        assert curves["layer_norm"][-1][1] < 1e-4 and curves["batch_norm"][-1][1] > 0.3


@pytest.fixture
def own(tmp_path):
    """The example in the manual, with fewer steps."""
    manual = (ROOT / "docs" / "experiments.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    (file := tmp_path / "dropout.toml").write_text(example.replace("steps = 500", "steps = 4"))
    return file


def test_a_teacher_can_add_one(own, capsys):
    assert main(["experiment", str(own)]) == 0
    recorded = json.loads(own.with_suffix(".json").read_text())
    assert [len(variant["runs"]) for variant in recorded["variants"]] == [3, 3]
    assert find(str(own)).recorded() == recorded and "exact" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dropout =", "colour =", "colour"),
        ('"sort"', '"juggle"', "juggle"),
        ("setup =", "x =", "setup"),
    ],
)
def test_a_mistake_in_one_is_named(own, old, new, message):
    own.write_text(own.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"dropout.toml.*{message}"):
        find(str(own))
