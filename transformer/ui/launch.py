"""`attention-lab serve`: pick a port, start Streamlit, and open a browser once it answers."""

import os
import socket
import time
import webbrowser
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

from streamlit.web.cli import main as streamlit

from ..errors import InputError

HOST = "127.0.0.1"


def serve(port: int | None, open_browser: bool) -> None:
    """Streamlit takes its settings from .streamlit/ beside app.py, from any directory."""
    port = _free_port(port)
    package = Path(__file__).parents[1]
    packed = package / "app" / "app.py"  # where a wheel has it
    app = packed if packed.exists() else package.parent / "app.py"
    if open_browser:  # Streamlit itself opens none for an `st.App`
        Thread(target=_open_when_ready, args=[port], daemon=True).start()
    flags = [f"--server.address={HOST}", f"--server.port={port}", "--server.headless=true"]
    streamlit(["run", str(app), *flags], prog_name="streamlit")


def is_ready(port: int) -> bool:
    """Asked over HTTP, since the port is open some time before the app is ready."""
    connection = HTTPConnection(HOST, port, timeout=60)
    try:
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


def _open_when_ready(port: int) -> None:
    while not is_ready(port):
        time.sleep(0.2)
    webbrowser.open(f"http://{HOST}:{port}")


def _free_port(wanted: int | None) -> int:
    if wanted is not None and not 1 <= wanted <= 65535:
        raise InputError(
            f"The port must be from 1 to 65535, not {wanted}.",
            f"端口应在 1 到 65535 之间，不能是 {wanted}。",
        )
    for port in [wanted] if wanted else range(8501, 8601):
        with socket.socket() as trial:
            # As the server will. On Windows this option would let two servers share a port.
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
            try:
                trial.bind((HOST, port))
            except OSError:
                continue
            return port
    raise InputError(
        f"Port {port} is not available. Choose another with --port.",
        f"端口 {port} 不可用，请用 --port 另选一个。",
    )
