"""ViT through our layers, against `transformers`."""

import shutil

import pytest
import torch
from PIL import Image
from torch.testing import assert_close

import transformer
from tests import hub
from tests.test_hub import cache  # noqa: F401
from tests.test_published_settings import change
from transformer import InputError
from transformer.cli import main
from transformer.families import hub as the_hub
from transformer.families.folder import read_folder
from transformer.families.names import ASSETS

CAT = ASSETS / "pictures" / "cat.jpg"
NEAR = {"atol": 1e-4, "rtol": 0}


def reference(folder, kind="ViTForImageClassification"):
    """Their model, and a function from an image to its pixels."""
    import transformers

    how = {"attn_implementation": "eager", "dtype": torch.float32}
    prepare = transformers.ViTImageProcessorPil.from_pretrained(folder)
    theirs = getattr(transformers, kind).from_pretrained(folder, **how).eval()
    return theirs, lambda image: prepare(image, return_tensors="pt").pixel_values


def assert_equal_to_theirs(ours, folder):
    theirs, pixels = reference(folder)
    image = Image.open(CAT).crop((0, 20, 211, 170))
    right = theirs(pixels(image), output_attentions=True, output_hidden_states=True)
    trace = ours.run(image)
    assert_close(trace["encoder.pixels"], pixels(image)[0], atol=1e-6, rtol=0)
    assert_close(trace["encoder.input"], right.hidden_states[0][0], **NEAR)
    for layer, weights in enumerate(right.attentions):
        assert_close(trace[f"encoder.{layer}.self.weights"], weights[0], **NEAR)
    assert_close(trace["logits"], right.logits[0], **NEAR)
    assert_close(trace["probabilities"], right.logits[0].softmax(-1), **NEAR)
    assert trace.output == theirs.config.id2label[int(right.logits.argmax())]
    assert ours.labels == tuple(name for _, name in sorted(theirs.config.id2label.items()))


@pytest.fixture(scope="module")
def vit(published):
    return transformer.load(published / hub.VIT)


@pytest.mark.parametrize(
    ("options", "prepared"),
    [
        ({}, {}),
        ({"qkv_bias": False, "hidden_act": "relu", "layer_norm_eps": 0.1}, {"resample": 3}),
        ({"patch_size": [4, 12]}, {"image_mean": [0.4, 0.5, 0.6], "image_std": [0.2, 0.3, 0.4]}),
        ({"head_dim": 10}, {"do_normalize": False, "rescale_factor": 0.01, "resample": 0}),
        ({"image_size": 24}, {"size": 24, "do_rescale": False, "image_std": 99, "image_mean": 9}),
    ],
)
def test_it_equals_transformers(tmp_path, options, prepared):
    hub.make_vit(tmp_path, prepared=prepared, **options)
    assert_equal_to_theirs(transformer.load(tmp_path), tmp_path)


@pytest.mark.download
def test_the_real_one_equals_transformers():
    assert_equal_to_theirs(transformer.load(hub.VIT), hub.VIT)


def test_weights_in_16_bits_run_in_32(published, tmp_path):
    folder = shutil.copytree(published / hub.VIT, tmp_path / "half")
    reference(folder)[0].half().save_pretrained(folder)
    assert_equal_to_theirs(read_folder(folder, lean=True), folder)


def test_tokens_are_named_by_row_and_column(vit):
    trace = vit.run(str(CAT))
    assert trace.source[:3] == ["[CLS]", "r1c1", "r1c2"] and trace.source[-1] == "r4c5"
    third_of_second_row = trace["encoder.pixels"][:, 8:16, 16:24].flatten()
    assert trace["encoder.patches"][trace.source.index("r2c3") - 1].equal(third_of_second_row)
    assert vit.has("pictures") and vit.has("labels") and not vit.has("output layer")
    assert [*trace.frame("encoder.0.self.weights").columns][:2] == ["[CLS]", "r1c1"]


def test_a_list_of_images_gives_a_trace_for_each(vit):
    images = [CAT, Image.open(CAT).rotate(90)]
    for image, trace in zip(images, vit.run(images), strict=True):
        for name, alone in vit.run(image).items():
            assert_close(trace[name], alone, **NEAR)


def test_edits_and_gradients_reach_the_pixels(vit, published):
    theirs, pixels = reference(published / hub.VIT)
    fed = pixels(Image.open(CAT)).requires_grad_()
    mirrored = vit.run(CAT, edits={"encoder.pixels": lambda x: x.flip(-1)})
    assert_close(mirrored["logits"], theirs(fed.flip(-1)).logits[0], **NEAR)
    (loss := -theirs(fed).logits.log_softmax(-1).max()).backward()
    gradients = vit.gradients(CAT)
    assert gradients.loss == pytest.approx(loss.item(), abs=1e-4)
    assert_close(gradients["encoder.pixels"], fed.grad[0], atol=1e-6, rtol=1e-3)


def test_the_studies_explain_a_label_by_its_patches(vit, published):
    theirs, pixels = reference(published / hub.VIT)

    def log_odds(fed):
        return theirs(fed).logits[0].softmax(-1)[2].logit().item()

    painted = (fed := pixels(Image.open(CAT))).clone()
    painted[..., 8:16, 16:24] = 0
    falls = transformer.hide_each(vit, CAT, label="cat").frame()["fall"]
    assert falls["r2c3"] == pytest.approx(log_odds(fed) - log_odds(painted), abs=1e-4)
    shares = transformer.integrated_gradients(vit, CAT, label="cat")
    assert shares.value == pytest.approx(log_odds(fed), abs=1e-4)
    assert shares.values.sum().item() == pytest.approx(shares.value - shares.baseline, abs=1e-3)
    patched = transformer.patch_heads(vit, CAT, other := CAT.with_stem("coffee"), label="cat")
    ends = {round(log_odds(pixels(Image.open(one))), 3) for one in (CAT, other)}
    assert {round(patched.start, 3), round(patched.end, 3)} == ends


@pytest.mark.parametrize("kind", ["ViTModel", "ViTForMaskedImageModeling"])
def test_without_a_classifier_it_gives_its_vectors_and_names_any_other_top(tmp_path, kind):
    hub.make_vit(tmp_path, kind, encoder_stride=8)
    ours, (theirs, pixels) = transformer.load(tmp_path), reference(tmp_path, "ViTModel")
    trace = ours.run(CAT)
    right = theirs(pixels(Image.open(CAT))).last_hidden_state[0]
    assert_close(trace["encoder.final_norm"], right, **NEAR)
    assert not ours.has("labels") and trace.output == "" and "probabilities" not in trace
    assert (kind in str(ours.not_run)) == (kind != "ViTModel")


def test_a_folder_with_no_preprocessor_says_how_it_prepares_images(
    vit, published, tmp_path, caplog
):
    folder = shutil.copytree(published / hub.VIT, tmp_path / "bare")
    (folder / "preprocessor_config.json").unlink()
    assert transformer.load(folder).run(CAT)["logits"].equal(vit.run(CAT)["logits"])
    assert "preprocessor_config.json" in caplog.text


@pytest.mark.parametrize(
    ("file", "setting"),
    [
        ("preprocessor_config", {"do_center_crop": True}),
        ("preprocessor_config", {"do_resize": False}),
        ("preprocessor_config", {"size": {"shortest_edge": 32}}),
        ("preprocessor_config", {"size": 64}),
        ("preprocessor_config", {"image_std": [1, 0, 1]}),
        ("preprocessor_config", {"image_mean": [0.5]}),
        ("preprocessor_config", {"resample": "best"}),
        ("preprocessor_config", {"image_processor_type": "BitImageProcessor"}),
        ("config", {"num_channels": 1}),
        ("config", {"patch_size": 0}),
        ("config", {"hidden_act": "mish"}),
    ],
)
def test_what_it_cannot_follow_is_refused_by_name(published, tmp_path, file, setting):
    folder = shutil.copytree(published / hub.VIT, tmp_path / "odd")
    change(folder / f"{file}.json", **setting)
    with pytest.raises(InputError, match=f"not supported: it has {min(setting)}"):
        transformer.load(folder)


def test_the_hub_brings_its_preprocessor_first(published, tmp_path, cache, monkeypatch):  # noqa: F811
    for name in ("someone/good", "someone/cropping"):
        shutil.copytree(published / hub.VIT, tmp_path / "hub" / name)
    change(tmp_path / "hub/someone/good/preprocessor_config.json", image_mean=[0.1, 0.2, 0.3])
    change(tmp_path / "hub/someone/cropping/preprocessor_config.json", do_center_crop=True)
    with hub.serving(tmp_path / "hub") as (address, fetched):
        monkeypatch.setattr(the_hub.constants, "ENDPOINT", address)
        monkeypatch.setenv("HF_HUB_OFFLINE", "0")
        with pytest.raises(InputError, match="do_center_crop"):
            transformer.load("someone/cropping")
        assert not any(path.endswith("safetensors") for path in fetched)
        assert_equal_to_theirs(transformer.load("someone/good"), tmp_path / "hub/someone/good")
    assert the_hub.on_disk("someone/good")


def test_the_wrong_kind_of_input_is_named(vit, zh_en, tmp_path):
    (notes := tmp_path / "notes.jpg").write_text("No image.")
    for call, said in (
        (lambda: vit.run("A fine film."), "reads images, not text.*A fine film"),
        (lambda: vit.run("word " * 5000), "reads images, not text"),
        (lambda: vit.run(tmp_path), "no image file"),
        (lambda: vit.run(None), "not NoneType"),
        (lambda: vit.run(torch.zeros(3, 32, 40)), "a PIL image, and not Tensor"),
        (lambda: vit.run(CAT.read_bytes()), "a PIL image, and not bytes"),
        (lambda: vit.run(notes), "damaged"),
        (lambda: vit.run(CAT, "a cat"), "no text beside it"),
        (lambda: vit.translate("Hello."), "reads images, not text"),
        (lambda: zh_en.run(Image.open(CAT)), "reads text, not images"),
    ):
        with pytest.raises(InputError, match=said):
            call()


def test_export_draws_the_heads_of_an_image(published, tmp_path, capsys):
    Image.new("RGB", (40, 30), "teal").save(image := tmp_path / "sea.png")
    options = ["--model", str(published / hub.VIT), "--out", str(out := tmp_path / "page.html")]
    assert main(["export", "Hello.", *options]) != 0 and not out.exists()
    assert "Hello." in capsys.readouterr().err
    assert main(["export", str(image), *options]) == 0
    assert out.read_text(encoding="utf-8").startswith("<!doctype html>")


def test_commands_for_text_refuse_it(published, corpus_file, capsys, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for command in (
        ["translate", str(corpus_file)],
        ["evaluate", str(corpus_file)],
    ):
        assert main([*command, "--model", str(published / hub.VIT)]) != 0
        out, err = capsys.readouterr()
        assert not out and "reads images, not text" in err
