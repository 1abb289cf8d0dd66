"""A step of decoding looks up a thousand parts and weights, which torch does by a slow fallback."""

from torch import nn


def shorten_lookups(network: nn.Module) -> None:
    """Make each an ordinary attribute too. For a finished network, whose parts stay as they are."""
    for module in network.modules():
        vars(module).update(module.named_children())
        vars(module).update(module.named_parameters(recurse=False))
