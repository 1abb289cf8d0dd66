"""A probe for a batch in which each row has its own switches."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from torch import Tensor

from ...model.config import Config
from ...model.probe import UNWATCHED, Probe
from ..switches import Switch, edits_for
from ..trace import Edit, Recorder

_edits_for = lru_cache(256)(edits_for)


class RowSwitches(Recorder):
    """Unless it `records` all, it keeps only the points that an edit names."""

    def __init__(
        self, by_row: Sequence[tuple[Switch, ...]], config: Config, records: bool = False
    ) -> None:
        self.by_row, self.config = by_row, config
        self.row_edits: dict[str, list[tuple[slice, Edit]]] = defaultdict(list)
        last = 0
        for switches, alike in groupby(by_row):
            first, last = last, last + len(list(alike))
            for name, edit in _edits_for(switches, config).items():
                self.row_edits[name].append((slice(first, last), edit))
        named = {edit for some in self.row_edits.values() for _, edit in some}
        super().__init__({}, None if records else named)

    def edited(self, name: str, tensor: Tensor) -> Tensor:
        for rows, edit in self.row_edits.get(name, ()):
            edited = self.tensors[edit][rows] if isinstance(edit, str) else edit(tensor[rows])
            if len(edited) == len(tensor):
                tensor = edited
            else:  # on a copy, since earlier points may share this memory
                tensor = tensor.slice_scatter(edited, 0, rows.start, rows.stop)
        return tensor


class DecodingSwitches(RowSwitches):
    """For decoding, which records nothing: it stays out of every part that has no switch."""

    def __init__(self, by_row: Sequence[tuple[Switch, ...]], config: Config) -> None:
        super().__init__(by_row, config)
        named = (edit for some in self.row_edits.values() for _, edit in some)
        points = [name.split(".") for name in (*self.row_edits, *named) if isinstance(name, str)]
        self.scopes = {".".join(point[:end]) for point in points for end in range(1, len(point))}

    def at(self, scope: str) -> Probe:
        return super().at(scope) if scope in self.scopes else UNWATCHED

    def rows(self, parents: list[int]) -> "DecodingSwitches":
        return DecodingSwitches([self.by_row[parent] for parent in parents], self.config)
