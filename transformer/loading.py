"""From a name to a model."""

import os
from pathlib import Path

from . import storage
from .pretrained import hub
from .pretrained.folder import read_folder
from .runner import Model


def load(name: str | os.PathLike[str]) -> Model:
    text = os.fspath(name)
    if text not in storage.shipped() and not os.path.isfile(text):  # noqa: PTH113
        if os.path.isfile(Path(text, "config.json")):  # noqa: PTH113 - takes any name
            return read_folder(Path(text))
        if isinstance(name, str) and hub.is_name(name):
            return hub.load(name)
    return storage.load(name)
