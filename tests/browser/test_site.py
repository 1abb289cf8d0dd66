"""One static site, with a teacher's lesson and model, as its visitors meet it."""

import gzip
import io
import shutil
import zipfile
from contextlib import redirect_stderr
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import transformer
from benchmarks.plain_host import plain_host
from benchmarks.serving import NGINX, free_port, nginx
from run import ROOT
from tests.browser.conftest import RETURN_TO, Visit
from tests.browser.test_firefox import FIREFOX, firefox  # noqa: F401
from tests.browser.test_questions import answer
from tests.drawn import PAGES
from tests.test_revision import notes_in
from transformer import lessons
from transformer.cli import main
from transformer.families.model_file import shipped_file
from transformer.page.chapter import chapter
from transformer.static_site.site_host import SiteHost

LESSON = """title = "Week 3"
[[step]]
title = "Follow the error."
cue = "For the teacher's eyes"
page = "gradients"
[[step]]
title = "My own model."
link = "http://host.test/lab/heads/#model=my+dates&text=3+March+2021"
"""
SETTLED = """() => document.querySelector("[data-failed]") ||
  (document.querySelector(".site-page").dataset.running === "" &&
    !document.querySelector("[data-key]:not([data-current])"))"""
WORDS = {lang: lessons.read(f"{lang}/site") for lang in ("en", "zh")}
PATIENCE = 240_000


class SiteVisit(Visit):
    def open(self, slug="", **query):
        self.page.goto(f"{self.url}/{slug}{'/' * bool(slug)}?{urlencode(query)}")
        return self.settle()

    def move(self, slug="", **query):
        self.page.evaluate(RETURN_TO, f"{self.url}/{slug}{'/' * bool(slug)}#{urlencode(query)}")
        return self.settle()

    def settle(self):
        self.page.wait_for_timeout(60)
        self.page.wait_for_function(SETTLED, timeout=PATIENCE)
        assert self.page.locator("[data-failed]").all_inner_texts() == [], self.problems
        return self.page

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """The site's folder, and what the command said."""
    own, site = tmp_path_factory.mktemp("teacher"), tmp_path_factory.mktemp("www") / "course/lab"
    (own / "week3.toml").write_text(LESSON)
    shutil.copy(shipped_file("dates"), model := own / "my dates.safetensors")
    with redirect_stderr(said := io.StringIO()):
        words = ["--site", site, "--lesson", own / "week3.toml", "--model", model]
        assert main(["export", *map(str, words)]) == 0, said.getvalue()
    return site, said.getvalue()


@pytest.fixture(scope="module")
def host(exported):
    with plain_host(exported[0].parents[1]) as running:
        yield running


@pytest.fixture
def newcomer(browser, host):
    visit = SiteVisit(browser, f"{host.url}/course/lab")
    yield visit
    visit.context.close()


@pytest.fixture(scope="module")
def running(browser, host):
    """Starting Python takes seconds, so most tests share one tab."""
    visit = SiteVisit(browser, f"{host.url}/course/lab", reduced_motion="reduce")
    visit.open("heads", lang="en")
    yield visit
    visit.context.close()


@pytest.fixture
def visit(running):
    yield running
    problems, running.problems = running.problems, []
    assert problems == []


def test_no_file_holds_a_cue_or_a_path_of_the_teachers_machine(exported):
    site, said = exported
    secrets = [
        "teacher's eyes",
        str(site.parents[2]),
        str(ROOT),
        str(Path(pytest.__file__).parents[1]),
    ]
    for file in filter(Path.is_file, site.rglob("*")):
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".bin" else file.read_bytes()
        assert [secret for secret in secrets if secret.encode() in content] == [], file
    assert "Step 1 has no picture" in said and "Step 2" not in said
    licences = (site / "licences.txt").read_text(encoding="utf-8")
    assert all(n in licences for n in ("Mozilla Public", "NumPy Developers", "PYTHON SOFTWARE"))


def test_what_is_typed_before_python_has_loaded_is_kept_and_reaches_no_host(newcomer, host, en_de):
    held, page = [], newcomer.page
    newcomer.context.route("**/worker.js", lambda route: held.append(route))
    host.heard.clear()
    page.goto(f"{newcomer.url}/heads/?text=My+secret")
    expect(page.locator(".drawing").first).to_be_visible()
    expect(newcomer.box).to_have_value("My secret")
    expect(page.locator(".site-status")).to_contain_text("the picture is still of")
    expect(newcomer.translation.locator("p")).to_be_hidden()
    newcomer.box.press("End")
    newcomer.box.press_sequentially(" is a cat.")
    held[0].continue_()
    newcomer.settle()
    expect(newcomer.translation).to_have_text(en_de.run("My secret is a cat.").output)
    expect(newcomer.box).to_be_focused()
    expect(page.locator(".site-status")).to_be_hidden()
    assert page.url == f"{newcomer.url}/heads/#text=My+secret+is+a+cat."
    page.reload()
    expect(newcomer.box).to_have_value("My secret is a cat.")
    assert [one for one in host.heard[1:] if "secret" in one] == newcomer.problems == []


def test_comparing_tokenizers_fetches_no_other_model(visit, host):
    host.heard.clear()
    expect(visit.move("tokens", view="compare", lang="en").locator("main")).to_contain_text("zh-en")
    assert [one for one in host.heard if "/model-" in one] == []


def test_every_view_that_the_site_offers_draws(visit):
    host = SiteHost({}, {})
    offered = [(s, v) for s in PAGES for v in PAGES[s] or [""] if host.can(chapter(s).need_of(v))]
    for number, (slug, view) in enumerate(offered):
        query = {"view": view} if view else {}
        page = visit.move(slug, **query, lang=("en", "zh")[number % 2], open="deeper,code")
        expect(page.locator("h1")).to_be_visible()
        assert page.locator('[data-chapter]:not([data-chapter=""]), [data-chart]').count(), view
        assert not page.locator(".site-note.warning, .unreadable").count(), (slug, view)
    expect(visit.move("model", view="cost").locator(".js-plotly-plot").first).to_be_visible()


def test_the_numbers_are_torchs_and_can_be_saved(visit, zh_en):
    page = visit.move("heads", text="我喜歡讀書。", lang="en", kind="cross", layer=5, head=2)
    page.get_by_role("button", name="Numbers").last.click()
    cells = page.locator("dialog tbody td").all_inner_texts()
    weights = zh_en.run("我喜欢读书。")["decoder.4.cross.weights"][1].flatten().tolist()
    assert [*map(float, cells)] == pytest.approx(weights, abs=2e-4)
    visit.press("Close")
    with page.expect_download() as saved:
        page.get_by_role("button", name="PNG").first.click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")

    visit.press("Share")
    link = page.locator("dialog input").first.input_value()
    assert link.startswith(f"{visit.url}/heads/#") and "model=zh-en" in link
    with page.expect_download(timeout=PATIENCE) as saved:
        page.locator("dialog a").click()
    assert saved.value.path().read_bytes().startswith(b"<!doctype html>")
    visit.press("Close")


def test_a_lesson_passes_a_step_that_needs_the_app_and_opens_the_teachers_model(visit):
    page = visit.move(lang="en")
    visit.press("Week 3", role="link")
    expect(page.locator(".site-note")).to_contain_text("python run.py")
    page.locator('[data-tour="next"]').click()
    visit.settle()
    expect(visit.translation).to_have_text(transformer.load("dates").run("3 March 2021").output)
    expect(page.locator(".chosen-model")).to_have_text("my dates")


def test_a_missed_question_is_kept_and_comes_back(visit):
    page = visit.move("questions", question=1, lang="en")
    answer(page, right=False)
    visit.press("Progress")
    expect(page.locator(".asked li")).to_contain_text(" minutes", timeout=PATIENCE)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Anki").click()
    assert zipfile.is_zipfile(saved.value.path()) and notes_in(saved.value.path().read_bytes())
    assert page.evaluate("Object.keys(localStorage).every((key) => key.endsWith(' /course/lab/'))")


def test_it_opens_again_with_no_network_and_a_new_export_replaces_it(browser, exported, tmp_path):
    """Beside it on the host is another site, which must keep its own."""
    for folder in (tmp_path, tmp_path / "other"):
        shutil.copytree(exported[0], folder, dirs_exist_ok=True)
    with plain_host(tmp_path) as host:
        visit = SiteVisit(browser, f"{host.url}/other")
        page = visit.open("heads", lang="zh")
        page.evaluate("navigator.serviceWorker.ready")
        visit.url = host.url
        visit.open("heads", lang="zh").evaluate("navigator.serviceWorker.ready")
        old = page.evaluate("site.version")
        assert main(["export", "--site", str(tmp_path)]) == 0
        host.sent = 0
        visit.open("masks", lang="zh")
        assert page.evaluate("site.version") != old and host.sent < 2_000_000
        expect(page.get_by_text("Week 3")).to_have_count(0)

        host.is_down, visit.url = True, f"{host.url}/other"
        visit.open("attention", text="我喜欢猫。", lang="zh")
        expect(visit.translation).to_have_text("I like cats.")
        expect(page.get_by_text("Week 3")).to_be_visible()
        page.evaluate(RETURN_TO, f"{visit.url}/heads/#model=en-de&lang=zh")
        expect(page.locator(".site-status")).to_contain_text(WORDS["zh"]["broken"])
        visit.context.close()


@pytest.mark.parametrize("lang", WORDS)
def test_a_file_and_an_old_browser_get_a_plain_message(lang, newcomer, exported):
    page, status = newcomer.page, newcomer.page.locator(".site-status")
    page.goto(f"{(exported[0] / 'index.html').as_uri()}?lang={lang}")
    expect(status).to_have_text(WORDS[lang]["from_file"])
    page.add_init_script("delete window.DecompressionStream")
    page.goto(f"{newcomer.url}/heads/#lang={lang}")
    expect(status).to_have_text(WORDS[lang]["too_old"])


def test_a_download_that_is_cut_short_is_reported_and_not_kept(newcomer, exported):
    [pack] = exported[0].glob("packs/pyodide-wasm-*")
    whole, page = pack.read_bytes(), newcomer.page
    pack.write_bytes(whole[:100_000])
    try:
        page.goto(f"{newcomer.url}/#text=I+like+tea.")
        expect(page.locator(".site-status")).to_contain_text(
            WORDS["en"]["broken"], timeout=PATIENCE
        )
    finally:
        pack.write_bytes(whole)
    with page.expect_navigation():
        page.get_by_role("button", name="Try again").click()
    newcomer.settle()
    expect(newcomer.translation).to_contain_text("Tee")


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_it_runs_behind_nginx_in_a_course_sites_frame_with_no_storage(newcomer, exported):
    port = free_port()
    link = f"http://lab.test:{port}/my%20course/lab/heads?text=I+like+tea."
    frame = f'<iframe src="{link}" width="1300" height="740"></iframe>'
    sites = f"""include /etc/nginx/mime.types;
        server {{ listen 127.0.0.1:{port}; default_type text/html; return 200 '{frame}'; }}
        server {{ listen 127.0.0.1:{port}; server_name lab.test;
          location "/my course/" {{ alias {exported[0].parent}/; }} }}"""
    newcomer.page.add_init_script("""for (const name of ["localStorage", "indexedDB"])
        Object.defineProperty(window, name, { get() { throw new Error("blocked") } })""")
    with nginx(sites, [], port):
        newcomer.page.goto(f"http://course.test:{port}")
        inside = newcomer.page.frame_locator("iframe")
        expect(inside.locator("[data-running]")).to_be_attached(timeout=PATIENCE)
        expect(inside.locator(".translation")).to_contain_text("Tee")
        inside.locator("nav a", has_text="Masks").click()
        expect(inside.locator('[data-chapter="masks"] .drawing').first).to_be_visible()
    assert [one for one in newcomer.problems if f".test:{port}" not in one] == []


@pytest.mark.skipif(not FIREFOX, reason="needs firefox-esr")
@pytest.mark.parametrize("firefox", ["dark"], indirect=True)
def test_it_runs_in_firefox(firefox, host):  # noqa: F811
    from marionette_driver import Wait

    firefox.driver.navigate(f"{host.url}/course/lab/heads/?text=我喜欢猫。")
    Wait(firefox.driver, PATIENCE / 1000, 0.5).until(lambda _: firefox.call(SETTLED))
    assert firefox.find(".translation").text == "I like cats."
    firefox.assert_picture_is_drawn()
    assert firefox.errors() == []


def test_our_own_chat_model_holds_a_conversation(visit):
    page = visit.move("chat", lang="en")
    page.get_by_label("Your next message").fill("1+2+3+4?")
    visit.press("Send")
    expect(page.locator(".said > p")).to_have_text(["7+8+4+7?", "5,9=6", "1+2+3+4?", "3,6=0"])
