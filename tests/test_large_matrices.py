"""The quicker products, and weights left in 16 bits, give what torch and `transformers` give."""

from dataclasses import replace
from itertools import product

import pytest
import torch
from torch.testing import assert_close

from tests import hub
from tests.test_families import reference
from transformer.chapters.start.flow import neighbours
from transformer.families.folder import read_folder
from transformer.families.precision import make_ready
from transformer.model.parts.packed_matrix import can_pack
from transformer.model.parts.products import fixed_weights, linear
from transformer.model.parts.rounding import Rounding
from transformer.page.host import Host
from transformer.page.pictures.attention_parts import projections
from transformer.runs.batching.batcher import Batcher
from transformer.runs.measures import LogP
from transformer.runs.sites import Site
from transformer.runs.stepped_models import Descent
from transformer.runs.studies import Backward, Hiding, Slopes

TEXT = "She went to the library"
LAYOUTS = {
    "by rows": lambda whole: whole[:400],
    "by columns": lambda whole: whole[:400].T.contiguous().T,
    "with gaps": lambda whole: whole.T.contiguous().T[400:800],
    "in several slices": lambda whole: whole,
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_product_and_its_gradient_are_those_in_double_precision(layout, dtype):
    torch.manual_seed(0)
    weight = LAYOUTS[layout]((torch.randn(7001, 300) / 20).to(dtype))
    for shape, bias in product(
        [(1, 1), (3, 5), (7,), (), (0, 4), (130,)], [None, torch.randn(len(weight))]
    ):
        x = torch.randn(*shape, 600)[..., ::2].requires_grad_()
        right = x.double() @ weight.double().T + (0 if bias is None else bias)
        with torch.inference_mode():
            assert_close(linear(x, weight, bias), right.float())
        with fixed_weights():
            fixed = linear(x, weight, bias)
        *ours, theirs = (
            torch.autograd.grad(y.sin().sum(), x) for y in (linear(x, weight, bias), fixed, right)
        )
        assert_close(ours, [theirs] * 2, rtol=1e-4, atol=1e-4)


def test_a_matrix_with_gaps_never_reaches_onednn():
    """It would be right, and a hundred times slower."""
    with torch.no_grad(), torch.profiler.profile() as profile:
        linear(torch.ones(5, 300), LAYOUTS["with gaps"](torch.ones(1200, 300)))
    called = {event.name for event in profile.events()}
    assert "aten::linear" in called and not any("mkldnn" in name for name in called)


def test_onednn_sees_few_shapes_however_many_lengths_come():
    weight = torch.ones(400, 300)
    with torch.no_grad(), torch.profiler.profile(record_shapes=True) as profile:
        assert all(linear(torch.ones(rows, 300), weight).eq(300).all() for rows in range(1, 200))
    assert len({str(e.input_shapes) for e in profile.events() if "mkldnn" in e.name}) < 20


def test_mixed_precision_is_left_to_torch():
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        assert linear(torch.ones(2, 256).bfloat16(), torch.ones(500, 256)).eq(256).all()


@pytest.fixture(scope="module", params=[True, False], ids=["tied", "untied"])
def folder(request, tmp_path_factory):
    place = tmp_path_factory.mktemp("wide")
    sizes = {"hidden_size": 324, "intermediate_size": 330, "num_hidden_layers": 1}
    sizes |= {"attention_bias": not request.param, "tie_word_embeddings": request.param}
    hub.make_decoder(place, "Llama", torch.bfloat16, vocab_size=4000, **sizes)
    return place


def near(ours, theirs):
    assert_close(ours, theirs, rtol=0, atol=2e-4 * max(1, theirs.abs().max().item()))


def test_a_lean_model_agrees_with_transformers_in_half_the_memory(folder):
    lean, whole = read_folder(folder, lean=True), read_folder(folder)
    size = lambda model: sum(weights.nbytes for weights in model.network.parameters())  # noqa: E731
    assert {weights.dtype for weights in whole.network.parameters()} == {torch.float32}
    assert size(lean) < 0.55 * size(whole)
    ids = [token.id for token in whole.read(TEXT)]
    with torch.no_grad():
        right = reference(folder)[0](torch.tensor([ids])).logits[0]
    for model in (lean, whole):
        near(model.run(TEXT)["logits"], right)
    assert lean.translate([TEXT, "a"]) == whole.translate([TEXT, "a"])

    for name, matrix in projections(lean, Site("decoder")).items():
        assert_close(matrix, projections(whole, Site("decoder"))[name])
    table = whole.network.embedding.weight.detach()
    usual = [row for row in range(len(table)) if row not in whole.vocabulary.controls]
    centred = table - table[usual].mean(0)
    cosines = torch.cosine_similarity(centred[usual], centred[ids[0]]).topk(7).values[1:]
    near(torch.tensor([one["similarity"] for one in neighbours(lean, ids)[0]]), cosines)


def test_a_loaded_model_can_still_learn_after_its_gradients_were_read(folder):
    model = read_folder(folder)
    model.gradients(TEXT)
    large = [m for m in model.network.modules() if getattr(m, "in_features", 0) == 330]
    assert large and all(layer.weight.grad is None for layer in large)
    large[0](torch.ones(2, 330)).sum().backward()
    assert large[0].weight.grad.eq(2).all()


def test_studies_and_copies_of_a_lean_model_are_those_of_the_whole_one(folder):
    lean, whole = read_folder(folder, lean=True), read_folder(folder)
    plain = Host({"wide": whole}).request("wide", TEXT)
    run = replace(plain, written=tuple(whole.run(TEXT).written))
    requests = [
        replace(run, study=s)
        for s in (Backward(1), Hiding(LogP(2, 9), (0, 1, 2)), Slopes(LogP(2, 9), (0, 0.4, 1)))
    ]
    requests.append(replace(run, rounding=Rounding(4, 64)))
    requests.append(replace(run, descent=Descent(run.given, run.written, (), 1, 1e-4)))
    found = (Batcher({"wide": model}.get).results(requests) for model in (lean, whole))
    for ours, theirs in zip(*found, strict=True):
        for name, right in (theirs.findings or {"logits": theirs.trace["logits"]}).items():
            near(ours.findings.get(name, ours.trace.get(name)), right)


@pytest.mark.skipif(not can_pack(), reason="FBGEMM runs only on x86")
@pytest.mark.parametrize("lean", [False, True])
def test_steps_read_packed_weights_and_write_what_transformers_writes(folder, lean):
    ours, theirs = read_folder(folder, lean=lean), reference(folder)[0]
    source = ours.read(TEXT)
    with torch.profiler.profile() as profile:
        ids = [token.id for token in ours.write(source, max_new_tokens=20)]
    assert "quantized::linear_dynamic_fp16" in {event.name for event in profile.events()}
    whole = torch.tensor([[*(token.id for token in source), *ids]])
    right = theirs(whole).logits[0, len(source) - 1 : -1]
    assert ids == right.argmax(-1).tolist()
    with torch.inference_mode():
        drafts = ours.drafts([source])
        for token, logits in zip(ids[:3], right, strict=False):
            near(drafts.probabilities()[0], logits.softmax(-1))
            drafts.extend([0], [token])


@pytest.mark.skipif(not can_pack(), reason="FBGEMM runs only on x86")
@pytest.mark.parametrize("scale", [1e-9, 1e-2, 1, 1e6])
def test_a_step_is_right_for_weights_of_any_size_and_after_they_change(scale):
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(400, 300), torch.randn(3, 1, 400)
    layer.weight.data = (torch.randn(300, 400) * scale).bfloat16()
    layer.bias.data *= scale
    make_ready(layer, lean=False)
    for _ in range(2):
        right = x.double() @ layer.weight.double().T + layer.bias
        with torch.inference_mode():
            assert_close(layer(x), right.float(), rtol=0, atol=1e-4 * scale)
        with torch.no_grad():
            layer.weight.neg_()
