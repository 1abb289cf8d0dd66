"""One point of a trace as a pandas table."""

import numpy as np
import pandas as pd

from ..runs.trace import Trace
from .axes import Axis, labelled


def frame(trace: Trace, name: str, positions: bool) -> pd.DataFrame:
    """The last axis gives the columns, and the others the rows. A lone vector is one column."""
    numbers, axes = labelled(trace, name)
    if len(axes) == 1:
        return pd.DataFrame({name: numbers}, _index(axes, positions), copy=True)
    rows, columns = _index(axes[:-1], positions), _index(axes[-1:], positions)
    return pd.DataFrame(numbers.reshape(len(rows), -1), rows, columns, copy=True)


def _index(axes: list[Axis], positions: bool) -> pd.Index:
    """Every combination of the axes' labels, in order. `positions` tells equal labels apart."""
    places = np.indices([len(axis.labels) for axis in axes]).reshape(len(axes), -1)
    levels: list[pd.Index] = []
    for axis, along in zip(axes, places, strict=True):
        if positions and not isinstance(axis.labels, range):
            levels.append(pd.Index(along, name=f"{axis.name}_position"))
        levels.append(pd.Index(axis.labels, name=axis.name)[along])
    return pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else levels[0]
