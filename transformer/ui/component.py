"""The one Streamlit component, which hands a view to figures/web/receive.js."""

import zlib
from functools import cache
from typing import Any

import streamlit as st

from ..figures.view import WEB


@cache
def web_folder() -> str:
    """Where the server offers figures/web. The name follows the content, so no copy goes stale."""
    files = sorted(path for path in WEB.rglob("*") if path.is_file())
    return f"figures-{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"


def register() -> Any:
    """Once in each run, since a registration belongs to the server that is running."""
    loader = f"""
        export default async function ({{ data, parentElement }}) {{
          const {{ receive }} = await import(new URL("{web_folder()}/receive.js", location.href));
          return receive(parentElement, JSON.parse(new TextDecoder().decode(data)));
        }}
    """
    return st.components.v2.component("attention_lab", js=loader, isolate_styles=False)
