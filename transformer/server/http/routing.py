"""What every file of routes needs: answers, refusals, and the values that a request carries."""

import inspect
import json
import math
from collections.abc import Callable, Container, Mapping
from typing import Any
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ...errors import InputError
from ...messages import language_for
from .guard import owner_in

# It returns JSON data, a Response or nothing. One that is not `async` runs in a thread.
Handler = Callable[[Request], Any]
_MOST_DIGITS = 15  # a browser's numbers are exact up to here, and SQLite's a little further
_DEEPEST = 30  # levels of JSON


def table(gets: Mapping[str, Handler], posts: Mapping[str, Handler]) -> list[Route]:
    """Routes under /lab/, by name."""
    return [
        *(_route(name, "GET", handler) for name, handler in gets.items()),
        *(_route(name, "POST", handler) for name, handler in posts.items()),
    ]


def _route(name: str, method: str, handler: Handler) -> Route:
    is_async = inspect.iscoroutinefunction(handler)

    async def endpoint(request: Request) -> Response:
        """A refusal is an ordinary answer, which the page shows where it was asked for."""
        try:
            answer = await (handler(request) if is_async else run_in_threadpool(handler, request))
        except InputError as error:
            answer = {"problem": error.worded(lang(request))}
        except ClientDisconnect:
            answer = {}
        response = answer if isinstance(answer, Response) else JSONResponse(answer or {})
        response.headers["cache-control"] = "no-store"
        return response

    return Route(f"/{name}", endpoint, methods=[method])


def with_json(handler: Callable[[Request, dict[str, Any]], Any], most: int = 200_000) -> Handler:
    """For a handler that is also given the body: a JSON object of at most so many bytes."""

    async def reading(request: Request) -> Any:
        content = await body(request, most)
        try:
            given = _plain(json.loads(content), _DEEPEST)
        except (ValueError, OverflowError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise InputError.of("data.not_json")
        return await run_in_threadpool(handler, request, given)

    return reading


def _plain(value: Any, levels: int) -> Any:
    """JSON that any handler can store and send back. Its numbers are those that a browser has."""
    if levels < 0:
        raise ValueError("nested too deeply")
    if isinstance(value, dict):
        return {_plain(key, 0): _plain(part, levels - 1) for key, part in value.items()}
    if isinstance(value, list):
        return [_plain(part, levels - 1) for part in value]
    if isinstance(value, str):
        value.encode()  # refuses half a surrogate pair, which is no text
    if isinstance(value, int | float) and not abs(value) < 2**53:
        return float(value) if math.isfinite(value) else None
    return value


async def body(request: Request, most: int) -> bytes:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > most:
            raise InputError.of("data.too_long", kilobytes=most // 1000)
    return bytes(content)


def lang(request: Request) -> str:
    return language_for(request.query_params.get("lang", ""))


def number(request: Request, name: str) -> int:
    """0 if it is missing, or is no whole number below ten million."""
    given = request.query_params.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 8 else 0


def numbers(request: Request, name: str) -> list[int]:
    """Each value of this name, which must be a whole number."""
    given = request.query_params.getlist(name)
    if not all(text.isdecimal() and len(text) <= _MOST_DIGITS for text in given):
        raise InputError.of("data.not_a_number", name=name, digits=_MOST_DIGITS)
    return [*map(int, given)]


def one_of(request: Request, name: str, options: Container[str]) -> str:
    if (value := request.query_params.get(name, "")) not in options:
        raise InputError.of("requests.not_offered", name=name)
    return value


def owner(request: Request) -> str:
    """Whose work this is. A browser without our cookie is refused."""
    if not (name := owner_in(request.cookies)):
        raise InputError.of("requests.no_cookie")
    return name


def attachment(content: bytes | str, name: str) -> Response:
    """A file to save, under any name that a user may have given it."""
    quoted = quote(name, safe="")
    named = f'filename="{name}"' if quoted == name else f"filename*=utf-8''{quoted}"
    headers = {"content-disposition": f"attachment; {named}"}
    return Response(content, headers=headers, media_type="application/octet-stream")
