"""Plotly figures, as plain dictionaries, which are far quicker to build than Figure objects."""

from collections.abc import Mapping
from typing import Any

import torch

from .view import Data

BLUE, ORANGE, GREY, PURPLE = "#3b78e0", "#e07b12", "#8a8f9c", "#9b59e0"
Words = Mapping[str, Any]


def figure_of(traces: list[Data], words: list[str], height: int = 225, **layout: Data) -> Data:
    """`words` are the title and the names of the two axes."""
    title, x, y = words
    axes = {
        axis: {"title": {"text": name, "standoff": 4}} | layout.pop(axis, {})
        for axis, name in (("xaxis", x), ("yaxis", y))
    }
    frame = {
        "title": {"text": title, "font": {"size": 14}, "y": 0.98, "yanchor": "top", "x": 0},
        "height": height,
        "margin": {"l": 64, "r": 8, "t": 46, "b": 0},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": frame | axes | layout}


def curve(x: torch.Tensor, y: torch.Tensor, name: str, colour: str, dash: str = "solid") -> Data:
    line = {"color": colour, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x.tolist(),
        "y": y.tolist(),
        "name": name,
        "line": line,
    }


def as_plot(figure: Data) -> Data:
    """A figure's numbers, in the form that web/draw/plot.js draws and lists."""
    layout = figure["layout"]
    axes = {
        name: {"title": axis["title"]["text"], "log": axis.get("type") == "log"}
        for name, axis in (("x", layout["xaxis"]), ("y", layout["yaxis"]))
    }
    lines = [line for line in figure["data"] if "lines" in line.get("mode", "")]
    curves = [
        {
            "name": line.get("name", ""),
            "points": [(x, y) for x, y in zip(line["x"], line["y"], strict=True) if x is not None],
        }
        for line in lines
        if line.get("name") != ""
    ]
    grid = figure["data"][0].get("z")
    plot = {"title": layout["title"]["text"], "curves": curves} | axes
    return plot if grid is None else plot | {"grid": torch.from_numpy(grid)}
