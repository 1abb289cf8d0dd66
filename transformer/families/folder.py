"""A folder as the hub has it → a model. Only JSON, text and safetensors are read."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from ..errors import InputError
from ..messages import Message
from ..model.config import Config
from ..model.parts.patches import PictureConfig
from ..model.parts.tops import top_of
from ..model.parts.uninitialised import uninitialised
from ..model.parts.variant import check_choices
from ..system import machine
from ..system.allocator import return_freed_memory
from .bert import Bert
from .chat import read_template
from .distilbert import DistilBert
from .family import Family
from .files import BrokenFile, Unsupported, parsing, read_json, require
from .generation import advice, check_rules
from .gpt2 import Gpt2
from .llama import Llama
from .lookups import shorten_lookups
from .names import Description
from .precision import make_ready
from .qwen import Qwen2, Qwen3
from .reader import DecoderReader, Reader
from .roberta import Roberta
from .t5 import T5
from .top_files import SETFIT
from .vit import Vit

FAMILIES: dict[str, type[Family]] = {  # by config.json's model_type
    "bert": Bert,
    "distilbert": DistilBert,
    "gpt2": Gpt2,
    "llama": Llama,
    "qwen2": Qwen2,
    "qwen3": Qwen3,
    "roberta": Roberta,
    "t5": T5,
    "vit": Vit,
    "xlm-roberta": Roberta,
}
_BESIDE_THE_WEIGHTS = 10**9  # bytes, for torch and a few traces
WEIGHTS, INDEX = "model.safetensors", "model.safetensors.index.json"
ADAPTER = "adapter_config.json"


class Damaged(InputError):
    """Fetching the files again may help."""


@contextmanager
def opening(name: str) -> Iterator[None]:
    """Words a failure. Only a file that cannot be read is damage."""
    try:
        yield
    except Unsupported as what:
        raise InputError.of("published.unsupported", name=name, what=what) from None
    except BrokenFile as error:
        raise Damaged.of("published.damaged", name=name, cause=_brief(error)) from None
    except Exception as error:  # `tokenizers` raises nothing narrower
        cause = error if isinstance(error, InputError) else _brief(error)
        raise InputError.of("published.cannot_open", name=name, cause=cause) from None


def _brief(error: Exception) -> str:
    return " ".join(str(error).split())[:200]


def _refuse_an_adapter(folder: Path, name: str) -> None:
    """For a folder that lacks a part of a model, this may be the reason."""
    with opening(name):
        adapter = read_json(folder / ADAPTER)
    if adapter:
        base = adapter.get("base_model_name_or_path") or Message("published.unnamed_base")
        raise InputError.of("published.adapter", name=name, base=base)


def read_config(folder: Path, name: str) -> tuple[type[Family], Config]:
    if not (folder / "config.json").exists():
        _refuse_an_adapter(folder, name)
        raise InputError.of("published.no_config", name=name)
    with opening(name):
        published = read_json(folder / "config.json")
    if not (family := FAMILIES.get(kind := str(published.get("model_type")))):
        raise InputError.of("published.other_family", name=name, kind=kind[:100])
    published |= {usual: published[a] for a, usual in family.aliases.items() if a in published}
    with opening(name):
        require(published, quantization_config={}, per_layer_config={})
        require(published, transformers_weights=WEIGHTS)
        try:
            check_choices(config := family.topped(folder, published, family.config_of(published)))
        except KeyError as option:
            raise InputError.of("published.lacks_option", option=option.args[0]) from None
        if not _reader(family, config):
            check_rules(folder)
    return family, config


def _reader(family: type[Family], config: Config) -> type[Reader] | None:
    """What runs a model that writes nothing."""
    if issubclass(family, Reader):
        return family
    return None if top_of(config).kind == "output layer" else DecoderReader


def parameters(family: type[Family], config: Config) -> int:
    """Counted on a network with one layer in each stack, and no numbers."""
    depths = {"encoder.": config.encoder_layers, "decoder.": config.decoder_layers}
    shallow = replace(config, encoder_layers=1, decoder_layers=1)
    named = uninitialised(lambda: family.network_type(shallow)).named_parameters()
    return sum(weights.numel() * depths.get(name[:8], 1) for name, weights in named)


def check_memory(name: str, count: int) -> None:
    """Weights run as float32, however they are stored."""
    needs, has = 4 * count + _BESIDE_THE_WEIGHTS, machine.memory()
    if needs > has:
        raise InputError.of("published.too_large", name=name, needs=needs / 1e9, has=has / 1e9)


def describe(folder: Path) -> Description | None:
    """For a menu: reads no weights, and remembers. None if it is no model that opens."""
    try:
        return _describe(folder, max(file.lstat().st_mtime_ns for file in folder.iterdir()))
    except (OSError, ValueError):
        return None


@lru_cache(256)
def _describe(folder: Path, _changed: int) -> Description | None:
    try:
        (family, config), names = read_config(folder, ""), list[str]()
        for file in weight_files(folder):
            with safe_open(folder / file, "pt") as weights:
                names += weights.keys()
        top = top_of(family.as_stored(config, names)).kind
        writes_on = family.writes == "continuation" and top == "output layer"
        chats = writes_on and read_template(folder, {}) is not None
    except Exception:  # `safetensors` raises nothing narrower
        return None
    reads_chinese = partial(_reads_chinese, family, folder, config)
    pictures = isinstance(config, PictureConfig)
    return Description(family.family, top == "output layer", reads_chinese, chats, top, pictures)


def _reads_chinese(family: type[Family], folder: Path, config: Config) -> bool:
    try:
        return family.vocabulary_of(folder, config).reads_chinese
    except Exception:  # opening the model will say what is wrong with its tokenizer
        return False
    finally:
        return_freed_memory()  # XLM-RoBERTa's tokenizer took 300 MB


def weight_files(folder: Path) -> list[str]:
    """A model that is saved whole over its shards keeps their index, so the whole file wins."""
    if (folder / WEIGHTS).exists() or not (folder / INDEX).exists():
        return [WEIGHTS]
    with parsing(folder / INDEX):
        shards = json.loads((folder / INDEX).read_text(encoding="utf-8"))["weight_map"].values()
        return sorted({Path(shard).name for shard in shards})


def read_folder(folder: Path, name: str = "", lean: bool = False) -> Family:
    """Weights in float32 stay mapped from their file. If `lean`, so do large ones in 16 bits."""
    name = name or folder.resolve().name
    if not (has_weights := (folder / WEIGHTS).exists() or (folder / INDEX).exists()):
        _refuse_an_adapter(folder, name)
    family, config = read_config(folder, name)
    if not has_weights:
        raise InputError.of("published.no_safetensors", name=name)
    with opening(name):
        stored: dict[str, Tensor] = {}
        for file in weight_files(folder):
            with parsing(folder / file):
                stored |= load_file(folder / file)
        if not 0 < config.encoder_layers + config.decoder_layers <= len(stored):
            raise InputError.of("published.lacks_layers")
        config, weights = family.as_stored(config, stored), family.weights_of(stored)
        if reader := _reader(family, config):
            model: Family = reader.of(family, folder, config, weights)
        else:
            model = family.assemble(folder, config, weights)
            model.template = read_template(folder, model.vocabulary.roles)
            model.advice = advice(folder)
        names = [*stored, *["model_head"] * (folder / SETFIT).exists()]
        model.not_run = family.left_out(read_json(folder / "config.json"), config, names)
    check_memory(name, sum(weights.numel() for weights in model.network.parameters()))
    make_ready(model.network, lean)
    shorten_lookups(model.network)
    return model
