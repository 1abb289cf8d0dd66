"""Views as one HTML file that needs no server and no network. offline/ is its frame."""

import base64
import gzip
import html
import json
import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from .view import PACKAGE, Data, styles

RELATIVE_IMPORT = re.compile(r'(?<=from ")\.[\w./]+(?=")')
_PAGE = """<!doctype html>
<html lang="{lang}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Attention Lab</title><link rel="icon" href="data:,"></head>
<body><main id="scene"></main><footer>{credit}</footer>
<script type="text/plain" id="scenes">{scenes}</script>
<script type="text/plain" id="code">{code}</script>
<script>{start}</script></body></html>
"""


def document(scenes: list[Data], credit: str) -> str:
    """The first scene opens. Scenes travel compressed, so no text of theirs is ever markup."""
    views = {f"{view['script']}.js" for scene in scenes for view in scene.get("views", ())}
    for scene in scenes[1:]:  # what equals the first scene's data is stored once
        for view, first in zip(scene["views"], scenes[0]["views"], strict=False):
            view["data"] = None if view["data"] == first["data"] else view["data"]
    return _PAGE.format(
        lang=scenes[0]["state"]["lang"],
        credit=html.escape(" · ".join(filter(None, ["Attention Lab", credit]))),
        scenes=_compressed(scenes),
        code=_code(*sorted(views)),
        start=_text("web/offline/start.js"),
    )


def _compressed(data: object) -> str:
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    return base64.b64encode(packed).decode()


def _text(name: str) -> str:
    return (PACKAGE / name).read_text(encoding="utf-8")


@lru_cache(8)
def _code(*views: str) -> str:
    modules = _modules(["web/offline/page.js", *views])
    return _compressed({"styles": styles() + _text("web/offline/page.css"), "modules": modules})


def _modules(wanted: Iterable[str]) -> dict[str, str]:
    """These scripts and all that they import, by name. A file has its own link.js."""
    found: dict[str, str] = {}
    pending = list(wanted)
    while pending:
        if f"lab/{(name := pending.pop())}" in found:
            continue

        def renamed(match: re.Match[str], folder: str = posixpath.dirname(name)) -> str:
            path = posixpath.normpath(posixpath.join(folder, match[0]))
            pending.append("web/offline/link.js" if path == "web/address/link.js" else path)
            return f"lab/{pending[-1]}"

        source = RELATIVE_IMPORT.sub(renamed, _text(name))
        found[f"lab/{name}"] = source.replace("import(`../", "import(`lab/")
    return found
