"""What the app adds to Streamlit's web server."""

import gc
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
import torch
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from .. import storage
from ..figures.view import WEB
from .component import web_folder
from .models import run, shipped_model


def routes() -> list[Mount]:
    """Our views' scripts, served beside Streamlit's own."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which no module is
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return [Mount("/" + f"{prefix}/{web_folder()}".lstrip("/"), StaticFiles(directory=WEB))]


@asynccontextmanager
async def warm_up(_: st.App) -> AsyncIterator[None]:
    torch.set_num_threads(1)  # the matrices are tiny, and each browser already has a thread
    for name in storage.shipped():
        run(shipped_model(name), "0")
    gc.freeze()  # torch's millions of objects would slow every collection
    yield
