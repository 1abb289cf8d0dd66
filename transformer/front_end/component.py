"""The one Streamlit component, which hands a view to web/receive.js."""

import zlib
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..page.pictures.view import PACKAGE, WEB_FOLDERS, Data, as_json
from .internals import show_component

_NAME = "attention_lab"


@cache
def web_folder() -> str:
    """Where the server offers our scripts. The name follows their content, so none goes stale."""
    every = (path for folder in WEB_FOLDERS for path in (PACKAGE / folder).rglob("*"))
    files = sorted(path for path in every if path.suffix in (".js", ".css", ".svg"))
    return f"views-{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"


@cache
def _script() -> str:
    return f"""
        export default async function ({{ data, parentElement, setStateValue }}) {{
          const script = await import(new URL("{web_folder()}/web/receive.js", location.href));
          if (!data) return script.sendWith(setStateValue);
          return script.receive(parentElement, JSON.parse(new TextDecoder().decode(data)));
        }}
    """


def sent_address() -> str | None:
    """What the browser last sent, through an instance that draws nothing. At first it is None."""
    # Registered in each rerun, since a registration belongs to the server that is running.
    carrier = st.components.v2.component(_NAME, js=_script(), isolate_styles=False)
    sent = carrier(key="address").get("link")
    return str(sent.get("address", "")) if isinstance(sent, dict) else None


def show(message: Data, key: str, place: DeltaGenerator | None = None) -> None:
    show_component(_NAME, _script(), as_json(message).encode(), f"views-{key}", place)
