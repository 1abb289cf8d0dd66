import base64
import gzip
import io
import json
import random
import re

import pytest
from PIL import Image, PngImagePlugin

from tests.course import people  # noqa: F401
from transformer.errors import InputError
from transformer.page.address import Address
from transformer.page.blocks import Heading, Picture
from transformer.page.export import page_file
from transformer.page.host import Host
from transformer.page.scripts import render
from transformer.page.teaching import images
from transformer.page.teaching.lesson_file import lesson_file
from transformer.page.teaching.library import LessonLibrary
from transformer.page.teaching.plan import as_toml
from transformer.page.teaching.reading import read, read_file
from transformer.server.browser_host import BrowserHost

LESSON = r"""version = 2
[[step]]
title = "Scaling"
slide = '''It's **scaled**:
$$\frac{QK^\top}{\sqrt{d_k}}$$ and $\frca{1}{2}$'''
image = "figure.png"
alt = "A red square"
note = "$x$ stays *plain*"
question = "Why $d_k$?"
options = ['$\sqrt{2}$', "Secret"]
answer = 1
because = "Variance."
"""


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def opened(address):
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def noise(width, height):
    return Image.frombytes("RGB", (width, height), random.Random(1).randbytes(3 * width * height))


@pytest.fixture
def plan(tmp_path):
    Image.new("RGB", (40, 30), "red").save(tmp_path / "figure.png")
    (tmp_path / "week.toml").write_text(LESSON, encoding="utf-8")
    return read_file(tmp_path / "week.toml")


def test_a_phones_photograph_is_turned_upright_and_shrunk_and_loses_its_metadata():
    photograph = Image.new("RGB", (4000, 3000), "blue")
    photograph.paste("red", (0, 0, 2000, 3000))
    exif = Image.Exif()
    exif[0x0112], exif[0x0110] = 6, "Ann's phone"  # its left side is the top
    kept = images.shrunk(saved(photograph, "JPEG", exif=exif, comment="Ann"))
    image = opened(kept)
    assert image.size == (1200, 1600)
    assert image.getpixel((600, 100))[0] > 240 > 20 > image.getpixel((600, 1500))[0]
    assert b"Ann" not in images.unpacked(kept)[1]
    assert images.shrunk(images.unpacked(kept)[1]) == kept


def test_a_screenshot_keeps_every_pixel_on_white_and_loses_its_text():
    screenshot = Image.new("RGBA", (300, 200))
    screenshot.paste(noise(100, 100))
    about = PngImagePlugin.PngInfo()
    about.add_text("Author", "Ann")
    image = opened(images.shrunk(saved(screenshot, "PNG", pnginfo=about)))
    assert image.crop((0, 0, 100, 100)).tobytes() == noise(100, 100).tobytes()
    assert (image.getpixel((299, 199)), image.info) == ((255, 255, 255), {})


def test_even_noise_fits_the_limit():
    assert len(images.unpacked(images.shrunk(saved(noise(900, 900), "BMP")))[1]) <= 300_000


def test_sixteen_bits_of_grey_stay_grey():
    grey = saved(Image.new("I;16", (1700, 4), 128 * 257), "PNG")
    assert opened(images.shrunk(grey)).getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: b'<?xml version="1.0"?>\n<svg xmlns="x"/>', "SVG"),
        (lambda: b"", "damaged"),
        (lambda: saved(noise(99, 99), "PNG")[:9000], "damaged"),
        (lambda: saved(noise(99, 99), "JPEG")[:3000], "damaged"),
        (lambda: saved(Image.new("1", (8100, 8000)), "PNG"), "64 million pixels"),
        (lambda: bytes(16_000_001), "16 MB"),
    ],
)
def test_an_image_that_cannot_be_used_is_refused_with_its_cause(content, said):
    with pytest.raises(InputError, match=said):
        images.shrunk(content())


def test_a_saved_file_holds_the_image_and_opens_the_same(plan):
    assert opened(plan.steps[0].image).getpixel((0, 0)) == (255, 0, 0)
    assert read(as_toml(plan).encode(), "copy").steps == plan.steps


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('image = "../outside.png"', "no image ../outside.png"),
        ('image = "https://example.org/a.png"', "another host"),
        ('image = "data:image/png;base64,AAAA"', "damaged"),
        (r'slide = "$\frac{1}{2}$"', "single quotes"),
        (r'slide = "$a \times b$"', "single quotes"),
        ('page = "heads"\nslide = "a"', "opens no view"),
    ],
)
def test_a_slide_that_cannot_be_played_is_refused_at_its_line(tmp_path, line, said):
    Image.new("RGB", (4, 3)).save(tmp_path / "outside.png")
    (tmp_path / "in").mkdir()
    with pytest.raises(InputError, match=f"step 1, line 3: .*{said}"):
        read(f'[[step]]\ntitle = "a"\n{line}'.encode(), "x", tmp_path / "in")


def played(host, name):
    page = render(Address("", {"lesson": name, "tour": "1"}), host)
    [card] = [block.card.view.data for block in page.blocks if isinstance(block, Heading)]
    *_, slide = (block.view for block in page.blocks if isinstance(block, Picture))
    assert slide.name == "slide"
    return card["step"], slide.data


def test_a_slide_plays_with_no_run_and_its_note_stays_plain(plan):
    host = Host()
    host.library, host.results = LessonLibrary({"week": plan}), None
    card, slide = played(host, "week")
    assert (slide["image"], slide["alt"]) == (plan.steps[0].image, "A red square")
    assert "mfrac" in json.dumps(slide["text"])
    assert card["formulas"]["$x$ stays *plain* Why $d_k$?"][0] == "$x$ stays *plain*"
    assert "Variance" not in json.dumps(card)


def test_the_offline_file_holds_the_slide_and_its_author_hears_of_the_bad_formula(plan):
    file, remarks = lesson_file(plan, "en", Host())
    packed = re.search(r'id="scenes">([^<]+)', file)[1]
    asked, answered = json.loads(gzip.decompress(base64.b64decode(packed)))
    assert asked["views"][1]["data"]["image"] == plan.steps[0].image
    assert answered["views"][0]["data"]["step"]["because"] == "Variance."
    [remark] = map(str, remarks)
    assert remark.startswith(r"Step 1: The formula $\frca{1}{2}$ cannot be read")


def test_share_saves_the_slide_and_not_the_page_that_plays_it(plan):
    host = Host()
    host.library = LessonLibrary({"week": plan})
    file = page_file(Address("", {"lesson": "week", "tour": "1"}), host)
    saved = gzip.decompress(base64.b64decode(re.search(r'id="scenes">([^<]+)', file)[1]))
    [view] = json.loads(saved)[0]["views"]
    assert view["data"]["image"] == plan.steps[0].image and b"Variance" not in saved


def test_a_class_is_sent_an_images_name_and_fetches_it_once(people, plan):  # noqa: F811
    teacher, ann, _ = people
    lesson = teacher.post("lesson-file", content=as_toml(plan).encode(), name="week.toml")
    name, image = lesson["name"], lesson["content"]["step"][0]["image"]
    wanted = {"name": name, "image": image}
    assert ann.send("GET", "lesson-image", wanted).status_code == 404
    teacher.post("lead", lesson=name, step=1, revealed=0, leader="tab", starts=1)
    card, slide = played(BrowserHost(ann.cookies, ""), name)
    assert slide["image"] == image
    assert "base64" not in json.dumps([card, slide, ann.get("room"), lesson])
    fetched = ann.send("GET", "lesson-image", wanted)
    assert fetched.content == images.unpacked(plan.steps[0].image)[1]
    assert "immutable" in fetched.headers["cache-control"]


def test_an_edit_and_a_copy_keep_the_image(people, plan):  # noqa: F811
    teacher, ann, _ = people
    lesson = teacher.post("lesson", plan.data())
    name, content = lesson["name"], lesson["content"] | {"title": "Renamed"}
    teacher.post("lesson", content, name=name, revision=lesson["revision"])
    copy = teacher.post("lesson", content, copy_of=name)["name"]
    file = teacher.send("GET", "lesson-toml", {"name": copy}).content
    assert read(file, "copy").steps == plan.steps
    assert "no longer in this lesson" in ann.post("lesson", content, copy_of=name)["problem"]


def test_images_may_pass_the_limit_on_a_lessons_words(people):  # noqa: F811
    teacher, ann, _ = people
    image = teacher.post("lesson-image", content=saved(noise(300, 300), "PNG"))["image"]
    file = f"[[step]]\ntitle = 'a'\nimage = '{image}'\n".encode()
    assert len(teacher.post("lesson-file", content=file * 6, name="x")["stops"]) == 6
    assert "2 MB" in ann.post("lesson-file", content=file * 6, name="x")["problem"]
    assert "10 MB" in teacher.post("lesson-file", content=file * 28, name="x")["problem"]
