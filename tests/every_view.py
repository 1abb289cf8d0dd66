"""Every view of every page, and a host with a model of each kind to show in them."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

import transformer
from tests import hub, readers
from tests.drawn import PAGES
from transformer.families.folder import describe, read_folder
from transformer.families.names import short_name
from transformer.model.config import Config
from transformer.model.network import Transformer
from transformer.page.host import Host
from transformer.runs.model import Model
from transformer.text.vocabulary import Vocabulary

VIEWS = [(slug, view) for slug, views in PAGES.items() for view in views or [""]]
PUBLISHED = {
    short_name(name): name
    for name in (hub.BERT, hub.GPT2, hub.LLAMA, hub.INSTRUCT, hub.QWEN2, hub.QWEN3, hub.T5)
}
MODELS = ["zh-en", "dates", "shakespeare", "experts", *PUBLISHED, "not-a-number", "sums-grpo"]
MODELS += readers.NAMES


@cache
def not_a_number():
    """A translator in which one head gives NaN, and so does all that comes after it."""
    vocabulary = Vocabulary.learn([("I like rainy days.", "Ich mag Regentage.")] * 9, 200)
    torch.manual_seed(0)
    sizes = {"d_model": 24, "heads": 4, "d_ff": 40, "encoder_layers": 2, "decoder_layers": 2}
    network = Transformer(Config(len(vocabulary), **sizes))
    network.encoder[1].self_attention.sublayer.w_q.weight.data[6] = torch.nan
    return Model(network, vocabulary)


class EveryModelHost(Host):
    """Like a server's, it opens published models lean, and runs no request twice."""

    def __init__(self, folder):
        super().__init__({"not-a-number": not_a_number()})
        self._folders = {name: folder / path for name, path in PUBLISHED.items()}
        self._scratch = TemporaryDirectory()
        self._folders |= readers.make_readers(Path(self._scratch.name))
        self._folders[short_name(hub.VIT)] = folder / hub.VIT
        self.take_published({name: describe(path) for name, path in self._folders.items()})
        self._lean = {name: read_folder(path, lean=True) for name, path in self._folders.items()}
        self.remembered = {}
        self.loaded_apart = cache(self._load)

    def open(self, name):
        return self._lean.get(name) or super().open(name)

    def _load(self, name):
        """As a program would load it."""
        return self.offered.get(name) or transformer.load(self._folders.get(name, name))

    def results(self, requests):
        new = [one for one in dict.fromkeys(requests) if one not in self.remembered]
        self.remembered.update(zip(new, super().results(new), strict=True))
        return [self.remembered[one] for one in requests]
