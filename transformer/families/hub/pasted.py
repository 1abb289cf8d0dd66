"""What someone types or pastes to open a model → a folder, or a name on the hub."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from huggingface_hub import constants

from ...errors import InputError
from . import is_name

_AROUND = " \t\r\n\u3000\u200b\u202a\u202c\ufeff\"'`“”‘’"  # Windows copies U+202A with a path
_HUBS = ("huggingface.co", "www.huggingface.co", "hf.co", "hf-mirror.com")
_OF_A_FILE = r"(/(tree|blob|resolve|raw)/(?P<revision>[^/]+)(/.*)?)?/?"
_MODEL_PAGE = re.compile(rf"/(?!datasets/|spaces/)(?P<name>[^/]+(/[^/]+)??){_OF_A_FILE}")


def folder_or_name(pasted: str) -> Path | str:
    """A folder that exists wins over a name, as in `transformers`."""
    if not (text := pasted.strip(_AROUND)):
        raise InputError.of("published.nothing_typed")
    if text.startswith("file://"):
        text = url2pathname(text.removeprefix("file://"))
    elif re.match("https?://", text) or text.partition("/")[0] in _HUBS:
        return _name_in(text)
    # A terminal puts a backslash before each space of a folder that is dragged into it.
    for spelling in (text, re.sub(r"\\(.)", r"\1", text)):
        # Unlike Path's, these functions take any text without raising.
        if "\0" not in text and os.path.exists(path := os.path.expanduser(spelling)):  # noqa: PTH110, PTH111
            return _folder_of(Path(path))
    if is_name(text):
        return text
    raise InputError.of("published.no_folder", name=text[:300])


def _folder_of(path: Path) -> Path:
    """A file stands for its folder. In the hub's cache it is a link, which must not be followed."""
    if path.is_dir():
        return path.resolve()
    if path.suffix == ".safetensors" and not path.name.startswith(("model", "adapter_model")):
        raise InputError.of("published.one_file", name=path.name)
    return path.parent.resolve()


def _name_in(url: str) -> str:
    host, slash, path = re.split("[?#]", url)[0].split("://")[-1].partition("/")
    is_hub = host.lower() in (*_HUBS, urlsplit(constants.ENDPOINT).netloc)
    if not (is_hub and (page := _MODEL_PAGE.fullmatch(slash + path))):
        raise InputError.of("published.not_a_model_page", url=url[:300])
    if page["revision"] not in (None, "main"):
        raise InputError.of("published.other_revision", revision=page["revision"][:100])
    return page["name"]
