"""The Pictures page draws what `transformers` finds, and what it claims is true of the real ViT."""

import base64
import io

import numpy
import pytest
import torch
from PIL import Image
from torch.testing import assert_close

import transformer
from tests import hub
from tests.every_view import EveryModelHost
from tests.test_every_view import received
from tests.test_vit import CAT, NEAR, reference
from transformer import lessons
from transformer.chapters.pictures.chosen_patches import shuffled
from transformer.chapters.pictures.examples import EXAMPLES
from transformer.families.folder import describe, read_folder
from transformer.families.hub import on_disk
from transformer.families.names import PICTURE_MODEL
from transformer.page.address import Address
from transformer.page.blocks import Note, Picture
from transformer.page.export import pictures
from transformer.page.frame import notes, pickers
from transformer.page.host import Host
from transformer.page.scripts import render
from transformer.static_site.site_host import SiteHost


class OneModelHost(Host):
    def __init__(self, folder, name=PICTURE_MODEL):
        super().__init__()
        self.take_published({name: describe(folder)})
        self.vit = read_folder(folder, lean=True)

    def open(self, name):
        return self.vit if name in self.picture_models else super().open(name)


def visit(host, **query):
    return render(Address("pictures", {name: str(value) for name, value in query.items()}), host)


def drawn(host, **query):
    return received([*pictures(visit(host, **query).blocks)][-1].data)


def said(page):
    return " ".join(block.text for block in page.blocks if isinstance(block, Note))


def assert_labels(data, theirs, before, after):
    number = {name: at for at, name in theirs.config.id2label.items()}
    for side, logits in (("before", before), ("after", after)):
        chances, rows = logits[0].softmax(-1), data["labels"]
        assert theirs.config.id2label[int(chances.argmax())] in [row["label"] for row in rows]
        for row in rows:
            assert row[side] == pytest.approx(chances[number[row["label"]]].item(), abs=1e-5)


@pytest.fixture(scope="module")
def host(published):
    return OneModelHost(published / hub.VIT)


@pytest.fixture(scope="module")
def theirs(published):
    model, pixels = reference(published / hub.VIT)
    return model, pixels(Image.open(CAT))


def test_a_patch_gets_its_own_row_of_every_head(host, theirs):
    model, pixels = theirs
    weights = model(pixels, output_attentions=True).attentions[1][0]
    for patch in (0, 7, 20):
        assert_close(drawn(host, vit_layer=2, patch=patch)["weights"], weights[:, patch], **NEAR)


def test_positions_are_compared_by_their_cosine(host, theirs):
    table = theirs[0].vit.embeddings.position_embeddings[0, 1:]
    cosines = torch.cosine_similarity(table[:, None], table, dim=-1)
    data = drawn(host, view="positions", patch=7)
    assert_close(data["likeness"], cosines[6], **NEAR)
    tiles = [
        5 * row + column for row in data["tiles"]["down"] for column in data["tiles"]["across"]
    ]
    assert_close(data["tiles"]["likeness"], cosines[tiles], **NEAR)


@pytest.mark.parametrize(
    ("hide", "kept"), [("2-19", [0, 1, 20]), ("1-20", [0]), ("border", [0, 7, 8, 9, 12, 13, 14])]
)
def test_hiding_a_patch_is_leaving_it_out_of_the_sentence(host, theirs, hide, kept):
    model, pixels = theirs
    before = model(pixels).logits
    with model.vit.embeddings.register_forward_hook(lambda _module, _pixels, x: x[:, kept]):
        after = model(pixels).logits
    data = drawn(host, image="cat", hide=hide)
    assert data["hidden"] == [patch for patch in range(21) if patch not in kept]
    assert_labels(data, model, before, after)


def test_shuffling_moves_pixels_and_changes_nothing_if_positions_move_too(host, theirs):
    (model, pixels), order = theirs, shuffled(20, 50, 3)
    moved = pixels.clone()
    for place, patch in enumerate(order):
        (y, x), (row, column) = divmod(place, 5), divmod(patch, 5)
        square = pixels[..., 8 * row : 8 * row + 8, 8 * column : 8 * column + 8]
        moved[..., 8 * y : 8 * y + 8, 8 * x : 8 * x + 8] = square
    before, link = model(pixels).logits, {"shuffle": 50, "seed": 3}
    data = drawn(host, **link)
    assert data["moved"] == 10 and sorted(order) == [*range(20)]
    assert_labels(data, model, before, model(moved).logits)
    shown = Image.open(io.BytesIO(base64.b64decode(data["after"].partition(",")[2])))
    assert abs(numpy.array(shown) / 127.5 - 1 - moved[0].permute(1, 2, 0).numpy()).mean() < 0.03
    assert_labels(drawn(host, **link, places="move"), model, before, before)


def test_an_odd_link_gets_the_nearest_valid_view(host):
    odd = {"vit_layer": 99, "vit_head": -1, "patch": 1e9, "vit": "../x", "image": "/etc/passwd"}
    state = (page := visit(host, view="looks", hide="1-99999999999", **odd)).state
    assert (state.vit_layer, state.vit_head, state.patch, state.hide) == (3, 1, 20, "none")
    assert (state.vit, state.image) == (PICTURE_MODEL, "cat")
    assert page.corrections.keys() == {"hide", *odd}
    assert visit(host, hide="9,3,4-6,5").state.hide == "3-6,9"


def test_a_model_with_no_classifier_looks_but_has_no_label_to_change(tmp_path):
    hub.make_vit(tmp_path, "ViTModel")
    host = OneModelHost(tmp_path, "mine")
    assert drawn(host)["answer"] is None and visit(host, model="mine").corrections == {}
    assert "no classifier" in said(visit(host, view="shuffle"))


def test_with_no_model_it_says_what_is_needed():
    for is_alone in (False, True):
        (host := Host()).opens_models = is_alone
        page = visit(host)
        [offer] = [
            b.view.data for b in page.blocks if isinstance(b, Picture) and b.key == "downloads"
        ]
        assert "not on this machine" in said(page) and offer["may"] == is_alone
        assert [one["repository"] for one in offer["offers"]] == [hub.VIT]
    assert "needs the full app" in said(visit(SiteHost({}, {})))


def test_the_sentence_pages_do_not_list_it_and_lead_a_link_to_it_here(published):
    page = render(Address("heads", {"model": hub.VIT}), EveryModelHost(published))
    assert page.state.model == "en-de" and "vit" not in str(pickers.pickers(page)["models"])
    [note] = notes.about_link(page)
    assert "reads images" in note["text"] and note["page"] == "pictures"


def test_each_example_is_small_and_credited():
    assert {path.stem for path in CAT.parent.iterdir()} == {*EXAMPLES}
    for name in EXAMPLES:
        assert CAT.with_stem(name).stat().st_size < 40_000
        assert lessons.read("en/pictures")["draws"][f"credit_{name}"].endswith(("CC0", "domain"))


@pytest.fixture(scope="module")
def real():
    transformer.load(hub.VIT)
    return OneModelHost(on_disk(hub.VIT))


ROWS, COLUMNS = torch.arange(196) // 14, torch.arange(196) % 14
DISTANCES = torch.hypot((ROWS[:, None] - ROWS).float(), (COLUMNS[:, None] - COLUMNS).float())


def likeliest(data, side):
    row = max(data["labels"], key=lambda row: row[side])
    return row["label"], row[side]


@pytest.mark.download
def test_it_opens_on_one_eye_looking_at_the_other(real):
    data, state = drawn(real), visit(real, view="positions").state
    other_eye = data["weights"][state.vit_head - 1, 1:].view(14, 14)[5:8, 9:12]
    assert state.patch == 5 * 14 + 4 and other_eye.sum() > 0.3
    assert data["answer"]["label"] == "Egyptian cat"
    assert len(real.vit.labels) == 1000 and "person" not in ", ".join(real.vit.labels).split(", ")


@pytest.mark.download
@pytest.mark.parametrize("name", EXAMPLES)
def test_early_heads_look_near_or_far_and_the_last_all_look_far(real, name):
    trace = real.vit.run(CAT.with_stem(name))
    for layer in (0, 1, 2, 11):
        weights = trace[f"encoder.{layer}.self.weights"][:, 1:, 1:]
        reach = ((weights * DISTANCES).sum(-1) / weights.sum(-1)).mean(-1)
        assert reach.min() > 6 if layer == 11 else reach.min() < 2 and reach.max() > 6


@pytest.mark.download
def test_every_position_is_most_like_a_neighbour_and_has_its_cross(real):
    table = real.vit.network.learned.weight[1:]
    cosines = torch.cosine_similarity(table[:, None], table, dim=-1).fill_diagonal_(torch.nan)
    assert DISTANCES[range(196), cosines.nan_to_num(-1).argmax(1)].eq(1).all()
    in_line = (ROWS[:, None] == ROWS) | (COLUMNS[:, None] == COLUMNS)
    near, far = (cosines.where(some, torch.nan).nanmean(1) for some in (in_line, ~in_line))
    assert (near > far + 0.3).all()


@pytest.mark.download
def test_the_label_changes_on_opening_and_the_questions_have_the_right_answers(real):
    for view, label in (("hide", "espresso"), ("shuffle", "Egyptian cat")):
        data = drawn(real, view=view)
        assert likeliest(data, "before")[0] == label != likeliest(data, "after")[0]
    moving, half = (one["link"] for one in lessons.read("en/pictures")["question"])
    assert all(abs(row["before"] - row["after"]) < 1e-4 for row in drawn(real, **moving)["labels"])
    label, chance = likeliest(drawn(real, **half), "after")
    assert label == "espresso" and chance > 0.95
