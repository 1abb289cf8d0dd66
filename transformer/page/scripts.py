"""From an address to its page, by running that page's script."""

from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from types import CodeType

from .address import Address
from .blocks import Grown, Screen
from .chapter import chapter
from .frame import VISIT, PageEndsError, Visit
from .host import Host
from .page import Page
from .sections import PAGES


def app_folder() -> Path:
    """Where app.py, pages/ and .streamlit/ are: inside the package in a wheel, else beside it."""
    package = Path(__file__).parents[1]
    return package / "app" if (package / "app" / "app.py").exists() else package.parent


@cache
def _script(slug: str) -> CodeType:
    # Two threads can deadlock if one imports a chapter while the other imports one of its files.
    for one in PAGES:
        chapter(one)
    file = app_folder() / "pages" / f"{slug or 'start'}.py"
    return compile(file.read_bytes(), file, "exec")


def render(address: Address, host: Host, screen: Screen | None = None) -> Page:
    """The finished page. A `screen` is given its blocks, some of them before it is finished."""
    finish(page := begin(address, host, screen))
    return page


def begin(address: Address, host: Host, screen: Screen | None = None) -> Page:
    """The whole page, but for what a published model has yet to write."""
    token = VISIT.set(visit := Visit(address, host, screen))
    try:
        with suppress(PageEndsError), visit.refusals():
            exec(_script(address.page if address.page in PAGES else ""), {})
        return visit.finished()
    except BaseException:  # such as a rerun that the learner has moved on from
        if visit.page:
            visit.page.let_go()
        raise
    finally:
        VISIT.reset(token)


def finish(page: Page) -> None:
    """Show that text as it comes."""
    with closing(page.write_on()) as news:
        for _ in news:
            pictures = page.grown()
            if page.screen:
                page.screen([Grown(pictures)])
