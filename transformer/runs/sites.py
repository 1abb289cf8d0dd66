"""Places in the network, as the screen names them and as a trace does."""

from typing import NamedTuple

from ..model.config import Config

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

    def result(self, config: Config) -> str:
        """The trace's name for what this sublayer hands on."""
        return self.point("sum" if config.norm == "pre" else "norm")

    def reading(self, config: Config) -> str:
        """The trace's name for what its attention or FFN is given."""
        return self.point("norm" if config.norm == "pre" else "input")


def depth(config: Config, kind: str) -> int:
    """0 for a kind that the model lacks: BERT and GPT-2 have one stack each."""
    if kind == "cross" and not config.encoder_layers:
        return 0
    return config.encoder_layers if Site(kind).stack == "encoder" else config.decoder_layers


def sites(config: Config, *kinds: str) -> list[Site]:
    """Every sublayer of these kinds, in the order computed."""
    found = [Site(kind, layer) for kind in kinds for layer in range(depth(config, kind))]
    return sorted(found, key=lambda s: (s.stack == "decoder", s.layer, SUBLAYERS.index(s.kind)))


def stack_output(config: Config, stack: str) -> str:
    """The trace's name for what leaves the "encoder" or the "decoder"."""
    last = Site(f"{stack}-ffn", depth(config, stack) - 1)
    return f"{stack}.final_norm" if config.norm == "pre" else last.result(config)


def stacks(config: Config) -> list[str]:
    return [stack for stack in ("encoder", "decoder") if depth(config, stack)]
