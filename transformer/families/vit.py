"""ViT (Dosovitskiy et al., 2020): the encoder alone, which reads an image's patches."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Any, Self, cast

import torch
from torch import Tensor

from ..errors import InputError
from ..messages import Message, terminal_language
from ..model.config import Config
from ..model.parts.patches import PictureConfig, PictureEncoder
from ..model.parts.tops import Top
from ..model.probe import Probe
from ..runs.model import UNPADDED, Lengths, Rows
from ..runs.preprocessor import FirstToken, Preprocessor
from ..runs.trace import Edits, Trace
from ..text.vocabulary import Token
from .family import LABELS, Family, activation, in_layers
from .files import Json, Unsupported, read_json, require, setting
from .reader import Reader
from .top_files import NOTHING, architecture, with_labels

PREPROCESSOR = "preprocessor_config.json"
_LAYER = {
    "layernorm_before": "self_attention.norm",
    "attention.attention.query": "self_attention.sublayer.w_q",
    "attention.attention.key": "self_attention.sublayer.w_k",
    "attention.attention.value": "self_attention.sublayer.w_v",
    "attention.output.dense": "self_attention.sublayer.w_o",
    "layernorm_after": "feed_forward.norm",
    "intermediate.dense": "feed_forward.sublayer.w_1",
    "output.dense": "feed_forward.sublayer.w_2",
}
_ENDS = {
    "embeddings.patch_embeddings.projection": "patches.linear",
    "embeddings.cls_token": "patches.cls",
    "embeddings.position_embeddings": "learned",
    "layernorm": "encoder_norm",
    "classifier": LABELS,
}


class Vit(Reader):
    """Where other models take a text, it takes a path or a PIL image."""

    family = "vit"
    vocabulary: Any  # a `Preprocessor`
    network_type, prefix = PictureEncoder, r"vit\."
    names = _ENDS | in_layers("encoder.layer", "encoder", _LAYER)

    @staticmethod
    def config_of(published: Json) -> Config:
        require(published, num_channels=3, is_causal=False)
        image, patch = _sides(published, "image_size", 224), _sides(published, "patch_size", 16)
        if image[0] < patch[0] or image[1] < patch[1]:
            raise Unsupported(f"patch_size {patch} with image_size {image}")
        return PictureConfig(
            vocab_size=0,
            d_model=published["hidden_size"],
            heads=published["num_attention_heads"],
            head_width=published.get("head_dim") or 0,
            d_ff=published["intermediate_size"],
            encoder_layers=published["num_hidden_layers"],
            decoder_layers=0,
            positions="learned",
            max_positions=1 + (image[0] // patch[0]) * (image[1] // patch[1]),
            norm="pre",
            norm_eps=published.get("layer_norm_eps", 1e-12),
            activation=activation("hidden_act", published.get("hidden_act", "gelu")),
            qkv_biases=bool(published.get("qkv_bias", True)),
            scaled_embeddings=False,
            image=image,
            patch=patch,
        )

    @classmethod
    def topped(cls, folder: Path, published: Json, config: Config) -> Config:
        assert isinstance(config, PictureConfig)
        if architecture(published) != "ViTForImageClassification":
            return replace(config, top=NOTHING)
        return replace(config, top=with_labels(Top("labels", ("cls",)), folder, published))

    @staticmethod
    def vocabulary_of(folder: Path, config: Config) -> Any:
        """What the file leaves unsaid is as in the ViTImageProcessor of `transformers`."""
        assert isinstance(config, PictureConfig)
        asked = read_json(folder / PREPROCESSOR)
        for kind in ("image_processor_type", "feature_extractor_type"):
            if asked.get(kind) and not str(asked[kind]).startswith(("ViTImage", "ViTFeature")):
                raise Unsupported(setting(asked, kind))
        require(asked, do_resize=True, do_center_crop=False, do_pad=False)
        if "size" in asked and _sides(asked, "size", 0) != config.image:
            raise Unsupported(f"{setting(asked, 'size')} with image_size {config.image}")
        if (resample := asked.get("resample", 2)) not in range(6):
            raise Unsupported(setting(asked, "resample"))
        scale = _colours(asked, "rescale_factor", 1 / 255)[0] if asked.get("do_rescale", 1) else 1
        mean: tuple[float, ...] = (0, 0, 0)
        std: tuple[float, ...] = (1, 1, 1)
        if asked.get("do_normalize", True):
            mean, std = _colours(asked, "image_mean", 0.5), _colours(asked, "image_std", 0.5)
        if 0 in std:
            raise Unsupported(setting(asked, "image_std"))
        return Preprocessor(config, int(resample), scale, mean, std)

    @classmethod
    def of(
        cls, family: type[Family], folder: Path, config: Config, weights: dict[str, Tensor]
    ) -> Self:
        if not (folder / PREPROCESSOR).exists():
            said = Message("images.usual_settings", name=folder.name)
            logging.getLogger(__name__).warning(said.worded(terminal_language()))
        return cls.assemble(folder, config, weights)

    @classmethod
    def renamed(cls, stored: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
        """A convolution that moves a whole patch at a time is a linear map of each patch."""
        for name, tensor in stored.items():
            if (table := cls.unprefixed(name)) in _ENDS:  # these have no module of their own
                yield f"{_ENDS[table]}.weight", tensor.squeeze(0)
        for name, tensor in super().renamed(stored):
            yield name, tensor.flatten(1) if name == "patches.linear.weight" else tensor

    @classmethod
    def fitted(cls, config: Config, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        assert isinstance(config, PictureConfig)
        layers = range(0 if config.qkv_biases else config.encoder_layers)
        maps = (f"encoder.{at}.self_attention.sublayer.w_{m}" for at in layers for m in "qkv")
        zeros = {f"{name}.bias": torch.zeros(config.heads * config.d_k) for name in maps}
        return super().fitted(config, weights) | zeros

    def features(self) -> dict[str, bool]:
        return super().features() | {"pictures": True}

    @property
    def device(self) -> torch.device:
        return self.network.learned.weight.device

    def read(self, text: Any) -> list[Token]:
        return self.vocabulary.source(text)

    def read_both(self, text: Any, target: str | None) -> tuple[list[Token], list[Token] | None]:
        if target is not None:
            raise InputError.of("images.no_second")
        return self.read(text), []

    def translate(self, texts: Any, beam: int = 1, max_new_tokens: int | None = None) -> list[str]:
        raise InputError.of("images.not_for_text", name="ViT")

    def record_each(self, sources: Rows, written: Rows, edits: Edits | None = None) -> list[Trace]:
        """One image is already long enough to keep the cores busy."""
        rows = zip(sources, written, strict=True)
        return [self.record([source], [label], edits)[0] for source, label in rows]

    def axes(self, given: Sequence[Token], written: Sequence[Token]) -> Rows:
        return given, [], written

    def run_network(
        self, sources: Rows, written: Rows, probe: Probe, least: Lengths = UNPADDED
    ) -> Lengths:
        images = [cast(FirstToken, source[0]).pixels for source in sources]
        self.network(torch.stack(images).to(self.device), probe)
        return Lengths(self.config.max_positions)


def _sides(published: Json, option: str, usual: int) -> tuple[int, int]:
    """A height and a width, which a file may give as one number, as two, or by name."""
    match published.get(option, usual):
        case int(side) if side > 0:
            return side, side
        case [int(height), int(width)] | {"height": int(height), "width": int(width)}:
            if min(height, width) > 0:
                return height, width
    raise Unsupported(setting(published, option))


def _colours(asked: Json, option: str, usual: float) -> tuple[float, ...]:
    """A number for each of red, green and blue, which a file may give once for all."""
    given = usual if asked.get(option) is None else asked[option]
    numbers = given if isinstance(given, list) else [given] * 3
    if len(numbers) != 3 or not all(isinstance(n, int | float) and isfinite(n) for n in numbers):
        raise Unsupported(setting(asked, option))
    return tuple(numbers)
