"""What each family of published models says of itself, and what they all share."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

from torch import Tensor, nn

from ..errors import InputError
from ..model.config import Config
from ..model.parts.uninitialised import uninitialised
from ..runs.model import MAX_PUBLISHED_TOKENS, Model
from .chat import Template
from .files import Json, Unsupported, setting
from .pieces import Published

_GELU_TANH = ("gelu_new", "gelu_fast", "gelu_pytorch_tanh")
ACTIVATIONS = {"relu": "relu", "gelu": "gelu"} | dict.fromkeys(_GELU_TANH, "gelu_tanh")
GATES = {"silu": "swiglu", "swish": "swiglu"} | dict.fromkeys(_GELU_TANH, "geglu")
WINDOWS = ("sliding_window", "attention_chunk_size")
_LAYER = re.compile(r"(?<=\.)\d+(?=\.)")


class Family(Model):
    """A published model. Each subclass maps a config.json and its weights onto our layers."""

    network: Any
    vocabulary: Published
    network_type: ClassVar[type[nn.Module]]
    prefix: ClassVar[str] = ""  # that a file may put before its names
    names: ClassVar[dict[str, str]]  # theirs → ours, for modules; # stands for a layer's number
    aliases: ClassVar[dict[str, str]] = {}  # other names of options, which win over the usual ones
    template: Template | None = None  # how it was taught to read a conversation
    advice: Sequence[str] = ()  # its own settings for decoding, which are not applied

    @staticmethod
    def config_of(published: Json) -> Config:
        raise NotImplementedError

    @staticmethod
    def vocabulary_of(folder: Path, config: Config) -> Published:
        raise NotImplementedError

    @staticmethod
    def has_head(names: Collection[str]) -> bool:
        """Whether a file with these weights can guess a token. A classifier cannot."""
        return not {"score.weight", "classifier.weight"} & {*names}

    @classmethod
    def renamed(cls, stored: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """What we have no use for, such as BERT's pooler, is left out."""
        for name, tensor in stored.items():
            module, _, kind = name.removeprefix(cls.prefix).rpartition(".")
            if ours := cls.names.get(_LAYER.sub("#", module, count=1)):
                layer = _LAYER.search(module)
                yield f"{ours.replace('#', layer[0] if layer else '')}.{kind}", tensor

    @classmethod
    def their_name(cls, ours: str) -> str:
        """For a refusal: what a file calls one of our weights."""
        module, _, kind = ours.rpartition(".")
        layer, wanted = _LAYER.search(module), _LAYER.sub("#", module, count=1)
        theirs = next((their for their, our in cls.names.items() if our == wanted), None)
        return f"{theirs.replace('#', layer[0] if layer else '')}.{kind}" if theirs else ours

    @classmethod
    def weights_of(cls, stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """By our names. Where our layers share one tensor, a file's copies of it must agree."""
        weights: dict[str, Tensor] = {}
        for name, tensor in cls.renamed(stored):
            first = weights.setdefault(name, tensor)
            if first is not tensor and not first.equal(tensor):
                raise InputError.of("published.untied", weight=cls.their_name(name))
        return weights

    @classmethod
    def put_in(cls, network: nn.Module, weights: Mapping[str, Tensor]) -> None:
        shapes = {name: tensor.shape for name, tensor in network.state_dict().items()}
        for name in (*shapes, *weights):
            if name not in weights:
                raise InputError.of("published.lacks_weight", weight=cls.their_name(name))
            if weights[name].shape != shapes.get(name):
                raise InputError.of("published.odd_weight", weight=cls.their_name(name))
        network.load_state_dict(weights, assign=True)

    @classmethod
    def assemble(cls, folder: Path, config: Config, weights: dict[str, Tensor]) -> Self:
        """A file holds a tied matrix under either of its names, or under both."""
        if (output := weights.get("output.weight")) is not None and config.tied:
            if weights.setdefault("embedding.weight", output).equal(output):
                del weights["output.weight"]
            else:
                config = replace(config, tied=False)
        network: Any = uninitialised(lambda: cls.network_type(config))
        cls.put_in(network, weights)
        return cls(network, cls.vocabulary_of(folder, config))

    def features(self) -> dict[str, bool]:
        return super().features() | {"card": False, "chat template": self.template is not None}

    @property
    def limit(self) -> int:
        return min(MAX_PUBLISHED_TOKENS, self.config.max_positions)

    @property
    def ends(self) -> Collection[int]:
        return self.vocabulary.ends


def in_layers(theirs: str, ours: str, names: Mapping[str, str]) -> dict[str, str]:
    return {f"{theirs}.#.{their}": f"{ours}.#.{our}" for their, our in names.items()}


def require_causal_mask(published: Json, reach: float) -> None:
    """`transformers` lets the configuration of any decoder lift its mask, or narrow it.

    A window that is at least `reach` positions wide hides nothing.
    """
    if not published.get("is_causal", True):
        raise Unsupported(setting(published, "is_causal"))
    if other := set(published.get("layer_types") or ()) - {"full_attention"}:
        raise Unsupported(f"layer_types {min(other)}")
    for window in WINDOWS:
        if 0 < (published.get(window) or 0) < reach:
            raise Unsupported(setting(published, window))


def activation(option: str, name: str, ours: Mapping[str, str] = ACTIVATIONS) -> str:
    if name not in ours:
        raise Unsupported(f"{option} {name}")
    return ours[name]
