"""Published models' vocabularies, read without their weights."""

from pathlib import Path
from threading import Condition

from cachetools import LRUCache, cached

from ...errors import InputError
from ...families import hub
from ...families.folder import read_config
from ...text.vocabulary import Vocabulary

_MOST_TOKENS = 1_000_000  # in all that are kept


@cached(LRUCache(_MOST_TOKENS, len), condition=Condition())
def published_vocabulary(source: str) -> Vocabulary:
    """`source` is a folder, or a name in the hub's cache."""
    if not (folder := Path(source) if Path(source).is_absolute() else hub.on_disk(source)):
        raise InputError.of("published.not_downloaded", name=source)
    family, config = read_config(folder, source)
    return family.vocabulary_of(folder, config)
