"""The Pictures page, from its download to an image of one's own. Its ViT is a tiny random one."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.serving import APP, server
from tests import hub
from tests.test_own_images import turned


@pytest.fixture(scope="module")
def app(published, tmp_path_factory):
    with (
        hub.serving(published) as (address, _),
        server(*APP, env=hub.environment(address, tmp_path_factory.mktemp("cache"))) as running,
    ):
        yield running


def opened(visit, **query):
    """The first test to come here fetches the model."""
    page = visit.open("pictures", **query)
    if page.locator("[data-offer]").count():
        visit.press("Download 346 MB")
        expect(page.locator(".drawing")).to_be_visible(timeout=60_000)
    return visit.settle()


def click_patch(visit, row, column):
    surface = visit.page.locator(".patches").first
    box = surface.bounding_box()
    surface.click(
        position={"x": (column - 0.5) * box["width"] / 5, "y": (row - 0.5) * box["height"] / 4}
    )
    visit.settle()


def press_key(visit, key):
    visit.page.keyboard.press(key)
    visit.settle()


def test_patches_are_chosen_and_hidden_by_click_and_by_key(visit):
    page = opened(visit)
    assert page.locator(".map text.muted").all_text_contents() == ["Patches", "Label"]
    click_patch(visit, 2, 4)
    assert visit.query["patch"] == "9"
    press_key(visit, "ArrowDown")
    page.locator('[data-head="2"]').click()
    assert (visit.query["patch"], visit.query["vit_head"]) == ("14", "2")
    visit.press("Hide patches")
    visit.press("Hide nothing")
    click_patch(visit, 1, 1)
    assert visit.query["hide"] == "1-2,6-7"
    visit.press("1 patch")
    page.locator(".patches").focus()
    for key in ("ArrowRight", "Enter"):
        press_key(visit, key)
    assert visit.query["hide"] == "1,6-7"
    expect(page.locator(".headline")).to_contain_text("Hidden: 3 of 20")


def test_an_own_image_stays_with_its_browser_and_is_in_what_it_saves(visitor, tmp_path):
    ann, bob = visitor(), visitor()
    page = opened(ann, view="shuffle", shuffle=0)
    chosen = page.locator('[data-control="image"] [aria-pressed="true"]')

    def send(content):
        file = {"name": "IMG_1.HEIC", "mimeType": "image/heic", "buffer": content}
        page.locator('[data-view="chooser"] input').set_input_files(file)

    send(b"no image")
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    send(turned("HEIF", 6))
    expect(chosen).to_have_text("Yours")
    assert ann.query == {"view": "shuffle", "shuffle": "0", "image": "own"}
    page.go_back()
    expect(chosen).to_have_text("Cat")
    page.go_forward()
    page.reload()
    expect(chosen).to_have_text("Yours")
    with page.expect_download() as saving:
        ann.press("PNG: The labels, with patches shuffled")
    saved = Image.open(saving.value.path()).convert("RGB")
    red, green, _ = saved.getpixel((saved.width // 15, saved.width // 15))  # its top left quarter
    assert red > 180 and green < 60

    expect(opened(bob, **ann.query).get_by_text("someone's own image")).to_be_visible()
    ann.press("Share")
    with page.expect_download() as saving:
        page.get_by_text("Save as one HTML file").click()
    saving.value.save_as(file := tmp_path / "saved.html")
    offline = ann.context.new_page()
    offline.goto(file.as_uri())
    first = page.locator(".drawing image").first.get_attribute("href")
    expect(offline.locator(".drawing image").first).to_have_attribute("href", first)
    ann.press("Close")
    ann.press("Remove yours")
    expect(chosen).to_have_text("Cat")
    assert "image" not in ann.query
    for visit in (ann, bob):
        visit.page.close()
