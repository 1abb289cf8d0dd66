"""The waves of the position table, as Plotly figures."""

import torch

from ...model.positions import sinusoids
from ...page.pictures.charts import BLUE, GREY, ORANGE, Words, curve, figure_of
from ...page.pictures.view import Data
from .tables import period

_DIVERGING = [[0, ORANGE], [0.5, "rgba(138,143,156,0.08)"], [1, BLUE]]


def position_table(length: int, d_model: int, base: float, words: Words) -> Data:
    heatmap = {
        "type": "heatmap",
        "z": sinusoids(torch.arange(length), d_model, base).numpy(),
        "zmin": -1,
        "zmax": 1,
        "colorscale": _DIVERGING,
        "colorbar": {"thickness": 10},
        "hovertemplate": "PE(%{y}, %{x}) = %{z:.3f}<extra></extra>",
    }
    return figure_of([heatmap], words["chart_table"], yaxis={"autorange": "reversed"})


def position_curves(length: int, d_model: int, base: float, pair: int, words: Words) -> Data:
    """The sine and cosine of pair i: dimensions 2i and 2i + 1."""
    positions = torch.linspace(0, length - 1, 8 * length)
    table = sinusoids(positions, d_model, base)
    waves = zip(range(2 * pair, d_model), ("sin", "cos"), (BLUE, ORANGE), strict=False)
    curves = [curve(positions, table[:, i], f"{i}: {name}", colour) for i, name, colour in waves]
    return figure_of(curves, words["chart_curves"], yaxis={"range": [-1.1, 1.1]})


def position_similarity(length: int, d_model: int, base: float, words: Words) -> Data:
    """PE(pos) · PE(pos + k) against k, from two places, to show that only k matters."""
    middle, distance = length // 2, torch.arange(length)
    curves = []
    for start, colour, dash in ((0, BLUE, "solid"), (middle, ORANGE, "dot")):
        table = sinusoids(start + distance, d_model, base)
        curves.append(curve(distance, table @ table[0], f"pos = {start}", colour, dash))
    return figure_of(curves, words["chart_similarity"])


def position_rotation(d_model: int, base: float, pair: int, shift: int, words: Words) -> Data:
    """One pair of dimensions as a point on a circle, at positions `shift` apart."""
    pair = min(pair, d_model // 2 - 1)
    positions = shift * torch.arange(5)
    sin, cos = sinusoids(positions, d_model, base)[:, 2 * pair : 2 * pair + 2].T
    turn = torch.linspace(0, 2 * torch.pi, 80)
    hands = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [value for x in sin.tolist() for value in (0, x, None)],
        "y": [value for y in cos.tolist() for value in (0, y, None)],
        "line": {"color": BLUE},
        "hoverinfo": "skip",
    }
    names: Data = {
        "type": "scatter",
        "mode": "text",
        "text": [f"pos {p}" for p in positions.tolist()],
    }
    names |= {"x": (1.6 * sin).tolist(), "y": (1.25 * cos).tolist(), "hoverinfo": "skip"}
    degrees = 360 * shift / period(2 * pair, d_model, base)
    title, *axes = words["chart_rotation"]
    figure = figure_of(
        [curve(turn.sin(), turn.cos(), "", GREY, "dot") | {"hoverinfo": "skip"}, hands, names],
        [title.format(shift=shift, degrees=f"{degrees:.3g}"), *axes],
        yaxis={"scaleanchor": "x", "range": [-1.45, 1.45]},
    )
    figure["layout"] |= {"showlegend": False, "margin": {"l": 64, "r": 8, "t": 24, "b": 0}}
    return figure
