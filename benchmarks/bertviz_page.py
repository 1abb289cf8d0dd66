"""BertViz's model view in a browser with no network."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bertviz import model_view
from playwright.sync_api import Browser, Page, Route

from .npm import npm_file

# BertViz asks a CDN for these. The browser gets them from disk.
_SCRIPTS = {
    "require.min.js": ("requirejs@2.3.6", "require.js"),
    "d3.min.js": ("d3@5.7.0", "dist/d3.min.js"),
    "jquery.min.js": ("jquery@2.2.4", "dist/jquery.min.js"),
}
_PAINTED = """(selector) => new Promise((resolve) => {
  const inner = () => document.querySelector("iframe")?.contentDocument ?? document;
  const check = () => inner().querySelectorAll(selector).length < 144
    ? requestAnimationFrame(check) : setTimeout(resolve);
  requestAnimationFrame(check);
})"""
BERTVIZ_HEAD = ".attn_background"


def empty_page(browser: Browser) -> Page:
    files = {name: npm_file(*place) for name, place in _SCRIPTS.items()}

    def from_disk(route: Route) -> None:
        route.fulfill(path=files[route.request.url.rpartition("/")[2]])

    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.route("https://**/*", from_disk)
    return page


def bertviz_html(attentions: Any, tokens: list[str]) -> str:
    return model_view(attentions, tokens, html_action="return").data


def paint(page: Page, html: str, head: str) -> None:
    """Returns once a frame with 144 elements that match `head` has been painted."""
    with TemporaryDirectory() as folder:  # Playwright cannot send 100 MB as a page's content
        (file := Path(folder, "page.html")).write_text(f"<meta charset=utf-8>{html}", "utf-8")
        page.goto(file.as_uri(), timeout=0)
        page.evaluate(_PAINTED, head)
