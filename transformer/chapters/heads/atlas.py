"""Every head of every kind as a scene of an HTML file, or in a notebook."""

import html

from ... import lessons
from ...messages import ENGLISH
from ...page.pictures.html_file import document
from ...page.pictures.view import Data, View
from ...runs.model import Model
from ...runs.sites import KINDS, Site
from ...runs.trace import Trace
from .grid import all_heads


def atlas(model: Model | None, trace: Trace, pinned: Trace | None = None) -> View:
    kinds = [kind for kind in KINDS if Site(kind).point("weights") in trace]
    grids = {kind: all_heads(model, trace, kind) for kind in kinds}
    others = {kind: all_heads(model, pinned, kind) for kind in kinds if pinned is not None}
    return View("heads/atlas", {"grids": grids, "pinned": others})


def saved_heads(model: Model, trace: Trace, pinned: Trace | None) -> list[View]:
    return [atlas(model, trace, pinned)]


def _scene(state: Data, output: str, view: View) -> Data:
    frame = lessons.read(f"{state['lang']}/frame")
    return {
        "title": frame["export_title"],
        "output": output,
        "state": state,
        "query": {"lang": state["lang"]},
        "words": frame["draws"] | lessons.read(f"{state['lang']}/heads")["draws"],
        "views": [{"script": view.path, "data": view.packed()}],
    }


def in_notebook(trace: Trace) -> str:
    """A frame of its own keeps the notebook's styles and scripts apart from ours."""
    view = atlas(None, trace)
    state = {
        "text": "".join(" " * token.opens_word + token.text for token in trace.given).strip(),
        "kind": [*view.data["grids"]][-1],
    } | {"layer": 1, "head": 1, "gloss": 0, "off": "", "style": "heatmap", "pin": ""}
    languages = sorted(lessons.LANGUAGES, key=lambda lang: lang != ENGLISH)
    page = document([_scene(state | {"lang": lang}, trace.output, view) for lang in languages], "")
    style = "width:100%;height:720px;border:0"
    return f'<iframe title="Attention Lab" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
