"""The one Streamlit component, which hands a view to web/receive.js."""

import zlib
from functools import cache
from typing import Any

import streamlit as st

from ..page.pictures.view import PACKAGE, WEB_FOLDERS


@cache
def web_folder() -> str:
    """Where the server offers our scripts. The name follows their content, so none goes stale."""
    every = (path for folder in WEB_FOLDERS for path in (PACKAGE / folder).rglob("*"))
    files = sorted(path for path in every if path.suffix in (".js", ".css", ".svg"))
    return f"views-{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"


def register() -> Any:
    """Once in each run, since a registration belongs to the server that is running.

    An instance with no data draws nothing, and carries the browser's address to the server.
    """
    loader = f"""
        export default async function ({{ data, parentElement, setStateValue }}) {{
          const script = await import(new URL("{web_folder()}/web/receive.js", location.href));
          if (!data) return script.sendWith(setStateValue);
          return script.receive(parentElement, JSON.parse(new TextDecoder().decode(data)));
        }}
    """
    return st.components.v2.component("attention_lab", js=loader, isolate_styles=False)
