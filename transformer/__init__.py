"""Attention Lab: a small, really trained Transformer that shows all its numbers.

    model = transformer.load("zh-en")
    trace = model.run("我喜欢读书。")
    trace.output, trace["decoder.5.cross.weights"]

docs/interface.md lists what is public.
"""

import os
from typing import TYPE_CHECKING

from .errors import InputError
from .runs import notebook

if TYPE_CHECKING:
    from .runs.model import Model
    from .runs.trace import Trace

__all__ = ["InputError", "load"]


def load(name: str | os.PathLike[str]) -> "Model":
    """A shipped model by name, a saved file, or a published model by hub name or folder."""
    from .families import (
        loading,
    )  # torch takes seconds to import, and reading a corpus needs none of it

    return loading.load(name)


def _in_notebook(trace: "Trace") -> str:
    from .chapters.heads.atlas import in_notebook

    return in_notebook(trace)


notebook.draw = _in_notebook
