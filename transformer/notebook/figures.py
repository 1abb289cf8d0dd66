"""One point of a trace as a Plotly figure."""

import html
import math
from numbers import Integral

import numpy as np
import plotly.graph_objects as go

from .. import lessons
from ..errors import InputError
from ..messages import fill, terminal_language
from ..page.pictures.charts import BLUE, GREY, ORANGE
from ..page.pictures.view import Data
from ..runs.trace import Trace
from .axes import Array, Axis, labelled

_SHARES = ("weights", "mask", "probabilities", "router", "shares")  # all from 0 to 1
_UNSIGNED = [[0, "#ffffff"], [0.3, "#8fb3f0"], [1, "#123c94"]]
_SIGNED = [[0, "#8a4100"], [0.25, ORANGE], [0.5, "#ffffff"], [0.75, BLUE], [1, "#123c94"]]
_LIKELIEST = 30  # of a vocabulary or a long list of labels, how many are drawn
_ACROSS = 4  # heads side by side
_WIDTH, _LINE = 900, 14  # in pixels: a usual notebook, and one line of labels


def plot(trace: Trace, name: str, head: int | None) -> go.Figure:
    numbers, axes = labelled(trace, name)
    words = lessons.read(f"{terminal_language()}/notebook")
    heads = _chosen_heads(name, len(numbers) if len(axes) == 3 else 0, head)
    titles = [words["axes"][axis.name] for axis in axes]
    if axes[-1].name in ("vocabulary", "label") and (count := numbers.shape[-1]) > _LIKELIEST:
        kept = _likeliest(numbers)
        numbers = numbers[..., kept]
        axes[-1] = axes[-1]._replace(labels=[str(axes[-1].labels[at]) for at in kept])
        titles[-1] = fill(words["likeliest"], axis=titles[-1], shown=len(kept), count=count)

    figure = go.Figure(layout={"template": "plotly_white", "title": name})
    is_share = name.rpartition(".")[2] in _SHARES
    if len(axes) == 1:
        figure.add_bar(x=np.arange(len(numbers)), y=numbers, marker_color=BLUE, name="")
        across = _ticks(axes[0], _WIDTH) | {"title": titles[0]}
        return figure.update_layout(xaxis=across, yaxis_range=[0, 1] if is_share else None)

    panels = numbers[heads] if heads else numbers[None]
    names = [f"{titles[0]} {axes[0].labels[one]}" for one in heads]
    _add_heatmaps(figure, panels.astype(np.float32), names, axes[-2:], titles[-2:])
    if name.endswith(".weights") and (mask := name.removesuffix("weights") + "mask") in trace:
        _cover_masked(figure, ~labelled(trace, mask)[0][heads] & (panels == 0), words["masked"])
    return figure.update_layout(coloraxis=_colours(panels, is_share))


def _chosen_heads(name: str, count: int, head: int | None) -> list[int]:
    """Of the `count` heads here. A point with none is one matrix, which passes as head 0."""
    if head is None or (head == 0 and not count):
        return list(range(count))
    if not count:
        raise InputError.of("notebook.no_heads", name=repr(name))
    if not isinstance(head, Integral) or not 0 <= head < count:
        raise InputError.of("notebook.head", name=repr(name), last=count - 1, head=repr(head))
    return [int(head)]


def _likeliest(scores: Array) -> list[int]:
    """Every row's best column, in the rows' order; then the next best, while there is room."""
    ranked = np.argsort(-np.atleast_2d(scores), axis=-1)[:, :_LIKELIEST].T.tolist()
    columns = list(dict.fromkeys(column for rank in ranked for column in rank))
    return columns[: max(_LIKELIEST, len(set(ranked[0])))]


def _add_heatmaps(
    figure: go.Figure, panels: Array, names: list[str], axes: list[Axis], titles: list[str]
) -> None:
    """A grid of panels that zoom together, with labels along its left and bottom edges."""
    with_every_label = _WIDTH // (_LINE * panels.shape[2])  # so many fit side by side
    across = min(_ACROSS, len(panels), with_every_label if with_every_label > 1 else _ACROSS)
    down = math.ceil(len(panels) / across)
    tall = min(max(180, (_LINE + 4) * panels.shape[1]), _WIDTH / min(across, 3))
    gaps = {"horizontal_spacing": 0.02, "vertical_spacing": 40 / (down * (tall + 40))}
    figure.set_subplots(down, across, subplot_titles=names, **gaps)
    figure.update_layout(height=round(down * (tall + 40)) + 160)
    hover = "%{y} → %{x}<br>%{z:.4~g}<extra></extra>"
    x, y = (np.arange(len(axis.labels)) for axis in reversed(axes))
    sides = _ticks(axes[1], _WIDTH / across), _ticks(axes[0], tall) | {"autorange": "reversed"}
    for at, panel in enumerate(panels):
        place = {"row": at // across + 1, "col": at % across + 1}
        figure.add_heatmap(z=panel, x=x, y=y, coloraxis="coloraxis", hovertemplate=hover, **place)
        is_lowest, is_first = at + across >= len(panels), at % across == 0
        figure.update_xaxes(sides[0] | _edge(is_lowest, titles[1]), **place)
        figure.update_yaxes(sides[1] | _edge(is_first, titles[0]), **place)
    if len(panels) > 1:
        figure.update_xaxes(matches="x").update_yaxes(matches="y")


def _edge(is_labelled: bool, title: str) -> Data:
    frame = {"showline": True, "mirror": True, "linecolor": GREY, "showgrid": False}
    labels = {"showticklabels": is_labelled, "title": title if is_labelled else None}
    return frame | labels | {"zeroline": False}


def _ticks(axis: Axis, pixels: float) -> Data:
    """Labels stand on positions, so that equal ones stay apart and none is read as a number.

    Where they cannot all fit, Plotly leaves some out until the reader zooms in.
    """
    if isinstance(axis.labels, range):
        return {"dtick": 1} if len(axis.labels) <= 8 else {}
    texts = [_as_typed(label) for label in axis.labels]
    ticks = {"tickvals": list(range(len(texts))), "ticktext": texts, "automargin": True}
    if len(texts) * _LINE <= pixels:
        return ticks | {"tickmode": "array"}
    aliases = {str(at): text for at, text in enumerate(texts)}
    return {"type": "category", "labelalias": aliases, "automargin": True}


def _as_typed(label: str) -> str:
    """Plotly reads tags, entities and $formulas$ in a label."""
    return html.escape(label, quote=False).replace("$", "&#36;")


def _cover_masked(figure: go.Figure, masked: Array, name: str) -> None:
    """Grey cells lie over the weights that the mask hides."""
    is_first = True
    for heatmap, cells in zip(figure.data, masked, strict=True):
        if cells.any():
            figure.add_heatmap(
                z=np.where(cells, np.float32(1), np.float32("nan")),
                **{key: heatmap[key] for key in ("x", "y", "xaxis", "yaxis")},
                colorscale=[[0, "#b9bdc7"], [1, "#b9bdc7"]],
                showscale=False,
                hoverinfo="skip",
                name=name,
                showlegend=is_first,
                legendgroup=name,
            )
            is_first = False
    figure.update_layout(legend={"x": 1, "xanchor": "left", "y": 1, "yanchor": "bottom"})


def _colours(numbers: Array, is_share: bool) -> Data:
    """Shares have one scale from 0 to 1, unless an edit took them outside it."""
    finite = numbers[np.isfinite(numbers)].astype(np.float32)
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    if is_share and low >= 0 and high <= 1.001:
        return {"colorscale": _UNSIGNED, "cmin": 0, "cmax": 1}
    limit = max(-low, high) or 1
    return {"colorscale": _SIGNED, "cmin": -limit, "cmax": limit}
