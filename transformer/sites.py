"""Places in the network, as the screen names them and as a trace does."""

from typing import NamedTuple

from .model.config import Config

KINDS = ("encoder", "decoder", "cross")  # the three uses of attention
_PLACES = {
    "encoder": ("encoder", "self"),
    "encoder-ffn": ("encoder", "ffn"),
    "decoder": ("decoder", "self"),
    "cross": ("decoder", "cross"),
    "decoder-ffn": ("decoder", "ffn"),
}
SUBLAYERS = tuple(_PLACES)


class Site(NamedTuple):
    """One sublayer, and one of its heads. Both numbers count from 0."""

    kind: str
    layer: int = 0
    head: int = 0

    @property
    def stack(self) -> str:
        return _PLACES[self.kind][0]

    def point(self, name: str) -> str:
        """The trace's name for one of this sublayer's tensors."""
        return f"{self.stack}.{self.layer}.{_PLACES[self.kind][1]}.{name}"


def depth(config: Config, kind: str) -> int:
    return config.encoder_layers if Site(kind).stack == "encoder" else config.decoder_layers


def sites(config: Config, *kinds: str) -> list[Site]:
    """Every sublayer of these kinds, in the order computed."""
    found = [Site(kind, layer) for kind in kinds for layer in range(depth(config, kind))]
    return sorted(found, key=lambda s: (s.stack == "decoder", s.layer, SUBLAYERS.index(s.kind)))


def stack_output(config: Config, stack: str) -> str:
    """The trace's name for what leaves the "encoder" or the "decoder"."""
    return Site(f"{stack}-ffn", depth(config, stack) - 1).point("norm")
