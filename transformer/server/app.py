"""What the app adds to Streamlit's web server."""

import asyncio
import gc
import mimetypes
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
import torch
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ..errors import InputError
from ..messages import language_for
from ..text.pinyin import pinyin
from ..ui import streamlit_internals
from ..ui.component import web_folder
from ..ui.frame import HOST
from ..ui.host import Host
from ..ui.navigation import current_page
from ..views.kit.view import WEB, styles
from . import database, teacher
from .allocator import keep_freed_memory
from .browser_host import BrowserHost
from .guard import Guard
from .hosting import workspaces
from .jobs import recovery
from .model_workers import WORKERS
from .questions.routes import routes as question_routes
from .routes import routes as api_routes

MIDDLEWARE = [Middleware(Guard)]


def run_page(folder: Path) -> None:
    """The script in `folder` that the address names, when it is its turn."""
    HOST.set(host := BrowserHost(st.context.cookies, st.query_params.get("model", "")))
    with host.queue.turn(), streamlit_internals.elements_sent_together():
        _unless_refused(current_page(folder).run)
        while host.afterwards:  # emptied, or host and page would keep each other's traces alive
            _unless_refused(host.afterwards.pop())


def _unless_refused(draw: Callable[[], None]) -> None:
    try:
        draw()
    except InputError as error:  # a run that a page asked for beside its own has failed
        st.warning(error.worded(language_for(st.query_params.get("lang", st.context.locale or ""))))


def routes() -> list[BaseRoute]:
    """Our views' scripts and their requests, served beside Streamlit's own."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no module is
    prefix = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(
            f"{prefix}/{web_folder()}/styles.css",
            lambda _: Response(styles(), media_type="text/css"),
        ),
        Mount(f"{prefix}/{web_folder()}", StaticFiles(directory=WEB)),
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
    jobs, streamlit_internals.loop = workspaces(), asyncio.get_running_loop()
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
