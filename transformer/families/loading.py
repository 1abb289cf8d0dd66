"""From a name to a model."""

import logging
import os
from pathlib import Path

from ..errors import InputError
from ..messages import Message, terminal_language
from ..runs.model import Model
from . import hub, model_file
from .family import Family
from .folder import ADAPTER, read_folder
from .names import shipped_names


def load(name: str | os.PathLike[str]) -> Model:
    text = os.fspath(name)
    if text not in shipped_names() and not os.path.isfile(text):  # noqa: PTH113
        described = (Path(text, file) for file in ("config.json", ADAPTER))
        if any(map(os.path.isfile, described)):  # unlike Path's, it takes any name without raising
            return _announced(read_folder(Path(text)), text)
        if isinstance(name, str) and hub.is_name(name):
            return _announced(hub.load(name), name)
        if os.path.isdir(text):  # noqa: PTH112
            raise InputError.of(
                "storage.folder_without_model", name=text, shipped=[*shipped_names()]
            )
    return model_file.load(name)


def _announced(model: Family, name: str) -> Family:
    """Whoever compares its results with those of `transformers` must know why they differ."""
    advice = Message("published.advice", name=name, settings=", ".join(model.advice))
    for message in filter(None, [model.not_run, advice if model.advice else None]):
        logging.getLogger(__name__).warning(message.worded(terminal_language()))
    return model
