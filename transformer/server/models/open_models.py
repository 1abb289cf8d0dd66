"""The models that a process has open. The server and each model worker keep their own."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Condition, Lock

from cachetools import LRUCache, TTLCache, cached

from ...errors import InputError
from ...families import hub, model_file
from ...families.folder import describe, read_folder
from ...families.names import Description, shipped_names
from ...runs.model import Model
from . import practice_model

_READ = (".json", ".safetensors", ".txt", ".jinja")  # the files that make a model what it is


def as_it_is_now(folder: str) -> str:
    """A source that changes when the folder's model does, so that nothing old is remembered.

    The version follows a NUL, which no path can hold.
    """
    version = hashlib.sha256()
    with suppress(OSError):  # opening it will fail too
        files = [*Path(folder).iterdir(), *Path(folder).glob("[0-9]_*/*")]  # such as 1_Pooling
        for file in sorted(file for file in files if file.suffix in _READ):
            facts = file.stat()
            version.update(
                f"{file.name!a}{facts.st_size, facts.st_mtime_ns, facts.st_ino}".encode()
            )
    return f"{folder}\0{version.hexdigest()}"


@contextmanager
def folder_of(source: str) -> Iterator[Path]:
    """A failure in there names no path, since a page's notes go into saved files."""
    folder = Path(source.partition("\0")[0])
    try:
        yield folder
    except (InputError, OSError):
        raise InputError.of("published.folder_changed", name=folder.name) from None


def open_model(source: str) -> Model:
    """A shipped model's name, a model file, or a published model's folder or hub name."""
    if source in shipped_names():
        return model_file.shipped_model(source)
    if source.startswith(practice_model.PREFIX):
        return practice_model.opened(source)
    return _from_file(source) if source.endswith(".safetensors") else _published(source)


def _size(model: Model) -> int:
    return 2_000_000 + sum(weights.nbytes for weights in model.network.parameters())


@cached(LRUCache(200_000_000, _size), condition=Condition())
def _from_file(source: str) -> Model:
    try:
        return model_file.load(source)
    except (InputError, OSError):  # newer weights have just replaced it
        raise InputError.of("runner.model_gone") from None


@cached(LRUCache(2), condition=Condition())
def _published(source: str) -> Model:
    if Path(source).is_absolute():
        with folder_of(source) as folder:
            return read_folder(folder, lean=True)
    return hub.load(source, fetch=False, lean=True)


@cached(TTLCache(4, 5), lock=Lock())
def on_disk(*offered: tuple[str, str]) -> dict[str, Description]:
    """Each published model in the hub's cache, or among the `offered` (name, folder)."""
    folders = hub.downloaded() | {name: Path(folder) for name, folder in offered}
    found = {name: describe(folder) for name, folder in folders.items()}
    return {name: description for name, description in found.items() if description}
