"""The requests that fetch a published model, open one from a folder, or take one off the menu."""

from pathlib import Path
from typing import Annotated

from starlette.requests import Request
from starlette.routing import Route

from ...errors import InputError
from ...families import hub
from ...families.folder import read_folder
from ...families.hub.pasted import folder_or_name
from ...families.names import OFFERS
from ...page.pictures.view import Data
from ..hosting import is_at_this_machine
from ..http.routing import Handler, MostBytes, lang, table
from . import downloads, model_list
from .open_models import on_disk


def routes() -> list[Route]:
    gets: dict[str, Handler] = {"downloads": _downloads, "listed-models": _listed}
    posts: dict[str, Handler] = {
        "download": _download,
        "cancel-download": _cancel_download,
        "open-model": _open,
        "unlist-model": _unlist,
    }
    return table(gets, posts)


def _refuse_visitors(request: Request) -> None:
    """This comes before any look at the disk, so that the answer tells a visitor nothing."""
    if not is_at_this_machine(request.headers):
        raise InputError.of("published.teacher_only")


def _download(request: Request, name: str) -> None:
    _refuse_visitors(request)
    if name not in OFFERS:
        raise InputError.of("published.not_offered")
    downloads.start(name)


def _cancel_download(request: Request, name: str) -> None:
    _refuse_visitors(request)
    downloads.cancel(name)


def _downloads(request: Request) -> Data:
    is_here = is_at_this_machine(request.headers)
    return {"downloads": downloads.progress(lang(request)) if is_here else {}}


def _open(request: Request, body: Annotated[str, MostBytes(10_000)]) -> Data:
    """The name of a folder's `model`, or that of the `download` to follow."""
    _refuse_visitors(request)
    if not isinstance(found := folder_or_name(body), Path):
        downloads.start(name := hub.usual_name(found))
        return {"download": name}
    read_folder(found, lean=True)  # which says what is wrong with it
    name = model_list.add_folder(found)
    on_disk.cache_clear()
    return {"model": name}


def _listed(request: Request) -> Data:
    """What can be taken off the menu. Only here does a browser learn a folder's path."""
    _refuse_visitors(request)
    folders, unlisted = model_list.read()
    opens = on_disk(*folders.items())
    names = [*reversed(folders), *(name for name in opens if name not in {*folders, *unlisted})]
    paths = {name: folder.encode(errors="replace").decode() for name, folder in folders.items()}
    rows = [{"name": name, "folder": paths.get(name), "opens": name in opens} for name in names]
    return {"listed": rows}


def _unlist(request: Request, name: str) -> None:
    _refuse_visitors(request)
    model_list.take_off(name)
