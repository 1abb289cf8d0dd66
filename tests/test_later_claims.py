"""What the pages after the paper's say about the shipped models, and about published ones."""

from dataclasses import replace

import pytest
import torch
from pytest import approx

import transformer
from tests.test_claims import LANG, example
from transformer import lessons
from transformer.chapters.causes import asking
from transformer.chapters.experts.routing import MIXTURES, loads
from transformer.chapters.gradients.backward import error, first_mistake, through
from transformer.chapters.heads import roles
from transformer.chapters.heads.grid import stacked_weights
from transformer.page.host import Host
from transformer.page.page import Page
from transformer.page.state import read_state
from transformer.runs.sites import Site
from transformer.runs.stepped_models import Descent
from transformer.runs.studies import Backward
from transformer.runs.switches import Switch, edits_for

EXAMPLES = lessons.read("examples")


def lesson_at(page, host=None, **query):
    host = host or Host()
    state, _ = read_state({name: str(value) for name, value in query.items()}, page, "en", host)
    state.text = state.text or state.opening
    return Page(page, state, {}, None, host)


def mistake(name, view):
    lesson = lesson_at("gradients", model=name, view=view, lang=LANG[name])
    pair = lesson.request_for(lesson.state.text, lesson.state.example["means"])
    [trace] = lesson.traces(pair)
    return lesson, pair, trace, first_mistake(lesson.model, trace)


def test_the_gradient_dies_without_residuals_but_not_without_scaling(name):
    lesson, pair, trace, step = mistake(name, "error")

    def kept(*off):
        [found] = lesson.findings(replace(pair, off=off, study=Backward(step)))
        stops = error(lesson.model, trace, step, found, found).data["stops"]
        return stops[17]["leaves"] / stops[2]["leaves"]  # five layers of the decoder

    assert kept() > 0.05 and kept(Switch("scale")) > 0.05
    least, most = {"zh-en": (7, 15), "en-de": (2e6, 1e7)}[name]  # "tenfold", "millions of times"
    assert least < kept(Switch("residual")) ** (-1 / 5) < most


def test_without_scaling_little_gets_through_the_opening_softmax(name):
    lesson, pair, trace, step = mistake(name, "through")
    study = replace(pair, study=Backward(step))
    found = lesson.findings(replace(study, off=(Switch("scale"),)), study)
    data = through(lesson.model, trace, step, lesson.state.site, *found).data
    assert data["passes"][step] < data["passes_intact"][step] / 5
    intact = through(lesson.model, trace, step, lesson.state.site, found[1], found[1]).data
    w, g, scaled = (intact[name][step] for name in ("weights", "arriving", "scaled"))
    torch.testing.assert_close(scaled, w * (g - w @ g))


def test_a_small_step_mends_the_mistake_and_a_large_one_does_harm(name):
    lesson, pair, _, step = mistake(name, "update")
    runs = replace(pair, written=None), lesson.request_for(example(name, "first"))

    def outputs(rate):
        descent = Descent(pair.given, pair.written, (), step, rate)
        return [
            trace.output for trace in lesson.traces(*(replace(r, descent=descent) for r in runs))
        ]

    (wrong, other), right = outputs(0), lesson.state.example["means"]
    assert wrong != right and outputs(lesson.state.rate) == [right, other]
    assert outputs(300 * lesson.state.rate)[1] != other


@pytest.mark.parametrize("place", ["agree", "disagree"])
def test_attention_and_causes_agree_in_one_example_and_not_in_the_other(name, place):
    lesson = lesson_at("causes", model=name, **EXAMPLES[name]["places"][place])
    data = asking.of_inputs(lesson).data
    looked, falls = data["attention"].argmax(), data["falls"]
    assert falls[looked] == falls.max() if place == "agree" else falls[looked] < falls.max() / 5
    assert data["sampled"] == approx(data["real"] - data["blank"], rel=0.03)


def shares_of(lesson):
    return asking.of_heads(lesson, lesson.request_for(lesson.state.example["other"]["patch"])).data


@pytest.mark.parametrize("shipped", ["en-de", "zh-en", "sentences", "shakespeare", "quatrains"])
def test_some_head_carries_the_difference_in_the_opening_pair(shipped):
    shares = shares_of(lesson_at("causes", model=shipped, view="patch"))["shares"]
    assert max(one.max() for one in shares.values()) > 0.1


def test_a_head_of_the_quatrains_has_found_the_line_length():
    lesson = lesson_at("heads", model="quatrains", text=example("quatrains", "poem"))
    weights = lesson.trace[lesson.state.site.point("weights")][lesson.state.site.head]
    by_distance = [weights[16:].diagonal(16 - back).mean() for back in range(17)]
    assert lesson.state.site == Site("decoder", 2, 1)
    assert max(range(17), key=by_distance.__getitem__) == 7  # 8 before the character to come


def test_a_balancing_loss_evens_the_load_and_hardly_changes_the_loss():
    even, uneven = loads([transformer.load(name) for name in MIXTURES]).data["models"]
    assert even["loads"][-1].max() < 0.2 < 0.3 < uneven["loads"][-1].max()
    assert even["loss"] == approx(uneven["loss"], abs=0.02)
    assert (
        uneven["command"].replace("-unbalanced", "").replace(" --set balance=0.0", "")
        == even["command"]
    )


@pytest.mark.download
def test_gpt2_gives_the_drink_to_mary_through_the_heads_that_wang_et_al_found():
    host = Host({"gpt2": transformer.load("gpt2")})
    data = shares_of(lesson_at("causes", host, model="gpt2", view="patch"))
    assert [rival["text"] for rival in data["rivals"]] == ["Mary", "John"]
    shares = data["shares"]["decoder"].flatten()
    top = {divmod(at, 12) for at in shares.topk(5).indices.tolist()}
    assert top == {(8, 10), (7, 3), (7, 9), (9, 9), (5, 5)}
    assert divmod(int(shares.argmin()), 12) == (10, 7)  # their negative name mover


@pytest.mark.download
@pytest.mark.parametrize("published", ["distilgpt2", "HuggingFaceTB/SmolLM2-135M"])
def test_without_its_induction_heads_a_model_cannot_copy(published):
    model, text = transformer.load(published), example("gpt2-family", "repeat")
    tokens = roles.repeated_tokens(model)
    scores = roles.induction(stacked_weights(model.record([tokens], [tokens[:1]])[0], "decoder"))
    found = (scores >= roles.INDUCTION).nonzero() + 1
    off = edits_for([Switch("head", "decoder", *place) for place in found.tolist()], model.config)
    assert model.run(text).output.startswith(" cloud pencil tiger")
    assert "cloud" not in model.run(text, edits=off).output


@pytest.mark.download
def test_berts_it_turns_to_the_street_when_that_is_too_wide():
    model, place = transformer.load("bert-base-uncased"), EXAMPLES["bert-family"]["places"]["it"]
    query, key = place["query"] - 1, place["key"] - 1
    traces = [model.run(example("bert-family", which)) for which in ("tired", "wide")]
    assert (traces[0].source[query], traces[0].source[key]) == ("it", "street")
    tired, wide = (stacked_weights(trace, "encoder")[..., query, key] for trace in traces)
    assert divmod(int((wide - tired).abs().argmax()), 12) == (6, 10)
    assert [tired[6, 10], wide[6, 10]] == approx([0.07, 0.59], abs=0.01)
