"""Sending an image of one's own for the Pictures page, and removing it. No route gives it out."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.routing import Route

from ..errors import InputError
from ..runs.preprocessor import Preprocessor, preprocessor_of
from .browser_host import BrowserHost
from .http.routing import owner, table
from .own_images import OWN_IMAGES


def routes() -> list[Route]:
    return table({}, {"own-image": _receive, "remove-own-image": _remove})


async def _receive(request: Request, vit: str) -> None:
    whose, preprocessor = owner(request), await run_in_threadpool(_preprocessor, request, vit)
    async with OWN_IMAGES.arrival(request) as file:
        await run_in_threadpool(OWN_IMAGES.keep, whose, file, preprocessor)


def _preprocessor(request: Request, name: str) -> Preprocessor:
    host = BrowserHost(request.cookies, "", request.headers)
    if name not in host.picture_models:
        raise InputError.of("published.not_offered")
    return preprocessor_of(host.open(name))


def _remove(request: Request) -> None:
    OWN_IMAGES.remove(owner(request))
