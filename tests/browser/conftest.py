import os
import subprocess
import sys
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from benchmarks.serving import APP, chromium, server
from tests import hub

expect.set_options(timeout=20_000)


class Visit:
    """A learner with a browser of their own."""

    def __init__(self, browser, url, **options):
        self.url, self.problems = url, []
        self.context = browser.new_context(
            **{"viewport": {"width": 1366, "height": 768}, "locale": "en-US"} | options
        )
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", self._hear)
        page.on("request", self._watch)
        self.box = page.locator('[data-box="text"]')
        self.translation = page.locator(".translation")
        self.notes = page.locator(".notes")

    def _hear(self, message):
        # On a deep link Streamlit first looks for its endpoints under the page's own path.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.problems.append(message.text)

    def _watch(self, request):
        if not request.url.startswith((self.url, "blob:", "data:")):
            self.problems.append(f"asked another host for {request.url}")

    def open(self, slug="", **query):
        self.page.goto(f"{self.url}/{slug}?{urlencode(query)}")
        expect(self.page.locator("h1")).to_be_visible()
        return self.settle()

    def move(self, slug="", **query):
        """As `open`, through the browser's history, which is much quicker than a fresh load."""
        self.page.evaluate(RETURN_TO, f"{self.url}/{slug}?{urlencode(query)}")
        return self.settle()

    def settle(self):
        """Wait until the page shows what its address says."""
        self.page.wait_for_timeout(60)
        self.page.wait_for_function(SETTLED)
        assert self.page.locator('[data-testid="stException"]').all_inner_texts() == []
        return self.page

    def type(self, text):
        self.box.fill(text)
        expect(self.page.locator('[data-view="notes"]')).to_have_attribute("data-text", text)
        return self.settle()

    def press(self, name, role="button"):
        """A button of the Tools menu is reached through that menu."""
        wanted = self.page.get_by_role(role, name=name, exact=True)
        in_menu = self.page.locator("#lab-tools > button").get_by_text(name, exact=True)
        wanted.or_(in_menu).first.wait_for(state="attached")  # the bar may come after the heading
        if in_menu.count():
            self.page.click('[aria-controls="lab-tools"]')
            # A teacher's button moves out of the menu, to beneath it, once the role is known.
            with suppress(PlaywrightTimeout):
                in_menu.click(timeout=5000)
                return self.settle()
            self.page.keyboard.press("Escape")
        wanted.first.click()
        return self.settle()

    def go_to(self, title):
        """Open a page from the top bar, through its section's menu if it is in one."""
        link = self.page.locator("nav a", has_text=title).first
        if not link.is_visible():
            link.locator("xpath=../../button").click()
        link.click()
        return self.settle()

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))


RETURN_TO = """(url) => {
  history.pushState(null, "", url);
  history.pushState(null, "", url);
  history.back();
}"""
SETTLED = """() =>
  document.querySelector('[data-testid="stApp"]').dataset.testScriptState === "notRunning" &&
  !document.querySelector('[data-stale="true"]') &&
  document.querySelector("[data-key]") &&
  [...document.querySelectorAll('[class*="st-key-views-"]')]
    .every((e) => e.querySelector("[data-drawn]")) &&
  !document.querySelector("[data-key]:not([data-current])")
"""


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def app(published, tmp_path_factory):
    """A server that has already fetched a tiny BERT, GPT-2 and ViT, and whose hub is then gone."""
    with hub.serving(published) as (address, _):
        env = hub.environment(address, tmp_path_factory.mktemp("cache"))
        code = f"import transformer; [*map(transformer.load, {[hub.BERT, hub.GPT2, hub.VIT]})]"
        subprocess.run([sys.executable, "-c", code], env=os.environ | env, check=True)
    with server(*APP, env=env) as running:
        yield running


@pytest.fixture
def visitor(browser, app):
    """Makes visits. Any script error, or request to another host, fails the test."""
    visits = []

    def make(url=app.url, **options):
        visits.append(Visit(browser, url, **options))
        return visits[-1]

    yield make
    for visit in visits:
        visit.context.close()
    assert [problem for visit in visits for problem in visit.problems] == []


@pytest.fixture
def visit(visitor):
    return visitor()
