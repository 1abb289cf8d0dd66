"""The web server around the app."""

import gc
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
import torch
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from .. import storage
from ..errors import InputError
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


def serve(port: int | None, open_browser: bool) -> None:
    """`streamlit run app.py`, which takes its settings from .streamlit/ beside that file."""
    from streamlit.web.cli import main

    if port is not None and not 1 <= port <= 65535:
        raise InputError(
            f"The port must be from 1 to 65535, not {port}.",
            f"端口应在 1 到 65535 之间，不能是 {port}。",
        )
    package = Path(__file__).parents[1]
    packed = package / "app" / "app.py"  # where a wheel has it
    app = packed if packed.exists() else package.parent / "app.py"
    flags = ["--server.address=127.0.0.1", f"--server.headless={not open_browser}"]
    flags += [f"--server.port={port}"] * (port is not None)
    main(["run", str(app), *flags], prog_name="streamlit")
