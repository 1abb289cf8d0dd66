"""What is drawn, and what pointing and clicking do to it."""

import re

import pytest
from playwright.sync_api import expect

from tests.drawn import CHAPTERS, PAGES

VIEWS = [(slug, view) for slug, views in CHAPTERS.items() for view in views or [""]]
PICTURE = ".drawing, .js-plotly-plot, .tasks"
TEXT = "我昨天在图书馆见到了她。"
MARKUP = "<s> <b>a</b> $x$ *y* :red[z] ![p](q) %{x}"

NONSENSE = """() => document.querySelector('[data-testid="stMain"]').innerHTML
  .replace(/;base64,[^"]*/g, "")
  .match(/NaN|undefined|Infinity|<b>a|src="q"/)?.[0]"""
# Pairs of upright labels that overlap, and labels that leave their drawing.
COLLISIONS = """() => [...document.querySelectorAll(".drawing svg")].flatMap((svg) => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent);
  const boxes = texts.map((text) => text.getBoundingClientRect());
  const cut = (b) =>
    b.left < frame.left - 2 || b.right > frame.right + 2 ||
    b.top < frame.top - 4 || b.bottom > frame.bottom + 4;
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
  const upright = texts.map((text) => !text.hasAttribute("transform"));
  return texts.flatMap((text, i) => [
    ...(cut(boxes[i]) ? [`cut: ${text.textContent}`] : []),
    ...texts.filter((_, j) => j < i && upright[i] && upright[j] && meet(boxes[i], boxes[j]))
      .map((other) => `${text.textContent} over ${other.textContent}`),
  ]);
})"""


def tour_of_views(visit, **query):
    """Open every view that draws the sentence. Returns the labels that collide."""
    page, faults = visit.page, []
    for slug, view in VIEWS:
        if view in ("pencil", "table", "kinds", "cost"):
            continue
        visit.move(slug, **query, **{"view": view} if view else {})
        says_why = slug == "output" and "bert" in query.get("model", "")
        shown = page.get_by_text("has no decoder") if says_why else page.locator(PICTURE)
        if view == "beam" and "target" in query and not says_why:
            shown = page.get_by_text("nothing to search for")
        expect(shown.first).to_be_visible()
        assert page.evaluate(NONSENSE) is None, (slug, view)
        if "off" not in query:
            faults += [(slug, view, fault) for fault in page.evaluate(COLLISIONS)]
    return faults


@pytest.mark.parametrize(("lang", "scheme"), [("en", "light"), ("zh", "dark")])
def test_every_view_fits_the_first_screen(visitor, lang, scheme):
    visit = visitor(color_scheme=scheme, reduced_motion="reduce")
    page = visit.open(lang=lang)
    text, faults = visit.box.input_value(), []
    others = [("train", "task"), ("experiments", ""), *(("family", v) for v in PAGES["family"])]
    for slug, view in VIEWS + others:
        text = "the cat" if slug == "family" else text  # the tiny BERT has few words
        visit.move(slug, lang=lang, text=text, reveal=1, **{"view": view} if view else {})
        picture = page.locator(PICTURE).first.bounding_box()
        if picture["y"] + picture["height"] > 768 or page.locator("h1").bounding_box()["y"] > 150:
            faults.append((slug, view, picture))
        faults += [(slug, view, fault) for fault in page.evaluate(COLLISIONS)]
    assert faults == []


@pytest.mark.parametrize(
    "query",
    [
        {"text": "好"},
        {"text": "我喜欢读书，" * 10 + "他也是。"},
        {"text": MARKUP, "target": MARKUP, "second": MARKUP, "pin": MARKUP},
        {"text": "Tom", "off": "head,norm,residual,ffn,scale,positions,causal,padding"},
        {"text": "I like tea.", "off": "norm,scale", "method": "top-p", "kind": "decoder"},
    ],
    ids=["one token", "64 tokens", "markup", "all off", "no norm"],
)
def test_every_view_draws_an_awkward_input(visitor, query):
    visit = visitor(reduced_motion="reduce")
    visit.open(**query)
    assert tour_of_views(visit, **query) == []


def test_markup_stays_text(visit):
    page = visit.open("heads", text=MARKUP, target=MARKUP, kind="encoder", model="en-de", gloss=0)
    assert "".join(page.locator("[data-showing] .row").all_text_contents()) == MARKUP.replace(
        " ", ""
    )
    assert visit.translation.inner_text().replace(" ", "") == MARKUP.replace(" ", "")
    page.locator("[data-showing] .row").first.hover()
    expect(page.locator("#lab-tip")).to_contain_text("<")


def test_a_heatmap_shows_the_models_weights_the_right_way_round(visit, zh_en):
    pair = {"text": "妈妈看看我", "target": "Look at me, please."}
    page = visit.open("heads", **pair, layer=4, head=2, gloss=0)
    rows, columns = page.locator("[data-showing] .row"), page.locator("[data-showing] .column")
    expect(columns).to_have_text(list("妈妈看看我"))
    expect(rows).to_have_text(
        ["<s> → Look", "Look → at", "at → me", "me → ,", ", → please", "please → .", ". → </s>"]
    )
    assert rows.first.bounding_box()["y"] < rows.last.bounding_box()["y"]
    shown = [float(number) for number in page.locator("[data-showing] .number").all_text_contents()]
    weights = zh_en.run(**pair)["decoder.3.cross.weights"][1]
    assert shown == pytest.approx(weights.flatten().tolist(), abs=0.0051)


def test_masked_cells_are_hatched_however_small_the_other_weights(visit):
    page = visit.open("heads", text="你好", target="Hello there.", kind="decoder")
    fills = page.locator("[data-showing] .cells .fades").evaluate_all(
        "all => all.map(e => getComputedStyle(e).fill)"
    )
    assert ["hatch" in fill for fill in fills] == [
        key > query for query in range(4) for key in range(4)
    ]


def test_pointing_lights_a_token_everywhere_without_the_server(visit):
    sent = []
    visit.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
    )
    page = visit.open("attention", text=TEXT, view="matrices", kind="encoder")
    before = len(sent)
    page.locator('.row[data-points="s4"]').first.hover()
    assert set(page.locator(".token.lit").all_text_contents()) == {"图"}
    surface = page.locator('[data-name="scores"] .surface')
    size = surface.bounding_box()
    surface.hover(position={"x": size["width"] * 7.5 / 12, "y": size["height"] * 11.5 / 12})
    assert set(page.locator(".token.lit").all_text_contents()) == {"。", "见"}
    assert len(sent) == before > 0


def test_a_cell_is_chosen_by_keyboard_and_its_arithmetic_written_out(visit, zh_en):
    page = visit.open(
        "attention", text=TEXT, view="matrices", kind="encoder", layer=1, head=1, query=1, key=1
    )
    page.locator('[data-name="weights"] .surface').focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    weight = zh_en.run(TEXT)["encoder.0.self.weights"][0, 1, 2]
    expect(page.locator(".sums")).to_contain_text(f"= {weight:.3f}")
    assert (visit.query["query"], visit.query["key"]) == ("2", "3")


def test_the_pencil_example_follows_what_is_typed(visit):
    page = visit.open("attention", view="pencil", query=1, key=1)
    cell = page.get_by_label("Q, row 1, column 1")
    cell.fill("")
    cell.press_sequentially("1/2", delay=40)
    expect(page.locator(".sums")).to_contain_text("0.50×1.00 + 0.00×0.00 = 0.50")
    cell.fill("abc")
    expect(page.get_by_role("alert")).to_contain_text("Q, row 1, column 1: “abc”")
    expect(cell).to_be_focused()


def test_heads_can_be_switched_off_pinned_and_sorted(visit):
    page = visit.open("heads", view="grid", text=TEXT)
    for head in ("1.2", "5.8"):
        page.click(f'[data-head="{head}"]', modifiers=["Shift"])
    expect(page.locator(".thumbnail.silent")).to_have_count(2)
    expect(visit.notes).to_contain_text("Heads · Cross · layer 5 · head 8")
    expect(page.locator(".pair p")).to_have_count(2)
    visit.press("Pin sentence")
    expect(visit.type("我喜欢猫").locator('[data-view="head"] .matrix')).to_have_count(2)
    page.get_by_text("a sortable table").click()
    visit.press("Entropy")
    entropy = [float(cell) for cell in page.locator("tbody td:nth-child(3)").all_text_contents()]
    assert len(entropy) == 48 and entropy == sorted(entropy, reverse=True)
    page.get_by_text("Each head's own matrices").click()
    expect(page.locator('[data-view="concat"]')).to_contain_text("owns 16 columns")
    page.get_by_text("Show the code").click()
    expect(page.get_by_text("def keys_values")).to_be_visible()


def test_decoding_plays_in_the_browser_and_a_word_can_be_forced(visit):
    sent = []
    visit.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
    )
    page = visit.open("output", view="steps", text=TEXT, step=1)
    before = len(sent)
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".player .count")).to_contain_text("3 /")
    assert len(sent) == before
    visit.press("Pause")
    visit.move("output", view="steps", text=TEXT, step=1)
    second = page.locator(".choice").nth(1)
    word = second.get_attribute("aria-description").removeprefix("Force ")
    second.click()
    expect(visit.translation).to_have_text(re.compile(f"^{word}"))


def test_the_map_lights_up_as_a_token_is_followed(visit):
    page = visit.open("model", view="follow", side="target", token=2)
    lit = []
    for _ in range(5):
        lit.append(page.locator(".map .here").last.get_attribute("data-part"))
        visit.press("One step on")
    assert lit == [
        "decoder-embedding",
        "decoder-positions",
        "decoder-norm",
        "cross-norm",
        "decoder-ffn-norm",
    ]


def test_sliders_resize_the_model(visit):
    page = visit.open("model", view="sizes")
    page.locator('[data-control="heads"] input').press("ArrowRight")
    expect(page.locator(".drawing")).to_contain_text("weights 16×")
    totals = page.locator("tr.chosen td").all_text_contents()
    assert totals[0] == totals[1] and totals[2:] == ["63,082,496", "214,245,376"]
    visit.move("model", view="sizes", text="Hi", d_model=100, heads=7)
    expect(page.get_by_role("alert")).to_contain_text("100 is not divisible by 7")


def test_a_question_is_answered_then_shown(visit):
    page = visit.open("positions")
    expect(page.get_by_text("a sum ignores order")).to_have_count(0)
    visit.press("They all become one and the same vector")
    expect(page.locator(".options .right")).to_contain_text("The same vectors")
    visit.press("See it in the model →", "link")
    expect(page.locator(".verdict")).to_contain_text("only swapped places")


def test_each_thumbnail_has_its_heads_shades(visit, zh_en):
    page = visit.open("heads", text=(text := "我喜欢读书。"), model="zh-en", kind="decoder")
    weights = zh_en.run(text)["decoder.1.self.weights"][2]
    drawn = page.evaluate(
        """(count) => {
          const { x, y, width } = document.querySelector('[data-head="2.3"] rect').getBBox();
          const paths = [...document.querySelectorAll(".still .cells path")];
          const middles = [...Array(count).keys()].map((at) => ((at + 0.5) * width) / count);
          return middles.map((down) => middles.map((across) => paths
            .filter((path) => path.isPointInFill(new DOMPoint(x + across, y + down)))
            .map((path) => path.matches(".masked") ? -1 : +path.getAttribute("fill-opacity"))));
        }""",
        len(weights),
    )
    for row, cells in enumerate(drawn):
        for column, shades in enumerate(cells):
            right = -1 if column > row else weights[row, column].item() ** 0.7
            assert len(shades) <= 1 and sum(shades) == pytest.approx(right, abs=0.013)
