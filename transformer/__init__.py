"""Attention Lab: a small, really trained Transformer that shows all its numbers.

    model = transformer.load("zh-en")
    trace = model.run("我喜欢读书。")
    trace.output, trace["decoder.5.cross.weights"]

docs/interface.md lists what is public.
"""

import os
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .notebook.drawing import Drawing
    from .notebook.studies import (
        find_heads,
        hide_each,
        integrated_gradients,
        layer_guesses,
        patch_heads,
    )
    from .runs.model import Model
else:

    def __getattr__(name: str) -> Any:
        """The studies are imported when one is first asked for, since they need torch."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .notebook import studies

        return getattr(studies, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = ["InputError", "load", "show"]
__all__ += ["find_heads", "hide_each", "integrated_gradients", "layer_guesses", "patch_heads"]


def load(name: str | os.PathLike[str]) -> "Model":
    """A shipped model by name, a saved file, or a published model by hub name or folder."""
    from .families import (
        loading,
    )  # torch takes seconds to import, and reading a corpus needs none of it

    return loading.load(name)


def show(
    attentions: Any, tokens: Any, key_tokens: Any = None, *, row: int | None = None
) -> "Drawing":
    """Draw any model's attentions, as `transformers` returns them, in a notebook.

    `tokens` label the queries, and the keys too unless cross-attention has `key_tokens`. For a
    batch, give a list of tokens for each of its rows, or choose one `row`.
    """
    from .notebook.heads import of_attentions

    return of_attentions(attentions, tokens, key_tokens, row)
