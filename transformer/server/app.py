"""What the app adds to Streamlit's web server."""

import asyncio
import gc
import mimetypes
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import asynccontextmanager

import streamlit as st
import torch
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ..front_end import internals
from ..front_end.component import web_folder
from ..front_end.screen import StreamlitScreen
from ..page.host import Host
from ..page.pictures.view import PACKAGE, WEB_FOLDERS, styles
from ..page.scripts import render
from ..system.allocator import keep_freed_memory
from ..text.pinyin import pinyin
from .browser_host import BrowserHost
from .classroom import teacher
from .hosting import workspaces
from .http.guard import Guard
from .http.routes import routes as api_routes
from .jobs import recovery
from .models.workers import WORKERS
from .questions.routes import routes as question_routes
from .storage import database

MIDDLEWARE = [Middleware(Guard)]


def run_page() -> None:
    """Draw the page that the browser's address names, when it is its turn."""
    with internals.elements_sent_together():
        screen = StreamlitScreen()
        host = BrowserHost(st.context.cookies, screen.address.query.get("model", ""))
        with host.queue.turn():
            internals.stop_if_outdated()
            render(screen.address, host, screen)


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
    host = Host()
    warming = WORKERS.submit([host.request(name, "0") for name in host.names()])
    pinyin(("好",))  # its tables load on first use
    wait(warming)
    jobs, internals.loop = workspaces(), asyncio.get_running_loop()
    recovery.repair()
    gc.collect()
    gc.freeze()  # torch's millions of objects would slow every collection

    def tidy() -> None:
        if recovery.is_up_to_date():
            jobs.tidy()
        else:
            recovery.repair()

    chores = [asyncio.create_task(_every(*chore)) for chore in ((20, tidy), (1, database.fold_log))]
    try:
        yield
    finally:  # on Ctrl-C and on SIGTERM
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)
        jobs.close()
        WORKERS.close()
        database.close()


async def _every(seconds: float, chore: Callable[[], None]) -> None:
    """Once it is cancelled, it waits for the chore that is under way."""
    with ThreadPoolExecutor(1) as thread:
        while True:
            await asyncio.sleep(seconds)
            await asyncio.wrap_future(thread.submit(chore))
