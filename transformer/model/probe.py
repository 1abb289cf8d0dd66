"""The window into a forward pass."""

from torch import Tensor


class Probe:
    """Every tensor worth seeing passes through a probe, under a name.

    This one hands each tensor straight back. `runs.trace.Recorder` keeps it, or swaps it
    for an edited one. A probe is an argument rather than a hook because many threads share one
    network, and each must get its own numbers.
    """

    def __call__(self, name: str, tensor: Tensor) -> Tensor:
        return tensor

    def at(self, scope: str) -> "Probe":
        """The probe for one part: names sent to it gain the prefix `scope.`."""
        return self

    def rows(self, parents: list[int]) -> "Probe":
        """The probe for a batch that is made of these rows of the last one."""
        return self


UNWATCHED = Probe()
