"""A link that names no view shows the page's first, so ours name the view that they mean."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect


def test_a_switch_keeps_the_first_view_and_the_map_names_its_own(visit):
    page = visit.open("attention", text="I like tea.", off="scale", layer=2)
    expect(page.locator('[data-view="reads"]')).to_be_visible()

    def view_of(part):
        link = page.locator(f'[data-part="{part}"]').first.get_attribute("href")
        return dict(parse_qsl(urlsplit(link).query)).get("view")

    parts = ("encoder", "cross", "cross-norm", "encoder-ffn", "encoder-positions", "softmax")
    assert [*map(view_of, parts)] == ["query", "query", "norm", "ffn", None, None]
