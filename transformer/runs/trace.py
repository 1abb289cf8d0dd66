"""What one forward pass leaves behind: named tensors, and the tokens along their axes."""

import difflib
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from ..errors import InputError
from ..model.probe import UNWATCHED, Probe
from ..text.vocabulary import Token, Vocabulary

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

# A function of the tensor as the trace shows it, or the name of an earlier point to use instead.
Edit = Callable[[Tensor], Tensor] | str
Edits = Mapping[str, Edit]


class Trace(Mapping[str, Tensor]):
    """Tensors by name, in the order computed, without the batch axis.

    `source` and `target` label the positions; the target is as fed, so it opens with <s>.
    `predicted[t]` is the token that follows `target[t]`. `hit_limit` is true when decoding was
    stopped before the model ended its sentence.
    """

    # What the last axis of `logits` runs over: a classifier's labels, or else the vocabulary.
    labels: Sequence[str] = ()
    vocabulary: Vocabulary | None = None
    scoring = "softmax"  # what turns logits into probabilities: or "sigmoid", or "none"

    def __init__(
        self,
        tensors: Mapping[str, Tensor],
        source: Sequence[Token],
        target: Sequence[Token],
        predicted: Sequence[Token],
        given: Sequence[Token],
        written: Sequence[Token],
        output: str,
        hit_limit: bool = False,
    ) -> None:
        self._tensors = tensors
        self.source_tokens, self.source = source, [token.text for token in source]
        self.target_tokens, self.target = target, [token.text for token in target]
        self.predicted_tokens, self.predicted = predicted, [token.text for token in predicted]
        self.given, self.written = given, written  # `Model.record` makes this pass from these
        self._hit_limit: bool | Callable[[], bool] = hit_limit
        self._output: str | Callable[[], str] = output

    @property
    def output(self) -> str:
        """What the model writes. A decoder alone writes it when it is first asked for."""
        if callable(self._output):
            self._output = self._output()
        return self._output

    @output.setter
    def output(self, text: str | Callable[[], str]) -> None:
        self._output = text

    @property
    def hit_limit(self) -> bool:
        return self._hit_limit() if callable(self._hit_limit) else self._hit_limit

    @hit_limit.setter
    def hit_limit(self, was_cut: bool | Callable[[], bool]) -> None:
        self._hit_limit = was_cut

    def __getitem__(self, name: str) -> Tensor:
        return self._tensors[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)

    # Mapping's `==` would ask a tensor for its truth value.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __getstate__(self) -> dict[str, object]:
        """A worker sends many traces, and the vocabulary would outweigh each of them."""
        return vars(self) | {"vocabulary": None}

    def __repr__(self) -> str:
        return f"<Trace {self.source or self.target} → {self.output!r}, {len(self)} tensors>"

    def _repr_html_(self) -> str:
        from ..notebook.heads import of_trace

        return of_trace(self)._repr_html_()

    def frame(self, name: str, positions: bool = False) -> "DataFrame":
        """One point as a table, labelled by head and token. `positions` numbers the tokens too."""
        from ..notebook.tables import frame

        return frame(self, name, positions)

    def plot(self, name: str, head: int | None = None) -> "Figure":
        """One point as a figure: one head of it, or all side by side."""
        from ..notebook.figures import plot

        return plot(self, name, head)

    def without_tensors(self) -> "Trace":
        bare = copy(self)
        bare._tensors = {}
        return bare

    def confidence(self) -> Tensor:
        """The probability that the model gave to each token of `predicted`."""
        if "confidence" in self._tensors:  # all that some of the app's requests keep
            return self["confidence"]
        ids = [token.id for token in self.predicted_tokens]
        return self.by_step("probabilities")[range(len(ids)), ids]

    def by_step(self, name: str) -> Tensor:
        """Logits or probabilities, with a row for each of `predicted`, even for a lone label."""
        return self[name] if self[name].dim() > 1 else self[name][None]


def no_such_point(name: object, names: Iterable[str]) -> InputError:
    near = "".join(difflib.get_close_matches(str(name), names, 1, cutoff=0))
    return InputError.of("runner.no_point", name=repr(name), near=repr(near))


class _Row(Mapping[str, Tensor]):
    """One row of a batch's tensors. Few of them are read, so each is cut out when asked for."""

    def __init__(self, tensors: dict[str, Tensor], index: int) -> None:
        self._tensors, self._index = tensors, index

    def __getitem__(self, name: str) -> Tensor:
        return self._tensors[name][self._index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)


class Recorder(Probe):
    """The probe that keeps tensors under their full names: all of them, or only those in `kept`.

    Each tensor first gets the caller's edit, and then goes through `then` with its name.
    """

    def __init__(
        self,
        edits: Edits,
        kept: Container[object] | None = None,
        then: Callable[[str, Tensor], Tensor] = UNWATCHED,
    ) -> None:
        self.edits, self.kept, self.then = edits, kept, then
        self.tensors: dict[str, Tensor] = {}

    def at(self, scope: str) -> Probe:
        """`scope` is a whole prefix, such as `decoder.0`."""
        return _Scope(self, f"{scope}.")

    def __call__(self, name: str, tensor: Tensor) -> Tensor:
        tensor = self.then(name, self.edited(name, tensor))
        if self.kept is None or name in self.kept:
            self.tensors[name] = tensor
        return tensor

    def row(self, index: int) -> Mapping[str, Tensor]:
        return _Row(self.tensors, index)

    def rows(self, parents: list[int]) -> "Recorder":
        """An edit may name one of the encoder's points, which no later step works out again."""
        taken = Recorder(self.edits, self.kept, self.then)
        named = self.tensors.keys() & {e for e in self.edits.values() if isinstance(e, str)}
        taken.tensors = {name: self.tensors[name][parents] for name in named}
        return taken

    def check_edits_were_used(self) -> None:
        for name in self.edits:
            if name not in self.tensors:
                raise no_such_point(name, self.tensors)

    def edited(self, name: str, tensor: Tensor) -> Tensor:
        if name not in self.edits:
            return tensor
        edit = self.edits[name]
        if callable(edit):  # on a copy, since earlier points may share this memory
            rows = [edit(row.clone()) for row in tensor]
        elif isinstance(edit, str) and edit in self.tensors:
            rows = list(self.tensors[edit])
        else:
            raise InputError.of("runner.edit_kind", name=repr(name), edit=repr(edit))
        if not all(_fits(name, row, tensor[0]) for row in rows):
            shape = list(tensor.shape[1:])
            got = list(rows[0].shape) if isinstance(rows[0], Tensor) else type(rows[0]).__name__
            raise InputError.of(
                "runner.edit_shape", name=repr(name), shape=str(shape), got=str(got)
            )
        if name.endswith(".mask"):
            rows = [row.expand(torch.broadcast_shapes(row.shape, tensor[0].shape)) for row in rows]
        return torch.stack(rows).to(tensor.dtype)


class _Scope(Probe):
    """What one part of the network is handed: it puts that part's prefix before each name."""

    def __init__(self, recorder: Recorder, prefix: str) -> None:
        self.recorder, self.prefix = recorder, prefix

    def at(self, scope: str) -> Probe:
        return self.recorder.at(self.prefix + scope)

    def __call__(self, name: str, tensor: Tensor) -> Tensor:
        return self.recorder(self.prefix + name, tensor)


def _fits(name: str, edited: object, original: Tensor) -> bool:
    """A mask need only broadcast against the weights. All else keeps its shape."""
    if not isinstance(edited, Tensor):
        return False
    if name.endswith(".mask"):
        sizes = zip(reversed(edited.shape), reversed(original.shape), strict=False)
        return edited.dim() <= 3 and all(a == b or 1 in (a, b) for a, b in sizes)
    return edited.shape == original.shape
