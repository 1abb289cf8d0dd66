"""ViT (Dosovitskiy et al., 2020): an image, cut into patches, is a sentence for the encoder."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..layers import EncoderLayer
from ..probe import UNWATCHED, Probe
from .tops import Classifier, ReaderConfig
from .variant import layer_norm, redesign


@dataclass(frozen=True, kw_only=True)
class PictureConfig(ReaderConfig):
    image: tuple[int, int]  # its height and width, in pixels
    patch: tuple[int, int]
    qkv_biases: bool = True  # if a file has none, they are 0

    @property
    def grid(self) -> tuple[int, int]:
        """The rows and columns of patches."""
        return self.image[0] // self.patch[0], self.image[1] // self.patch[1]

    @property
    def patches(self) -> int:
        return self.grid[0] * self.grid[1]


class PatchEmbedding(nn.Module):
    """In place of a table of words: one linear map, from a patch's pixels to its vector."""

    def __init__(self, config: PictureConfig) -> None:
        super().__init__()
        self.height, self.width = config.patch
        self.linear = nn.Linear(3 * self.height * self.width, config.d_model)
        self.cls = nn.Embedding(1, config.d_model)  # a first token, which stands for the whole

    def forward(self, pixels: Tensor, probe: Probe) -> Tensor:
        squares = pixels.unfold(2, self.height, self.height).unfold(3, self.width, self.width)
        in_order = squares.flatten(2, 3).transpose(1, 2)  # [batch, patch, colour, height, width]
        patches = probe("patches", in_order.flatten(2))
        cls = self.cls.weight.expand(len(pixels), 1, -1)
        return probe("embedding", torch.cat([cls, self.linear(patches)], dim=1))


class PictureEncoder(nn.Module):
    """The paper's encoder, with the norm before each sublayer. Only its first step is new."""

    def __init__(self, config: PictureConfig) -> None:
        super().__init__()
        self.config = config
        self.patches = PatchEmbedding(config)
        self.learned = nn.Embedding(1 + config.patches, config.d_model)
        layers = (redesign(EncoderLayer(config), config) for _ in range(config.encoder_layers))
        self.encoder = nn.ModuleList(layers)
        self.encoder_norm = layer_norm(config)
        self.top = Classifier(config.top, config.d_model) if config.top.labels else None  # of [CLS]

    def forward(self, pixels: Tensor, probe: Probe = UNWATCHED) -> Tensor:
        at = probe.at("encoder")
        x = self.patches(at("pixels", pixels), at)  # [batch, token, d_model]
        x = at("input", x + at("positions", self.learned.weight.expand_as(x)))
        every = torch.ones(x.shape[:2], dtype=torch.bool, device=x.device)
        for index, layer in enumerate(self.encoder):
            x = layer(x, every[:, None, None, :], at.at(str(index)))
        x = at("final_norm", self.encoder_norm(x))
        return self.top(x, every, probe) if self.top else x
