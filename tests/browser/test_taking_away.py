"""Links, pictures, tables and whole pages that leave the app."""

import csv
import io
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_pictures import MARKUP, TEXT
from transformer.cli import main


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value


def saved(page, button):
    return download(page, button).path().read_bytes()


def test_a_shared_link_gives_another_browser_the_same_view_and_can_hide_the_controls(visitor):
    teacher, student = visitor(), visitor(locale="zh-CN")
    page = teacher.open("heads", view="grid", text="2 3")
    page.click('[data-head="2.3"]')
    page.get_by_text("a sortable table").click()
    teacher.press("Share")
    exact, exercise = (box.input_value() for box in page.locator("dialog input").all())
    for link, controls in ((exact, 1), (exercise, 0)):
        student.page.goto(link)
        expect(student.page.locator("table")).to_be_visible()
        for part in ("[data-showing] svg", "table"):
            assert student.settle().locator(part).inner_html() == page.locator(part).inner_html()
        expect(student.page.locator("nav:visible")).to_have_count(controls)
        assert (
            bool(student.page.locator(".switch:visible").count())
            == student.box.is_enabled()
            == controls
        )


def test_a_picture_is_saved_with_its_chinese_and_its_colours(visit):
    page = visit.open("heads", text=TEXT, kind="decoder", lang="zh")
    buttons = page.locator("[data-showing] .save-picture button")
    svg = ElementTree.fromstring(saved(page, buttons.nth(1)))
    assert "查询" in "".join(svg.itertext())
    assert {"rgb(29, 86, 201)", "url(#lab-hatch)"} <= {mark.get("fill") for mark in svg.iter()}
    assert svg.find(".//*[@id='lab-hatch']") is not None
    # Slide programs ignore baselines, and misplace labels of several styles that end at a point.
    labels = [label for label in svg.iterfind(".//{*}text") if len(label)]
    assert labels and not any(part.get("text-anchor") for one in labels for part in one.iter())
    assert not any(mark.get("dominant-baseline") for mark in svg.iter())
    image = Image.open(io.BytesIO(saved(page, buttons.nth(2)))).convert("RGB")
    assert image.width >= 1900 and image.getpixel((image.width - 1, 0)) == (255, 255, 255)
    assert (29, 86, 201) in {colour for _, colour in image.getcolors(10**6)}


def test_a_csv_has_the_models_numbers_and_no_formula(visit, zh_en):
    pair = {"text": "=我+@-", "target": "=SUM(1) - @x, “y”"}
    page = visit.open("heads", **pair, layer=2, head=3)
    page.locator("[data-showing] .save-picture button").first.click()
    content = saved(page, page.get_by_text("Save as CSV"))
    assert content.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert header[1:3] == ["[1] =", "[2] 我"]
    weights = zh_en.run(**pair)["decoder.1.cross.weights"][2].flatten().tolist()
    assert [float(cell) for row in rows for cell in row[1:]] == pytest.approx(weights, abs=1e-6)

    visit.move("masks", **pair, view="future")
    page.keyboard.press("Escape")
    page.locator(".save-picture button").first.click()
    rows = csv.reader(io.StringIO(saved(page, page.get_by_text("Save as CSV")).decode("utf-8-sig")))
    cells = [cell for row in rows for cell in row]
    assert "'=" in cells and not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


@pytest.fixture
def offline(visitor, tmp_path):
    """Opens a file, with no network."""

    def open_file(content):
        (file := tmp_path / "page.html").write_bytes(content)
        page = visitor(tmp_path.as_uri(), offline=True).page
        page.goto(file.as_uri())
        return page

    return open_file


def test_the_exported_page_has_every_head_and_is_small(offline, zh_en, tmp_path):
    out = tmp_path / "x.html"
    assert main(["export", TEXT, "--lang", "en", "--out", str(out)]) == 0
    assert len(zh_en.read(TEXT)) == 12 and out.stat().st_size < 1e6
    page = offline(out.read_bytes())
    page.get_by_role("button", name="Encoder").click()
    page.click('[data-head="2.7"]')
    shown = [float(number) for number in page.locator("[data-showing] .number").all_text_contents()]
    weights = zh_en.run(TEXT)["encoder.1.self.weights"][6]
    assert shown == pytest.approx(weights.flatten().tolist(), abs=0.0051)
    page.get_by_role("button", name="中文").click()
    expect(page.locator("[data-showing] h2")).to_have_text("第 2 层第 7 头")


def test_the_button_exports_what_was_typed_as_text(visit, offline):
    text = f"</script>{MARKUP}"
    page = visit.open("attention", text=text, model="en-de")
    visit.press("Share")
    exported = offline(saved(page, page.get_by_text("Save as one HTML file")))
    expect(exported.locator("header .pair p").first).to_have_text(text)


def test_a_saved_picture_names_its_kind_layer_and_head(visit):
    page, link = visit.open(), {"text": "I like tea.", "kind": "decoder", "layer": 2, "head": 3}
    for slug, view, site in [
        ("heads", {}, "Decoder self-attention · layer 2 · head 3"),
        ("attention", {"view": "query"}, "Decoder self-attention · layer 2 · head 3"),
        ("attention", {"view": "matrices"}, "Decoder self-attention · layer 2 · head 3"),
        ("block", {"view": "norm"}, "Cross-attention · layer 2"),
        ("block", {"view": "ffn"}, "Decoder FFN · layer 2"),
        ("masks", {"view": "uses"}, "layer 2 · head 3"),
        ("masks", {"view": "padding"}, "Encoder self-attention · layer 2 · head 3"),
    ]:
        visit.move(slug, **link, **view)
        buttons = page.locator(".save-picture").nth(int(slug == "heads")).locator("button")
        buttons.first.click()
        files = [download(page, page.get_by_text("Save as CSV"))]
        page.keyboard.press("Escape")
        files.append(download(page, buttons.nth(1)))
        assert site in "".join(ElementTree.parse(files[1].path()).getroot().itertext())
        start = site.replace(" · ", "-").replace(" ", "-")
        assert all(file.suggested_filename.startswith(start) for file in files)


def test_an_exported_file_lists_every_switch_and_note(visit, offline):
    off = [f"head.cross.1.{head}" for head in range(1, 6)]
    page = visit.open("heads", text="I like 🦊.", target="Ich mag Tee.", off=",".join(off))
    visit.press("Share")
    notes = offline(saved(page, page.get_by_text("Save as one HTML file"))).locator(".notes")
    expect(notes.locator(".off:visible")).to_have_count(len(off))
    expect(notes.locator(".note:visible")).to_contain_text(["🦊", "your translation"])
    expect(notes.locator("button")).to_have_count(0)
