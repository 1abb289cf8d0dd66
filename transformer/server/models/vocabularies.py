"""Published models' vocabularies, read without their weights."""

from pathlib import Path
from threading import Condition

from cachetools import LRUCache, cached

from ...errors import InputError
from ...families import hub
from ...families.folder import read_config
from ...text.vocabulary import Vocabulary
from .open_models import folder_of

_MOST_TOKENS = 1_000_000  # in all that are kept


@cached(LRUCache(_MOST_TOKENS, len), condition=Condition())
def published_vocabulary(source: str) -> Vocabulary:
    """`source` is a folder, or a name in the hub's cache."""
    if Path(source).is_absolute():
        with folder_of(source) as folder:
            return _read(folder, source)
    if not (cached := hub.on_disk(source)):
        raise InputError.of("published.not_downloaded", name=source)
    return _read(cached, source)


def _read(folder: Path, name: str) -> Vocabulary:
    family, config = read_config(folder, name)
    return family.vocabulary_of(folder, config)
