"""Attention Lab: a small, really trained Transformer that shows all its numbers.

    model = transformer.load("zh-en")
    trace = model.run("我喜欢读书。")
    trace.output, trace["decoder.5.cross.weights"]

docs/interface.md lists what is public.
"""

from .errors import InputError
from .storage import load

__all__ = ["InputError", "load"]
