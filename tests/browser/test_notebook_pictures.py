"""What `transformer.show`, a trace and a long text's file draw, with no network."""

import csv

import pytest
import torch
from playwright.sync_api import expect
from torch.testing import assert_close

import transformer
from tests import hub
from tests.browser.conftest import Visit
from tests.browser.test_taking_away import download
from tests.test_windows import LONG_TEXT
from transformer.cli import main

MARKUP = ["</script>", "<b>x</b>", "&amp;", '"', "$x$"]


def random_weights(*shape):
    return (3 * torch.randn(shape, generator=torch.Generator().manual_seed(0))).softmax(-1)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens HTML, and gives its page. A script error or a request fails the test."""
    visit = Visit(browser, tmp_path.as_uri(), offline=True)

    def open_html(html):
        (file := tmp_path / "page.html").write_text(html, encoding="utf-8")
        visit.page.goto(file.as_uri())
        return visit.page

    yield open_html
    visit.context.close()
    assert visit.problems == []


@pytest.fixture
def drawn(opened):
    return lambda picture: opened(picture._repr_html_()).frames[1]


def enlarged_numbers(frame):
    """As the enlarged head's CSV has them. A masked cell is empty there."""
    frame.locator("[data-showing] .save-picture button").first.click()
    page = getattr(frame, "page", frame)
    with download(page, frame.get_by_text("Save as CSV")).path().open(encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    page.keyboard.press("Escape")
    return torch.tensor([[float(cell or 0) for cell in row[1:]] for row in rows])


def test_cross_attention_keeps_its_tokens_as_text_in_each_picture(drawn):
    weights = random_weights(2, 1, 4, 3, 5)
    frame = drawn(transformer.show(tuple(weights), ["a", "Ġb", "Ġb"], MARKUP))
    frame.click('[data-head="2.3"]')
    expect(frame.locator("[data-showing] .column")).to_have_text(MARKUP)
    assert_close(enlarged_numbers(frame), weights[1, 0, 2], atol=1e-6, rtol=0)
    frame.get_by_role("button", name="Lines").click()
    expect(frame.locator(".thread")).to_have_count(int((weights[1, 0, 2] > 0.02).sum()))

    frame.get_by_role("button", name="Find the head").click()
    frame.get_by_role("group", name="From").get_by_role("button").last.click()
    frame.get_by_role("group", name="To").get_by_role("button").first.click()
    layer, head = divmod(int(weights[:, 0, :, 2, 0].argmax()), 4)
    expect(frame.locator(".headline")).to_contain_text(f"Layer {layer + 1}, head {head + 1} links")
    frame.get_by_role("button", name="Whole head").click()
    expect(frame.locator(f'[data-showing="{layer + 1}.{head + 1}"]')).to_be_visible()


def test_only_the_heads_that_a_layer_has_are_drawn_and_ranked(drawn):
    weights = random_weights(4, 5, 5)
    frame = drawn(transformer.show([None, weights[:1], weights], MARKUP))
    expect(frame.locator(".thumbnail")).to_have_count(5)
    expect(frame.locator('[data-showing="2.1"]')).to_be_visible()
    frame.get_by_role("button", name="Find the head").click()
    expect(frame.locator(".ranking tr")).to_have_count(5)


def test_a_menu_chooses_the_row_of_a_batch(drawn):
    weights = random_weights(2, 3, 5, 5)
    frame = drawn(transformer.show([weights], [MARKUP, list("abcde")]))
    frame.get_by_label("Text").select_option(label="2. a b c d e")
    expect(frame.locator("[data-showing] .column")).to_have_text(list("abcde"))
    assert_close(enlarged_numbers(frame), weights[1, 0], atol=1e-6, rtol=0)


def test_many_weights_are_rounded_as_the_picture_says_and_odd_ones_are_kept(drawn):
    weights = random_weights(3, 8, 100, 100)
    weights[2, 7, 0, :3] = torch.tensor([-0.5, 7.0, 0.2549])
    picture = transformer.show(list(weights), [f"word{at}" for at in range(100)])
    assert len(picture._repr_html_()) < weights.numel() + 150_000
    frame = drawn(picture)
    expect(frame.get_by_text("rounded to 0.001")).to_be_visible()
    frame.click('[data-head="3.8"]')
    assert_close(enlarged_numbers(frame), weights[2, 7], atol=0.000501, rtol=0)


def test_a_trace_draws_itself(drawn, published):
    frame = drawn(transformer.load(published / hub.BERT).run("the cat"))
    expect(frame.locator(".thumbnail")).to_have_count(144)


def test_a_long_texts_file_holds_every_head(opened, published, tmp_path):
    folder, out = published / hub.GPT2, tmp_path / "heads.html"
    assert (
        main(["export", LONG_TEXT, "--model", str(folder), "--lang", "en", "--out", str(out)]) == 0
    )
    page = opened(out.read_text(encoding="utf-8"))
    page.click('[data-head="3.2"]')
    weights = transformer.load(folder).run(LONG_TEXT)["decoder.2.self.weights"][1]
    assert_close(enlarged_numbers(page), weights, atol=0.00051, rtol=0)
    page.get_by_role("button", name="Find the head").click()
    expect(page.locator(".ranking tr")).to_have_count(12)


def test_a_figure_shows_tokens_as_typed(opened, zh_en):
    trace = zh_en.run("我喜欢猫。")
    trace.source = [*MARKUP[:2], "%{x}", *MARKUP[-1:], "&lt;"]
    page = opened(trace.plot("encoder.0.self.weights", head=0).to_html())
    expect(page.locator(".xtick")).to_have_text(trace.source)
    page.locator(".nsewdrag").hover()
    expect(page.locator(".hovertext")).to_contain_text("%{x} → %{x}")
