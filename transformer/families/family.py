"""What each family of published models says of itself, and what they all share."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

from torch import Tensor, nn

from ..errors import InputError
from ..messages import Message
from ..model.config import Config
from ..model.parts.tops import Top, top_of, with_top
from ..model.parts.uninitialised import uninitialised
from ..runs.model import MAX_PUBLISHED_TOKENS, Model
from .chat import Template
from .files import Json, Unsupported, setting
from .pieces import Published
from .top_files import NOTHING, architecture, dense_weights, read_top, task

_GELU_TANH = ("gelu_new", "gelu_fast", "gelu_pytorch_tanh")
ACTIVATIONS = {"relu": "relu", "gelu": "gelu"} | dict.fromkeys(_GELU_TANH, "gelu_tanh")
GATES = {"silu": "swiglu", "swish": "swiglu"} | dict.fromkeys(_GELU_TANH, "geglu")
WINDOWS = ("sliding_window", "attention_chunk_size")
LABELS = "top.linear"  # our name for the last map of a classifier
_OF_THE_OUTPUT = ("guess.", "output.", "bias")
_LAYER = re.compile(r"(?<=\.)\d+(?=\.)")


class Family(Model):
    """A published model. Each subclass maps a config.json and its weights onto our layers."""

    network: Any
    vocabulary: Published
    network_type: ClassVar[type[nn.Module]]
    prefix: ClassVar[str] = ""  # a pattern for what a file may put before its names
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
    def classifier(published: Json) -> Top:
        """How it labels a whole text. In a decoder, only the last token has seen all of it."""
        return Top("labels", ("lasttoken",), bias=False, padding=published.get("pad_token_id"))

    @classmethod
    def topped(cls, folder: Path, published: Json, config: Config) -> Config:
        """With the top that its small files describe."""
        top = read_top(folder, published, cls.classifier(published))
        if not top and task(published) == "Model" and not config.tied:
            top = NOTHING
        return with_top(config, top) if top else config

    @classmethod
    def has_head(cls, names: Collection[str]) -> bool:
        """Whether a file with these weights can guess a token. A classifier cannot."""
        others = {"score.weight", "classifier.weight", "qa_outputs.weight"} & {*names}
        return "lm_head.weight" in names or not others

    @classmethod
    def as_stored(cls, config: Config, names: Collection[str]) -> Config:
        """Only the names of its weights tell for certain whether it has an output layer."""
        lacks_it = top_of(config).kind == "output layer" and not cls.has_head(names)
        return with_top(config, NOTHING) if lacks_it else config

    @classmethod
    def left_out(cls, published: Json, config: Config, names: Collection[str]) -> Message | None:
        """Names a top that a file holds and we do not run, unless pre-training left it behind."""
        is_labelled = bool(top_of(config).labels)
        run = (name for name, ours in cls.names.items() if is_labelled or ours[:4] != "top.")
        known = {*map(_outermost, run), "pooler"}
        if task(published) not in ("ForPreTraining", "ForNextSentencePrediction"):
            known.add("cls.seq_relationship")
        parts = sorted({_outermost(cls.unprefixed(name)) for name in names} - known)
        what = " ".join([architecture(published), f"({', '.join(parts)[:200]})"]).strip()
        return Message("published.top_not_run", what=what) if parts else None

    @classmethod
    def unprefixed(cls, name: str) -> str:
        return re.sub(f"^({cls.prefix})", "", name)

    @classmethod
    def renamed(cls, stored: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """What we have no name for is left out."""
        for name, tensor in stored.items():
            module, _, kind = cls.unprefixed(name).rpartition(".")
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
    def fitted(cls, config: Config, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Without the weights of other tops than its own, which a file may hold too."""
        top = top_of(config)
        other = [*_OF_THE_OUTPUT] * (top.kind != "output layer")
        other += ["top.pooler."] * (top.kind != "labels") + [LABELS] * (not top.labels)
        return {name: one for name, one in weights.items() if not name.startswith((*other,))}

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
    def network_of(cls, folder: Path, config: Config, weights: Mapping[str, Tensor]) -> Any:
        """A file holds a tied matrix under either of its names, or under both."""
        weights = {**cls.fitted(config, weights), **dense_weights(folder)}
        if (output := weights.get("output.weight")) is not None and config.tied:
            if weights.setdefault("embedding.weight", output).equal(output):
                del weights["output.weight"]
            else:
                config = replace(config, tied=False)
        network: Any = uninitialised(lambda: cls.network_type(config))
        cls.put_in(network, weights)
        return network

    @classmethod
    def assemble(cls, folder: Path, config: Config, weights: dict[str, Tensor]) -> Self:
        return cls(cls.network_of(folder, config, weights), cls.vocabulary_of(folder, config))

    def features(self) -> dict[str, bool]:
        return super().features() | {"card": False, "chat template": self.template is not None}

    @property
    def limit(self) -> int:
        return min(MAX_PUBLISHED_TOKENS, self.config.max_positions)

    @property
    def ends(self) -> Collection[int]:
        return self.vocabulary.ends


def _outermost(name: str) -> str:
    """The part of a model that a weight belongs to. BERT keeps two tops under "cls"."""
    return ".".join(name.split(".")[: 1 + name.startswith("cls.")])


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
