"""The studies' results draw their own numbers, with no server and no network."""

import re

import pytest
from playwright.sync_api import expect

import transformer
from tests import hub, readers
from tests.browser.test_notebook_pictures import drawn, opened  # noqa: F401

TEXT, OTHER = "She went to the library", "She went to the milk"
NONSENSE = re.compile("NaN|undefined|null|Infinity")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return readers.make_readers(tmp_path_factory.mktemp("readers"))


def column(frame):
    numbers = frame.locator('[data-column="1"] .number')
    numbers.first.wait_for()
    return [float(number.replace("−", "-")) for number in numbers.all_text_contents()]


def test_a_translators_results_draw_their_numbers(drawn, en_de):  # noqa: F811
    for study in (transformer.integrated_gradients, transformer.hide_each):
        found = study(en_de, "I like <b>tea</b>.", "Ich mag Tee.", token="Tee")
        assert column(drawn(found)) == pytest.approx(found.values.tolist(), abs=0.0051)
    found = transformer.patch_heads(en_de, "I like tea.", "I like milk.")
    _, layer, head = found.frame().index[0]
    expect(drawn(found).locator(".headline")).to_contain_text(
        f"layer {layer + 1} · head {head + 1}"
    )
    found = transformer.layer_guesses(en_de, "I like tea.", step="Tee")
    expect(drawn(found).locator("svg .number")).to_have_count(6)
    found = transformer.find_heads(en_de, "I like tea.", "Tee", "tea")
    best = drawn(found).locator(".ranking tr").first
    expect(best).to_contain_text(f"{found.weights.max():.2f}")


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["classifier", "tagger", "regression", "embedder"])
def test_each_top_is_explained_in_both_languages(drawn, folders, name):  # noqa: F811
    model = transformer.load(folders[name])
    for found in (transformer.hide_each(model, TEXT), transformer.patch_heads(model, TEXT, OTHER)):
        frame = drawn(found)
        expect(frame.locator(".headline")).to_contain_text("For th")
        assert not NONSENSE.search(frame.locator("main").inner_text())
        frame.get_by_role("button", name="中文").click()
        expect(frame.locator(".headline")).to_contain_text("时，")
        assert not NONSENSE.search(frame.locator("main").inner_text())


def test_a_long_text_is_shaded_and_says_what_was_hidden(drawn, folders):  # noqa: F811
    model, text = transformer.load(folders["classifier"]), " ".join([hub.TEXT] * 5)
    found = transformer.hide_each(model, text, positions=range(20, 30))
    frame = drawn(found)
    expect(frame.locator("g.shaded")).to_have_count(len(found.tokens))
    expect(frame.locator("main")).to_contain_text("Only tokens 21–30 of")
    assert column(frame) == pytest.approx(found.values[20:30].tolist(), abs=0.0051)
