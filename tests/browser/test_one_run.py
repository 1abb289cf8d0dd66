"""The header, the pictures and the exports all show one run."""

import psutil
import pytest
from playwright.sync_api import expect

import transformer
from tests import hub
from tests.browser.test_taking_away import offline, saved  # noqa: F401 - a fixture
from transformer.runs.doubt import RULE

MARKED = "[...document.querySelectorAll('.translation mark')].map((e) => e.textContent)"


@pytest.fixture
def exported(visit, offline):  # noqa: F811
    def export():
        visit.press("Share")
        file = saved(visit.page, visit.page.get_by_text("Save as one HTML file"))
        visit.page.keyboard.press("Escape")
        return offline(file)

    return export


@pytest.mark.parametrize(("slug", "view"), [("family", "continue"), ("output", "steps")])
def test_gpt2_has_a_step_for_each_token_of_the_header(visit, published, slug, view):
    page = visit.open(
        slug, view=view, model="distilgpt2", text="Once upon a time", max_new_tokens=12
    )
    output = transformer.load(published / hub.GPT2).run("Once upon a time").output
    assert visit.translation.text_content().strip() == output.replace("\n", " ↵ ").strip()
    steps = page.locator('[data-view="steps"]')
    expect(steps).to_contain_text("1 / 12")
    steps.get_by_role("button", name="Play").click()
    expect(steps).to_contain_text("3 / 12")


def test_the_exported_file_is_what_is_on_screen(visit, exported, zh_en):
    text = "我喜欢猫。"
    visit.open(
        "output",
        view="steps",
        text=text,
        method="sample",
        temperature=3,
        off="scale.encoder,causal,ffn",
    )
    sampled, file = visit.translation.text_content(), exported()
    assert sampled != zh_en.run(text).output
    expect(file.locator("header .pair p")).to_have_text([text, sampled])
    for note in ("Switched off", "Scaling", "Causal mask", "FFN", "did not finish"):
        expect(file.locator(".notes")).to_contain_text(note)

    page = visit.move("heads", text=text, pin="我喜欢狗。", style="lines", layer=2, head=3)
    file = exported()
    for part in ("[data-showing] svg", "section.card:has(.two-columns) .two-columns svg"):
        expect(file.locator(part)).to_have_count(page.locator(part).count())
        assert file.locator(part).first.inner_html() == page.locator(part).first.inner_html()
    expect(file.locator("section.card")).to_contain_text("我喜欢狗。")

    page = visit.move("block", text=text, view="ffn")
    drawing = '[data-view="ffn"] .drawing svg'
    assert (
        exported().locator(drawing).first.text_content()
        == page.locator(drawing).first.text_content()
    )

    visit.move("family", view="fill", text="the [MASK] went")
    shown = ["the [MASK] went", visit.translation.text_content()]
    expect(exported().locator("header .pair p")).to_have_text(shown)


def test_padding_is_blamed_only_for_what_it_does(visit):
    def bars(off):
        page = visit.move("masks", view="padding", model="en-de", off=off)
        numbers = page.locator('[data-view="compare"] .drawing .tiny').all_text_contents()
        percents = [number for number in numbers if number.endswith("%")]
        assert percents
        return percents[::2], percents[1::2], page.locator(".pair p").all_text_contents()

    visit.open("masks")
    for off in ("", "causal", "head.cross,positions"):
        alone, in_batch, outputs = bars(off)
        assert alone == in_batch and outputs[0] == outputs[1]
    alone, in_batch, _ = bars("padding")
    assert alone != in_batch


def test_unsure_tokens_are_marked_in_the_translation(visit, zh_en):
    trace = zh_en.run(text := "她在弹琵琶。")
    unsure = [trace.predicted[at] for at in RULE.unsure(trace.confidence().tolist())]
    page = visit.open("heads", view="grid", text=text)
    expect(visit.notes).to_contain_text("unsure of")
    assert unsure and page.evaluate(MARKED) == [token.replace("</s>", "") for token in unsure]
    assert visit.type("我喜欢猫。").evaluate(MARKED) == []


def test_a_page_outlives_its_model_worker(visit, app):
    visit.open("heads", view="grid", text="我喜欢茶。")
    children = psutil.Process(app.pids[0]).children()
    workers = [child for child in children if "models.worker" in " ".join(child.cmdline())]
    assert workers
    for worker in workers:
        worker.kill()
    visit.type("她喜欢猫。")
    expect(visit.translation).to_have_text("She likes cats.")


def test_a_late_continuation_reaches_the_header_of_its_own_sentence(visit, published):
    model = transformer.load(published / hub.GPT2)
    visit.open("heads", view="grid", model="distilgpt2")
    for texts in (["a cat", "a book"], ["She went", "the milk", "a cat"]):
        for text in texts[:-1]:
            visit.box.fill(text)
            visit.page.wait_for_timeout(50)
        visit.type(texts[-1])
        output = model.run(texts[-1], max_new_tokens=64).output.replace("\n", " ↵ ")
        assert visit.translation.text_content().strip() == output.strip()
