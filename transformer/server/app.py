"""What the app adds to Streamlit's web server."""

import asyncio
import gc
import mimetypes
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import streamlit as st
import torch
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ..families.names import shipped_names
from ..front_end import internals
from ..front_end.component import web_folder
from ..front_end.screen import StreamlitScreen, browsers_address
from ..page.chapter import chapter
from ..page.host import Host
from ..page.page import Page
from ..page.pictures.view import PACKAGE, WEB_FOLDERS, styles
from ..page.scripts import begin, finish
from ..page.sections import PAGES
from ..page.state import HOME_MODEL
from ..system.allocator import keep_freed_memory
from ..text.pinyin import pinyin
from .browser_host import BrowserHost
from .classroom import teacher
from .hosting import workspaces
from .http.guard import Guard
from .http.routes import routes as api_routes
from .jobs import recovery
from .models.workers import WORKERS
from .own_images import OWN_IMAGES
from .questions.routes import routes as question_routes
from .shared_pages import SharedPages
from .storage import database

MIDDLEWARE = [Middleware(Guard)]
_PAGES = SharedPages[internals.Elements](most=64, seconds=10)


def run_page() -> None:
    """Draw the page that the browser's address names, when it is its turn."""
    with internals.elements_sent_together():
        address = browsers_address()
        host = BrowserHost(st.context.cookies, address.query.get("model", ""), st.context.headers)

        host.stop_if_outdated, drawn = internals.stop_if_outdated, list[Page]()

        def draw() -> internals.Elements | None:
            with host.queue.turn(), internals.capturing() as elements:
                internals.stop_if_outdated()
                drawn.append(page := begin(address, host, StreamlitScreen()))
            return None if page.refusal or page.is_writing or host.is_personal else elements

        if (key := host.sharing_key(address)) is None:
            draw()
        elif elements := _PAGES.reuse_or_draw(key, draw):
            internals.replay(elements)
        for page in drawn:  # by now it has left the queue, and nobody waits to share it
            try:
                finish(page)
            finally:
                page.let_go()
            if page.output and page.output.has_outgrown_the_pictures:
                st.rerun()


def routes() -> list[BaseRoute]:
    """Our views' scripts and their requests, served beside Streamlit's own."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no module is
    prefix = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(
            f"{prefix}/{web_folder()}/styles.css",
            lambda _: Response(styles(), media_type="text/css"),
        ),
        *(
            Mount(f"{prefix}/{web_folder()}/{name}", StaticFiles(directory=PACKAGE / name))
            for name in WEB_FOLDERS
        ),
        Mount(f"{prefix}/lab", routes=[*api_routes(), *teacher.routes(), *question_routes()]),
    ]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    torch.set_num_threads(1)
    keep_freed_memory()
    internals.accept_long_addresses()
    jobs, internals.loop = workspaces(), asyncio.get_running_loop()
    recovery.repair()

    def tidy() -> None:
        OWN_IMAGES.tidy()
        if recovery.is_up_to_date():
            jobs.tidy()
        else:
            recovery.repair()

    chores = [asyncio.create_task(_every(*chore)) for chore in ((20, tidy), (1, database.fold_log))]
    chores.append(asyncio.create_task(_warm_up()))
    try:
        yield
    finally:  # on Ctrl-C and on SIGTERM
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
        jobs.close()
        WORKERS.close()
        database.close()


async def _warm_up() -> None:
    """What the first page needs is loaded while its browser loads Streamlit's scripts. The rest
    waits, since it would slow that page."""

    def for_the_first_page() -> None:
        WORKERS.submit([Host().request(name, "0") for name in HOME_MODEL.values()])
        for slug in PAGES:
            chapter(slug)

    def for_later_pages() -> None:
        pinyin(("好",))  # its tables load on first use
        WORKERS.submit([Host().request(name, "0") for name in shipped_names()])

    try:
        await _in_a_thread(for_the_first_page)
        await asyncio.sleep(2)
        await _in_a_thread(for_later_pages)
    finally:
        gc.freeze()  # torch's millions of objects would slow every collection
        gc.enable()  # `serve` stopped it for the imports


async def _every(seconds: float, chore: Callable[[], None]) -> None:
    while True:
        await asyncio.sleep(seconds)
        await _in_a_thread(chore)


async def _in_a_thread(chore: Callable[[], None]) -> None:
    """Even when it is cancelled, it waits for the chore to end."""
    with ThreadPoolExecutor(1) as thread:
        await asyncio.wrap_future(thread.submit(chore))
