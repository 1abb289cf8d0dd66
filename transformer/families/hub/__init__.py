"""Fetching from the Hugging Face hub, or from the mirror that HF_ENDPOINT names."""

import re
from contextlib import nullcontext, suppress
from itertools import chain
from pathlib import Path

from huggingface_hub import constants

from ...errors import InputError
from ...messages import Message
from ..chat import TEMPLATE
from ..family import Family
from ..files import OPTIONS, BrokenFile, Unsupported, read_json
from ..folder import (
    ADAPTER,
    INDEX,
    WEIGHTS,
    Damaged,
    check_memory,
    opening,
    parameters,
    read_config,
    read_folder,
    weight_files,
)
from ..generation import GENERATION
from ..names import OFFERS, short_name
from ..tokenizer_files import VOCABULARIES
from ..top_files import EMBEDDER_FILES, MODULES, module_files, task
from ..vit import PREPROCESSOR
from .fetch import NotFound, Watch, cache_of, fetch_files, on_terminal

_WORD = r"\w[\w.-]{0,95}"
_OWNERLESS = r"(bert|distilbert|(distil|xlm-)?roberta)-[\w-]{1,80}|(gpt2|t5)-\w{1,20}"
_NAME = re.compile(rf"{_WORD}/{_WORD}|{_OWNERLESS}", re.ASCII)
# The first models had no owner, and `transformers` caches one under whichever name it was given.
_CLASSIC = {"bert-": "google-bert", "gpt2": "openai-community", "distilgpt2": "distilbert"}
_CLASSIC |= {"t5-": "google-t5", "distilbert-": "distilbert", "distilroberta-": "distilbert"}
_CLASSIC |= {"roberta-": "FacebookAI", "xlm-roberta-": "FacebookAI"}
_SMALL_FILES = ["config.json", GENERATION, ADAPTER, TEMPLATE, INDEX, *OPTIONS, *EMBEDDER_FILES]
_READERS = [
    *VOCABULARIES,
    [PREPROCESSOR],
]  # a model needs one of these, to make tokens of its input
_SMALL_FILES += [file for each in _READERS for file in each]
PATIENCE = 20  # seconds with no data


def is_name(name: str) -> bool:
    """A mistyped path should not go out to the network."""
    if not _NAME.fullmatch(name) or name.endswith(".safetensors"):
        return name in OFFERS
    return not Path(name.partition("/")[0]).is_dir()


def _repository(name: str) -> str:
    return OFFERS[name].repository if name in OFFERS else name


def _spellings(name: str) -> list[str]:
    repository, classic = _repository(name), name.rpartition("/")[2]
    for start, owner in _CLASSIC.items():
        if classic.startswith(start) and repository in (both := [f"{owner}/{classic}", classic]):
            return [*dict.fromkeys([repository, *both])]
    return [repository]


def usual_name(name: str) -> str:
    """What `downloaded` calls this model: its short name, or the one that it is cached under."""
    spellings = _spellings(name)
    if offered := [short for short in map(short_name, spellings) if short in OFFERS]:
        return offered[0]
    return _cached_as(folder.parents[1]) if (folder := on_disk(name)) else name


def _cached_as(entry: Path) -> str:
    return entry.name.removeprefix("models--").replace("--", "/")


def on_disk(name: str) -> Path | None:
    """The model's folder, if it was fetched to the end. Asks no server."""
    from huggingface_hub import try_to_load_from_cache  # slow to import, and seldom needed

    configs = (try_to_load_from_cache(spelling, "config.json") for spelling in _spellings(name))
    folders = (Path(config).parent for config in configs if isinstance(config, str))
    return next(filter(_is_whole, folders), None)


def _is_whole(folder: Path) -> bool:
    try:
        others = [*weight_files(folder), *chain(*module_files(folder))]
    except (BrokenFile, Unsupported):
        return False
    wholes = [[*vocabulary, *others] for vocabulary in _READERS]
    return any(all((folder / file).exists() for file in whole) for whole in wholes)


def _may_lack_its_pooling(folder: Path) -> bool:
    """`transformers` fetches an embedder without the files that make it one."""
    from huggingface_hub import get_cached_repo_tree
    from huggingface_hub.errors import CachedRepoTreeNotFoundError

    repository = folder.parents[1].name.removeprefix("models--").replace("--", "/")
    try:
        if (folder / MODULES).exists() or task(read_json(folder / "config.json")) != "Model":
            return False
        return MODULES in (file.path for file in get_cached_repo_tree(repository))
    except (BrokenFile, CachedRepoTreeNotFoundError):
        return True


def downloaded() -> dict[str, Path]:
    """The folder of each whole model in the hub's cache, of any architecture."""
    cached = sorted(Path(constants.HF_HUB_CACHE).glob("models--*"))
    names = (short_name(_cached_as(entry)) for entry in cached)
    folders = {name: on_disk(name) for name in (*OFFERS, *filter(_NAME.fullmatch, names))}
    return {name: folder for name, folder in folders.items() if folder}


def load(name: str, fetch: bool = True, lean: bool = False) -> Family:
    if not (folder := on_disk(name) or (fetch and download(name))):
        raise InputError.of("published.not_downloaded", name=name)
    if fetch and not constants.HF_HUB_OFFLINE and _may_lack_its_pooling(folder):
        with suppress(InputError):  # with no network, what is here must still open
            folder = download(name)
    try:
        model = read_folder(folder, name, lean)
    except Damaged as error:
        raise Damaged.of("published.fetch_again", cause=error, name=name) from None
    if _may_lack_its_pooling(folder):
        model.not_run = Message("published.pooling_not_fetched", name=name)
    return model


def download(name: str, watch: Watch | None = None) -> Path:
    """Fetch what is missing or damaged, and check that it opens."""
    if not (_NAME.fullmatch(name) or re.fullmatch(_WORD, name, re.ASCII)):
        raise InputError.of("published.not_a_name", name=name)
    had_files = any(cache_of(spelling).exists() for spelling in _spellings(name))
    with nullcontext(watch) if watch else on_terminal() as watch:
        try:
            if not (folder := on_disk(name)) or _may_lack_its_pooling(folder):
                folder = _fetch_all(name, watch, again=False)
            read_folder(folder, name, lean=True)
        except Damaged:
            if not had_files:  # the hub's own copy is broken, and would only come again
                raise
            read_folder(folder := _fetch_all(name, watch, again=True), name, lean=True)
    return folder


def _fetch_all(name: str, watch: Watch, again: bool) -> Path:
    """The small files come first, so that a model that cannot open costs no large download."""
    repository = _repository(name)
    try:
        folder = fetch_files(repository, _SMALL_FILES, again, PATIENCE, watch)
    except NotFound:  # a mirror may know a classic name only with its owner
        if "/" in repository or len(_spellings(name)) == 1:
            raise
        repository = _spellings(name)[-1]
        folder = fetch_files(repository, _SMALL_FILES, again, PATIENCE, watch)
    with opening(name):
        settings, dense = module_files(folder)
    if settings:
        folder = fetch_files(repository, settings, again, PATIENCE, watch)
    family, config = read_config(folder, name)
    with opening(name):
        count = parameters(family, config)
    check_memory(name, count)
    with opening(name):
        family.vocabulary_of(folder, config)
    # A mirror may have to fetch the weights itself before it sends a byte.
    patience = max(3 * PATIENCE, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    folder = fetch_files(repository, [WEIGHTS, *dense], again, patience, watch)
    with opening(name):
        files = weight_files(folder)
    return folder if files == [WEIGHTS] else fetch_files(repository, files, again, patience, watch)
