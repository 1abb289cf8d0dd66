"""Gradients against finite differences, for every family; and the studies built on them."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from dataclasses import replace

import pytest
import torch
from pytest import approx

import transformer
from tests import hub
from transformer import InputError
from transformer.page.host import Host
from transformer.runs.measures import Lead, LogP
from transformer.runs.sites import KINDS, sites, stacks
from transformer.runs.stepped_models import Descent
from transformer.runs.studies import Hiding, Patching, Slopes
from transformer.runs.switches import Switch, edits_for

FAMILIES = ["dates", "shakespeare", "experts", hub.BERT, hub.GPT2, hub.LLAMA, hub.QWEN3, hub.T5]
TEXT, TARGET = "a book from the", "cat"


@pytest.fixture(scope="module", params=FAMILIES)
def any_model(request, published):
    name = request.param
    return transformer.load(published / name if "/" in name else name)


def loss(trace, step):
    chances = trace.confidence()
    return -(chances if step is None else chances[step]).log().sum().item()


@pytest.mark.parametrize(("step", "off"), [(None, ""), (1, "residual.{}-ffn.1"), (1, "scale")])
def test_every_gradient_matches_a_finite_difference(any_model, step, off):
    model = copy(any_model)
    model.network = deepcopy(model.network).double()
    switches = [Switch.parse(off.format(stacks(model.config)[0]), model.config)] if off else []
    edits, dice = edits_for(switches, model.config), torch.Generator().manual_seed(0)
    gradients = model.gradients(TEXT, TARGET, step, edits)
    trace = model.run(TEXT, TARGET, edits)
    assert [*gradients] == [name for name in trace if trace[name].is_floating_point()]
    assert gradients.loss == approx(loss(trace, step))
    for name, gradient in gradients.items():
        assert gradient.shape == trace[name].shape, name
        if name in edits or re.search(r"\.([2-9]|\d\d)\.", name):  # two layers will do
            continue
        way = torch.randn(gradient.shape, generator=dice).double()
        way *= trace[name] if name == "probabilities" else 1  # which must stay above 0
        nudges = ({name: lambda x, by=by: x + by * way} for by in (2e-5, -2e-5))  # noqa: B023
        runs = (model.record([trace.given], [trace.written], edits | one) for one in nudges)
        up, down = (loss(run, step) for [run] in runs)
        assert (gradient * way).sum().item() == approx((up - down) / 4e-5, rel=2e-2, abs=5e-3), name


def test_the_error_at_the_logits_is_p_minus_y(en_de):
    gradients = en_de.gradients("I like tea.", step=2)
    trace = en_de.run("I like tea.")
    expected = torch.zeros_like(trace["logits"])
    expected[2] = trace["probabilities"][2]
    expected[2, trace.predicted_tokens[2].id] -= 1
    assert gradients.trace.output == trace.output
    torch.testing.assert_close(gradients["logits"], expected)


def test_threads_get_their_own_gradients_and_leave_none_on_the_weights(en_de):
    texts = ["I like tea.", "The dog bit the man.", "Good morning."] * 3

    @torch.inference_mode()
    def first_v(text):
        return en_de.gradients(text)["encoder.0.self.v"]

    with ThreadPoolExecutor(6) as pool:
        torch.testing.assert_close([*pool.map(first_v, texts)], [*map(first_v, texts[:3])] * 3)
    assert all(weights.grad is None for weights in en_de.network.parameters())


def test_what_a_constant_replaces_gets_no_gradient(en_de):
    gradients = en_de.gradients("Hi.", "Hallo.", edits={"encoder.0.ffn.out": torch.zeros_like})
    assert gradients["encoder.0.ffn.out"].any() and not gradients["encoder.0.ffn.hidden"].any()


@pytest.mark.parametrize("step", [-1, 99, 1.0, "1"])
def test_a_step_that_is_not_there_is_refused(en_de, step):
    with pytest.raises(InputError, match="from 0 to 2"):
        en_de.gradients("Hi.", "Hallo.", step)


def studied(host, request, study):
    return host.results([replace(request, study=study)])[0].findings


def test_batched_studies_equal_plain_edits(any_model):
    model, host = any_model, Host({"it": any_model})
    own = model.run(TEXT, TARGET)
    given = (own.given[0], own.given[2], own.given[1], *own.given[3:])
    request = replace(host.request("it", TEXT), given=tuple(own.given), written=tuple(own.written))
    [other], step = model.record([given], [own.written]), len(own.predicted) - 2
    token, point = own.predicted_tokens[step].id, f"{stacks(model.config)[0]}.embedding"
    scale = model.config.d_model**0.5 if model.config.scaled_embeddings else 1
    blank = model.network.embedding.weight.mean(0) * scale

    def log_p(edit):
        [edited] = model.record([own.given], [own.written], {point: edit})
        return edited.confidence()[step].log().item()

    hidden = studied(host, request, Hiding(LogP(step, token), (1, 2)))["values"]
    alone = [
        log_p(lambda x, at=at: x.index_copy(0, torch.tensor([at]), blank[None])) for at in (1, 2)
    ]
    assert hidden.tolist() == approx(alone, abs=1e-3)

    found = studied(host, request, Slopes(LogP(step, token), (0.98, 0.99, 1)))
    ends = [log_p(lambda x, a=a: blank + a * (x - blank)) for a in (0.98, 1)]
    assert found["values"][::2].tolist() == approx(ends, abs=1e-3)
    assert 0.02 * found["slopes"].sum(1).mean().item() == approx(ends[1] - ends[0], abs=5e-3)

    for site in sites(model.config, *KINDS)[:2]:
        name, head = site.point("heads"), torch.tensor([1])
        leads = studied(host, request, Patching(Lead(step, token, 5), given, site, (0, 1)))[
            "values"
        ]
        edit = {name: lambda x, name=name, head=head: x.index_copy(0, head, other[name][head])}
        logits = model.record([own.given], [own.written], edit)[0]["logits"][step]
        assert leads[1].item() == approx((logits[token] - logits[5]).item(), abs=1e-3)


def test_a_step_is_torchs_own_sgd_and_leaves_the_shared_model_alone():
    host = Host()
    model, request = host.open("dates"), host.request("dates", "5/3/2021", "2021-03-05")
    before, twin = deepcopy(model.network.state_dict()), copy(model)
    descent = Descent(request.given, request.written, (), 6, 0.01)
    [result] = host.results([replace(request, descent=descent)])
    twin.network = deepcopy(model.network)
    source, fed, expected = (
        torch.tensor([[token.id for token in row]])
        for row in model.axes(request.given, request.written)
    )
    torch.nn.functional.cross_entropy(twin.network(source, fed)[0, 6], expected[0, 6]).backward()
    torch.optim.SGD(twin.network.parameters(), 0.01).step()
    stepped = twin.run("5/3/2021", "2021-03-05")["logits"]
    torch.testing.assert_close(result.trace["logits"], stepped, atol=1e-3, rtol=1e-3)
    torch.testing.assert_close(model.network.state_dict(), before, atol=0, rtol=0)
