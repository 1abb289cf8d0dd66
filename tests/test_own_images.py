"""An image of one's own: read as phones save it, and kept in memory for one browser."""

import io
import tempfile

import numpy
import pytest
from PIL import Image, ImageOps
from pillow_heif import from_pillow
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

import transformer
from tests import hub
from tests.course import Person
from tests.drawn import first_picture
from transformer import InputError
from transformer.families.names import PICTURE_MODEL
from transformer.page.address import Address
from transformer.page.blocks import Note
from transformer.page.scripts import render
from transformer.runs.batching.batcher import Batcher
from transformer.server import hosting, own_images
from transformer.server.browser_host import BrowserHost
from transformer.server.http.routes import routes
from transformer.server.models.open_models import on_disk, open_model
from transformer.server.models.workers import WORKERS
from transformer.system import images

COLOURS = [[(200, 30, 30), (30, 200, 30)], [(30, 30, 200), (240, 240, 240)]]
UPRIGHT = Image.fromarray(numpy.uint8(COLOURS)).resize((96, 64), Image.Resampling.NEAREST)
# How a camera stores what is upright, for each value of Orientation.
STORED = dict(enumerate(["FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE"], 2))
STORED |= {6: "ROTATE_90", 7: "TRANSVERSE", 8: "ROTATE_270"}


def saved(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def turned(kind, orientation, **options):
    (exif := Image.Exif())[0x0112] = orientation
    stored = UPRIGHT.transpose(Image.Transpose[STORED[orientation]])
    return saved(stored, kind, exif=exif.tobytes(), **options)


def seen(content):
    with images.opened(io.BytesIO(content)) as image:
        return images.as_seen(image).copy()


def assert_colours(image, colours):
    quarters = numpy.asarray(image)[16::32, 24::48].astype(int)
    assert (image.mode, image.size) == ("RGB", (96, 64))
    assert abs(quarters - numpy.array(colours)).max() <= 6


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "MPO"])
def test_each_orientation_comes_upright_in_each_format(kind):
    second = (
        {"save_all": True, "append_images": [Image.new("RGB", (9, 9))]} if kind == "MPO" else {}
    )
    for orientation in STORED:
        assert_colours(seen(turned(kind, orientation, **second)), COLOURS)


def test_turning_agrees_with_pillows_own_and_leaves_the_image_as_it_was():
    for orientation in STORED:
        image = Image.open(io.BytesIO(turned("PNG", orientation)))
        assert images.as_seen(image).tobytes() == ImageOps.exif_transpose(image).tobytes()
        assert image.getexif()[0x0112] == orientation


def test_every_kind_of_colour_is_read_as_a_viewer_shows_it():
    assert_colours(seen(saved(UPRIGHT.convert("CMYK"), "JPEG")), COLOURS)
    assert_colours(seen(saved(UPRIGHT.quantize(), "GIF")), COLOURS)
    assert_colours(seen(saved(UPRIGHT, "JPEG", exif=b"Exif\0\0II*\0garbled")), COLOURS)
    for mode, colour, kind, options, grey in (
        ("L", 77, "JPEG", {}, 77),
        ("1", 1, "PNG", {}, 255),
        ("I;16", 257 * 77, "PNG", {}, 77),
        ("I;16B", 257 * 77, "TIFF", {}, 77),
        ("RGBA", (0, 0, 0, 0), "WEBP", {}, 255),
        ("LA", (0, 128), "PNG", {}, 127),
        ("P", 0, "PNG", {"transparency": 0}, 255),
    ):
        assert_colours(seen(saved(Image.new(mode, (96, 64), colour), kind, **options)), grey)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: b"", "damaged"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG"),
        *(
            (lambda kind=kind: saved(Image.effect_noise((99, 99), 60), kind)[:-900], "damaged")
            for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")
        ),
        # These two are cut short, so only a refusal by the header gives this reason.
        (lambda: saved(Image.new("1", (8100, 8000)), "PNG")[:200], "64 million pixels"),
        (lambda: saved(Image.new("1", (9_000_000, 1)), "PNG")[:200], "longer than 65,535"),
    ],
)
def test_a_broken_or_huge_file_is_refused(content, said):
    with pytest.raises(InputError, match=said):
        seen(content())


@pytest.fixture
def people(data, published, monkeypatch):
    """Two browsers. Models run in this process, and their results are remembered as usual."""

    def results(_host, requests):
        found = Batcher(open_model).results(requests)
        WORKERS._results.update(zip(requests, found, strict=True))
        return found

    monkeypatch.setattr(hosting.OFFERED, "published", {PICTURE_MODEL: str(published / hub.VIT)})
    monkeypatch.setattr(hosting.st, "get_option", {"server.address": "127.0.0.1"}.get)
    monkeypatch.setattr(BrowserHost, "results", results)
    monkeypatch.setattr(tempfile, "tempdir", str(data.parent))
    on_disk.cache_clear()
    with TestClient(Starlette(routes=[Mount("/lab", routes=routes())])) as client:
        yield Person(client), Person(client)
    own_images.OWN_IMAGES._kept.clear()


def send(person, content):
    return person.post("own-image", content=content, vit=PICTURE_MODEL)


def shown(person):
    page = render(Address("pictures", {"image": "own"}), host := BrowserHost(person.cookies, ""))
    assert host.is_personal  # so a class is never handed the same drawing
    notes = [block.text for block in page.blocks if isinstance(block, Note)]
    assert (notes == [page.words["not_here"]]) == (first_picture(page)["name"] != "own")
    return first_picture(page)


def remembered():
    return [one for one in WORKERS._results if getattr(one.study, "own", "")]


def test_only_its_browser_sees_it_and_no_file_is_written(people, published, tmp_path):
    ann, bob = people
    assert shown(ann)["name"] == "cat"
    photo = saved(Image.effect_noise((2000, 1500), 60), "JPEG", quality=95)
    files = {path: path.stat().st_size for path in tmp_path.rglob("*")}
    assert len(photo) > 2e6 and send(ann, photo) == {}
    assert (shown(ann)["name"], shown(bob)["name"]) == ("own", "cat")
    assert {path: path.stat().st_size for path in tmp_path.rglob("*")} == files
    right = transformer.load(published / hub.VIT).run(Image.open(io.BytesIO(photo)))
    assert shown(ann)["answer"]["chance"] == pytest.approx(right.confidence().item(), abs=1e-5)


def test_removing_or_replacing_it_forgets_its_results_too(people):
    ann, bob = people
    send(ann, turned("JPEG", 6))
    first, [request] = shown(ann), remembered()
    bob.post("remove-own-image")
    assert "damaged" in send(ann, b"no image")["problem"]
    assert shown(ann) == first and remembered() == [request]
    send(ann, saved(UPRIGHT.rotate(180), "PNG"))
    assert remembered() == [] and shown(ann)["image"] != first["image"]
    ann.post("remove-own-image")
    assert remembered() == [] and shown(ann)["name"] == "cat"


def test_it_goes_when_its_time_is_up_or_memory_is_full(people, monkeypatch):
    (ann, bob), store, now = people, own_images.OWN_IMAGES, [0]
    kept = store._kept
    room = type(kept)(2 * 32 * 40 * 3 - 1, kept.ttl, lambda: now[0], kept.getsizeof)
    monkeypatch.setattr(store, "_kept", room)
    send(ann, turned("PNG", 3))
    for now[0] in (59 * 60, 118 * 60):
        assert shown(ann)["name"] == "own"
    now[0] = 179 * 60
    store.tidy()
    assert remembered() == [] and shown(ann)["name"] == "cat"
    for person in people:
        send(person, turned("PNG", 3))
    assert (shown(ann)["name"], shown(bob)["name"]) == ("cat", "own")


def test_too_many_bytes_are_refused_with_the_limit(people, monkeypatch):
    ann, _ = people
    assert "more than 32 MB" in send(ann, bytes(32_000_001))["problem"]
    assert "no such model" in ann.post("own-image", content=b"", vit="zh-en")["problem"]
    monkeypatch.setattr(own_images, "ARRIVING_BYTES", 1000)
    assert "Try again" in send(ann, bytes(1001))["problem"]
    assert send(ann, saved(UPRIGHT, "PNG")) == {}
