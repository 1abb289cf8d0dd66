"""Fetching from the Hugging Face hub, or from the mirror that HF_ENDPOINT names."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..runner import Model
from .folder import (
    INDEX,
    WEIGHTS,
    Damaged,
    family_of,
    no_safetensors,
    read_config,
    read_folder,
    weight_files,
)


class Offer(NamedTuple):
    repository: str
    family: str
    megabytes: int  # known beforehand, so that stating it needs no network


OFFERS = {
    "bert-base-uncased": Offer("google-bert/bert-base-uncased", "bert", 441),
    "bert-base-multilingual-cased": Offer("google-bert/bert-base-multilingual-cased", "bert", 716),
    "distilgpt2": Offer("distilbert/distilgpt2", "gpt2", 354),
    "gpt2": Offer("openai-community/gpt2", "gpt2", 549),
}
_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}|bert-[\w-]{1,90}|gpt2-\w{1,20}", re.ASCII)
_PLAIN_VOCABULARY = {"bert": ["vocab.txt"], "gpt2": ["vocab.json", "merges.txt"]}


def is_name(name: str) -> bool:
    """A mistyped path should not go out to the network."""
    if not _NAME.fullmatch(name) or name.endswith(".safetensors"):
        return name in OFFERS
    return not Path(name.partition("/")[0]).is_dir()


def _repository(name: str) -> str:
    return OFFERS[name].repository if name in OFFERS else name


def on_disk(name: str) -> Path | None:
    """The model's folder, if it was fetched to the end. Asks no server."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(_repository(name), "config.json")
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    vocabularies = [["tokenizer.json"], *_PLAIN_VOCABULARY.values()]
    try:
        wholes = [[*vocabulary, *weight_files(folder)] for vocabulary in vocabularies]
    except (ValueError, KeyError):
        return None
    return folder if any(all((folder / f).exists() for f in whole) for whole in wholes) else None


def short_name(name: str) -> str:
    return next((short for short, offer in OFFERS.items() if offer.repository == name), name)


def downloaded() -> dict[str, Path]:
    """The folder of each whole model in the hub's cache, of any architecture."""
    from huggingface_hub import constants

    cached = sorted(Path(constants.HF_HUB_CACHE).glob("models--*"))
    names = (short_name(entry.name.removeprefix("models--").replace("--", "/")) for entry in cached)
    folders = {name: on_disk(name) for name in (*OFFERS, *filter(_NAME.fullmatch, names))}
    return {name: folder for name, folder in folders.items() if folder}


def load(name: str, fetch: bool = True) -> Model:
    if not (folder := on_disk(name) or (fetch and download(name))):
        raise InputError(f"{name} has not been downloaded.", f"{name} 还没有下载。")
    try:
        return read_folder(folder, name)
    except Damaged as error:
        raise Damaged(
            f"{error} Fetch it again with: attention-lab download {name}",
            f"{error.chinese}请重新下载：attention-lab download {name}",
        ) from None


def download(name: str, progress: Any = None) -> Path:
    """Fetch what is missing or damaged, and check that it opens. `progress` is a tqdm class."""
    if not (name in OFFERS or _NAME.fullmatch(name)):
        raise InputError(
            f"{name!r} is not a hub name, such as google-bert/bert-base-uncased.",
            f"{name!r} 不是模型库中的名称，名称形如 google-bert/bert-base-uncased。",
        )
    try:
        read_folder(folder := on_disk(name) or _fetch_all(name, progress, again=False), name)
    except Damaged:
        read_folder(folder := _fetch_all(name, progress, again=True), name)
    return folder


def _fetch_all(name: str, progress: Any, again: bool) -> Path:
    """The configuration comes first, so that an unsupported model costs no large download."""

    def fetch(file: str) -> Path | None:
        return _fetch(name, file, force_download=again, tqdm_class=progress)

    if not (config := fetch("config.json")):
        raise _unknown(name)
    folder = config.parent
    read_config(folder, name)
    if not fetch("tokenizer.json"):
        for file in ("tokenizer_config.json", *_PLAIN_VOCABULARY[family_of(folder)]):
            fetch(file)
    if not fetch(WEIGHTS) and not (fetch(INDEX) and all(map(fetch, weight_files(folder)))):
        raise no_safetensors(name)
    return folder


def _fetch(name: str, file: str, **options: Any) -> Path | None:
    """None if the repository has no such file."""
    from huggingface_hub import constants, errors, hf_hub_download

    try:
        return Path(hf_hub_download(_repository(name), file, **options))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # of the hub, of its HTTP client or of the disk
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if file == "config.json" and getattr(response, "status_code", 0) in (401, 403, 404):
            raise _unknown(name) from None
        cause = " ".join(str(error.__cause__ or error).split())[:120]
        raise InputError(
            f"Could not fetch {file} of {name} from {constants.ENDPOINT} ({cause}). Check the "
            "network and the free disk space, or set HF_ENDPOINT to a mirror, and try again.",
            f"无法从 {constants.ENDPOINT} 下载 {name} 的 {file}（{cause}）。请检查网络和磁盘空间，"
            "或把 HF_ENDPOINT 设为镜像地址后重试。",
        ) from None


def _unknown(name: str) -> InputError:
    return InputError(
        f"{name!r} is neither a folder here nor a public model on the hub. Check its spelling.",
        f"{name!r} 既不是本地文件夹，也不是模型库中的公开模型，请检查拼写。",
    )
