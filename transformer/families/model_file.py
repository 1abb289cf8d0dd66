"""The model file: safetensors, with all but the weights as JSON in its metadata."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, fields
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor

from ..errors import InputError
from ..model.config import Config
from ..model.parts import lora
from ..model.parts.later import LaterChoices
from ..model.parts.single_stack import DecoderOnly
from ..model.parts.variant import GATED, build
from ..runs.card import Card
from ..runs.model import MAX_TOKENS, Model
from ..system.output_files import CHECKPOINT, MODEL, MODEL_FORMAT, write_whole
from ..text import cleaning
from ..text.chat_vocabulary import ChatVocabulary
from ..text.line_vocabulary import LineVocabulary
from ..text.plain_vocabulary import PlainVocabulary
from ..text.vocabulary import Vocabulary
from .names import ASSETS, shipped_names
from .own_chat_model import OwnChatModel
from .own_language_model import OwnLanguageModel

VERSION = 4  # it added the chat template, and only a model that has one is written so
# What version 3 added. A file that needs none of it is written as versions 1 and 2 were.
_LATER = {field.name for field in fields(LaterChoices)}
_LATER |= {"characters", "earlier_characters", "held_out"}
_LATER |= {"objective", "records", "base"}  # and version 4


def shipped_file(name: str) -> Path:
    return ASSETS / f"{name}.safetensors"


@cache
def shipped_model(name: str) -> Model:
    """One copy for all who only run it."""
    if name not in shipped_names():
        raise KeyError(name)
    return load(name)


def load(name: str | os.PathLike[str], merge: bool = True) -> Model:
    """A shipped model by name, or a saved one by path. `merge` adds its adapters to its weights."""
    path = shipped_file(str(name)) if name in shipped_names() else Path(name)
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path's, it takes any name without raising
        raise InputError.of("storage.unknown", name=str(name), shipped=[*shipped_names()])
    model = assemble(path, *read(path))
    if merge:
        lora.merge(model.network)
    return model


def network_for(config: Config) -> Any:
    """With no encoder, it is a language model's."""
    return build(config) if config.encoder_layers else DecoderOnly(config)


def save(model: Model, path: Path) -> None:
    """Weights go in as float16, which halves the file. They always run as float32."""
    most, state = torch.finfo(torch.float16).max, model.network.state_dict()
    weights = {name: tensor.cpu().clamp(-most, most).half() for name, tensor in state.items()}
    write(path, weights, describe(model))


def describe(model: Model) -> dict[str, str]:
    """The oldest version that can hold this model, so that older programs open all they can.

    Versions 1 and 2 differ in their text rules, which a model keeps for life.
    """
    config, card, rules = _written(model.config), _written(model.card), model.vocabulary.version
    rank, version = lora.rank_of(model.network), {"version": str(rules)}
    is_later = _LATER & {*config, *card} or model.config.activation in GATED
    if is_later or rank or not model.config.encoder_layers:
        version = {"version": "3", "text_rules": str(rules), "lora": str(rank)}
    if isinstance(model, OwnChatModel):
        version |= {"version": "4", "chat_template": json.dumps(model.vocabulary.marks)}
    return version | {
        "format": MODEL_FORMAT,
        # A program that does not know this key runs the same weights, and only writes on further.
        **({"by_line": "1"} if isinstance(model.vocabulary, LineVocabulary) else {}),
        "config": json.dumps(config),
        "tokenizer": model.vocabulary.spec,
        "card": json.dumps(card, ensure_ascii=False, separators=(",", ":")),
    }


def _written(record: Config | Card) -> dict[str, Any]:
    """Its fields, less the later ones that are at their defaults."""
    values = asdict(record).items()
    return {n: v for n, v in values if n not in _LATER or v != getattr(type(record), n)}


def write(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    """All or nothing: an interrupted write leaves the previous file whole."""
    from safetensors.torch import save as serialize  # the static site only reads

    write_whole(path, CHECKPOINT if "run" in metadata else MODEL, serialize(tensors, metadata))


def read(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            _check_format(path, metadata)
            return {name: file.get_tensor(name) for name in file.keys()}, metadata  # noqa: SIM118
    except InputError:
        raise
    except Exception as error:
        raise InputError.of("storage.cut_short", name=path.name, cause=str(error)) from None


def assemble(path: Path, weights: dict[str, Tensor], metadata: dict[str, str]) -> Model:
    try:
        config = Config(**json.loads(metadata["config"]))
        if path.parent != ASSETS:  # the tests check the shipped cards
            check_card(metadata["card"], config.vocab_size)
        card = Card(**json.loads(metadata["card"]))
        rules, rank = (
            int(metadata.get("text_rules", metadata["version"])),
            int(metadata.get("lora", 0)),
        )
        if not 1 <= rules <= cleaning.VERSION:
            raise ValueError(f"unknown text rules {rules}")
        kind, spelling = _kind_of(config, metadata)
        vocabulary = spelling(metadata["tokenizer"], card.languages, rules)
        _check_sizes(config, vocabulary, weights, rank)
        network = network_for(config)
        if rank:
            lora.adapt(network, rank)
        network.load_state_dict(weights)
        return kind(network, vocabulary, card)
    except Exception as error:  # `tokenizers` raises nothing narrower
        cause = error if isinstance(error, InputError) else str(error).partition("\n")[0]
        raise InputError.of("storage.damaged", name=path.name, cause=cause) from None


def vocabulary_in(metadata: dict[str, str], languages: list[str]) -> Vocabulary:
    """Without the weights, from a file that is known to be sound."""
    _, spelling = _kind_of(Config(**json.loads(metadata["config"])), metadata)
    rules = int(metadata.get("text_rules", metadata["version"]))
    return spelling(metadata["tokenizer"], languages, rules)


def _kind_of(
    config: Config, metadata: dict[str, str]
) -> tuple[type[Model], Callable[..., Vocabulary]]:
    if config.encoder_layers > 0:
        return Model, Vocabulary
    if "chat_template" in metadata:
        return OwnChatModel, partial(ChatVocabulary, marks=json.loads(metadata["chat_template"]))
    return OwnLanguageModel, LineVocabulary if metadata.get("by_line") == "1" else PlainVocabulary


def check_card(written: str, vocab_size: int) -> None:
    """So that no page meets a card that it could not show."""
    from pydantic import (
        ConfigDict,
        ValidationError,
        conint,
        conlist,
        create_model,
    )  # slow to import

    count = conint(gt=-(2**53), lt=2**53)  # which a browser and the database can hold
    types: dict[str, Any] = {f.name: count if f.type is int else f.type for f in fields(Card)}
    types |= {"languages": tuple[str, str], "glosses": tuple[dict[str, str], dict[str, str]]}
    types |= {"examples": list[tuple[str, str]], "rare": conlist(conint(ge=0, lt=vocab_size))}
    optional: dict[str, Any] = {name: (kind, None) for name, kind in types.items()}
    rules = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
    try:
        create_model("Card", __config__=rules, **optional).model_validate_json(written)
    except ValidationError as error:
        key, *_ = error.errors()[0]["loc"] or ["JSON"]
        raise InputError.of("storage.bad_card", key=key) from None


def _check_format(path: Path, metadata: dict[str, str]) -> None:
    if metadata.get("format") != MODEL_FORMAT:
        if path.with_name("config.json").exists():
            raise InputError.of("storage.weights_alone", name=path.name, folder=path.parent)
        raise InputError.of("storage.foreign", name=path.name)
    if (version := metadata.get("version")) not in [*map(str, range(1, VERSION + 1))]:
        raise InputError.of("storage.newer", name=path.name, version=version, newest=VERSION)


def _check_sizes(
    config: Config, vocabulary: Vocabulary, weights: dict[str, Tensor], rank: int
) -> None:
    """Build no network that is larger than the weights in the file."""
    layers = config.encoder_layers + config.decoder_layers
    rows = config.vocab_size + config.max_positions * (config.positions == "learned")
    networks = layers * max(1, config.experts)  # feed-forward ones
    width = max(config.d_model, config.heads * config.d_k)
    least = config.d_model * (rows + layers * width + networks * config.d_ff)
    least += rank * networks * (config.d_model + config.d_ff)
    sizes = (
        config.d_model,
        config.d_ff,
        config.decoder_layers,
        config.encoder_layers + 1,
        rank + 1,
    )
    stored = sum(tensor.numel() for tensor in weights.values())
    if (
        min(sizes) < 1
        or config.max_positions <= (MAX_TOKENS if config.encoder_layers else 1)
        or networks > len(weights)
        or least > stored
    ):
        raise InputError.of("storage.too_few_weights", count=stored)
    if len(vocabulary) != config.vocab_size:
        raise InputError.of("storage.wrong_vocabulary")
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise InputError.of("storage.not_finite")
