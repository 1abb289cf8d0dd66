"""Start the server: pick a port, offer the teacher's models, and run Streamlit."""

import errno
import os
import socket
import time
from collections.abc import Callable, Sequence
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from streamlit.web.cli import main as streamlit

from ..errors import InputError
from ..experiments.plan import find
from ..families.loading import load
from ..families.names import OFFERS, shipped_names, short_name
from ..front_end.internals import skip_the_search_for_components
from ..page.scripts import app_folder
from ..system.allocator import keep_freed_memory
from .classroom.browser_library import offer
from .hosting import EVERYWHERE, OFFERED, addresses
from .http.public_url import checked_url
from .jobs.recovery import refuse_if_damaged
from .storage.data_folder import keep_days

LOOPBACK = "127.0.0.1"


def serve(
    port: int | None,
    on_ready: Callable[[str, list[str]], None],
    classroom: bool = False,
    address: str | None = None,
    models: Sequence[str] = (),
    experiments: Sequence[str] = (),
    url: str | None = None,
    lessons: Sequence[str] = (),
) -> None:
    """`on_ready` is given the app's address here, and its addresses for students.

    Streamlit takes its settings from .streamlit/ beside app.py, from any directory.
    """
    keep_freed_memory()  # before any thread has a heap of its own
    host = address or (EVERYWHERE if classroom else LOOPBACK)
    port = _free_port(host, port)
    OFFERED.url = checked_url(url) if url else ""
    OFFERED.classroom = classroom or bool(url)  # whoever comes through a proxy is a student
    keep_days()  # refuses a bad value now
    refuse_if_damaged()
    names = [_offer(model) for model in models]
    OFFERED.experiments = {find(file).name: str(Path(file).resolve()) for file in experiments}
    offered = [offer(file) for file in lessons]
    opening = {"lesson": offered[0]} if offered else {"model": names[0]} if names else {}
    query = f"/?{urlencode(opening)}" if opening else ""
    Thread(target=_when_ready, args=[host, port, query, on_ready], daemon=True).start()
    flags = [f"--server.address={host}", f"--server.port={port}", "--server.headless=true"]
    flags.append("--logger.hideWelcomeMessage=true")  # it would ask the internet for our address
    if OFFERED.url:  # for a proxy that does not pass on the Host header
        flags.append(f"--server.corsAllowedOrigins={'/'.join(OFFERED.url.split('/')[:3])}")
    skip_the_search_for_components()
    streamlit(["run", str(app_folder() / "app.py"), *flags], prog_name="streamlit")


def _offer(source: str) -> str:
    """Put a model in every browser's picker. Returns the name that links know it by."""
    model, path = load(source), Path(source)
    if source in shipped_names():
        return source
    if not path.exists():
        return short_name(source)
    name = path.resolve().name.removesuffix(".safetensors")
    taken = {*shipped_names(), *OFFERS, *OFFERED.models, *OFFERED.published}
    while name in taken or name.startswith("mine-"):
        name = f"own-{name}"
    if path.is_dir():
        OFFERED.published[name] = str(path.resolve())
    else:
        OFFERED.models[name], OFFERED.files[name] = model, str(path.resolve())
    return name


def is_ready(port: int, host: str = LOOPBACK) -> bool:
    """Asked over HTTP, since the port is open some time before the app is ready."""
    connection = HTTPConnection(host, port, timeout=60)
    try:
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


def _when_ready(host: str, port: int, query: str, then: Callable[[str, list[str]], None]) -> None:
    own = LOOPBACK if host == EVERYWHERE else host
    while not is_ready(port, own):
        time.sleep(0.05)
    [url] = addresses(own, port)
    shared = [OFFERED.url] if OFFERED.url else addresses(host, port)
    then(url + query, shared if OFFERED.classroom else [])


def _free_port(host: str, wanted: int | None) -> int:
    if wanted is not None and not 1 <= wanted <= 65535:
        raise InputError.of("cli.port_range", port=wanted)
    for port in [wanted] if wanted else range(8501, 8601):
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            # As the server will. On Windows this option would let two servers share a port.
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
            try:
                trial.bind((host, port))
            except OSError as error:
                if isinstance(error, socket.gaierror) or error.errno == errno.EADDRNOTAVAIL:
                    raise InputError.of("cli.not_our_address", host=host) from None
                continue
            return port
    raise InputError.of("cli.port_taken", port=port)
