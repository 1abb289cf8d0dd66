"""Checks who may make a request, and sets the random cookie that names a browser's workspace."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from urllib.parse import SplitResult, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from ...messages import Message, language_for
from ..hosting import OFFERED, is_classroom, is_loopback
from .public_url import reached_url, redirection, without_prefix

COOKIE = "attention_lab"
_LONGEST_MESSAGE = 1_000_000  # bytes from a browser; a pasted page of text is far less


def cookie_in(cookies: Mapping[str, str]) -> str:
    value = cookies.get(COOKIE, "")
    return value if re.fullmatch("[0-9a-f]{32}", value) else ""


def owner_in(cookies: Mapping[str, str]) -> str:
    """The name that a browser's work is kept under. Whoever reads it still lacks the cookie."""
    cookie = cookie_in(cookies)
    return hashlib.sha256(cookie.encode()).hexdigest()[:32] if cookie else ""


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope := without_prefix(scope))
        refusal = _refusal(request)
        if scope["type"] == "websocket":
            if refusal:
                return await send({"type": "websocket.close", "code": 1008})
            return await self.app(scope, _bounded(receive, send), send)
        if refusal:
            language = language_for(re.split("[,;]", request.headers.get("accept-language", ""))[0])
            return await PlainTextResponse(refusal.worded(language), 403)(scope, receive, send)

        base = urlsplit(reached_url(request))

        async def with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                is_page = message["status"] == 304 or "text/html" in headers.get("content-type", "")
                if is_page and not cookie_in(request.cookies):
                    headers.append("set-cookie", _new_cookie(base))
                if "location" in headers:
                    headers["location"] = redirection(request, headers["location"])
            await send(message)

        await self.app(scope, receive, with_headers)


def _new_cookie(base: SplitResult) -> str:
    """Inside another site's frame, browsers accept only a Secure and Partitioned one."""
    sites = "SameSite=None; Secure; Partitioned" if base.scheme == "https" else "SameSite=Lax"
    rules = f"Path={base.path or '/'}; Max-Age=31536000; HttpOnly; {sites}"
    return f"{COOKIE}={secrets.token_hex(16)}; {rules}"


def _refusal(request: HTTPConnection) -> Message | None:
    """Another site must not reach this server through the learner's own browser."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not is_classroom() and not is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
        return Message("requests.loopback_only")
    if origin and origin.partition("://")[2] not in (host, urlsplit(OFFERED.url).netloc or host):
        return Message("requests.other_site")
    if "/_stcore/upload_file" in request.scope["path"]:
        return Message("requests.files_elsewhere")
    return None


def _bounded(receive: Receive, send: Send) -> Receive:
    async def bounded() -> Event:
        message = await receive()
        if len(message.get("bytes") or message.get("text") or "") <= _LONGEST_MESSAGE:
            return message
        await send({"type": "websocket.close", "code": 1009})
        return {"type": "websocket.disconnect", "code": 1009}

    return bounded
