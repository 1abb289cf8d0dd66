"""The address at which other people reach this server, for links and QR codes."""

import re
from urllib.parse import quote, unquote, urlsplit

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.types import Scope

from ...errors import InputError
from ...page.sections import PAGES
from ..hosting import EVERYWHERE, OFFERED, addresses, is_classroom, is_loopback

HOST = r"([\w.-]{1,200}|\[[\da-fA-F:.]+\])(:\d{1,5})?"


def checked_url(url: str) -> str:
    """`--url` as a browser writes it: in lower case up to the path, with no usual port."""
    if not _matches(url, rf"https?://{HOST}(/[\w.~%-]+)*/?"):
        raise InputError.of("data.url", url=url)
    scheme, host, path, *_ = urlsplit(url)
    host = host.lower().removesuffix(":443" if scheme == "https" else ":80")
    return f"{scheme}://{host}{path.rstrip('/')}"


def public_url(request: HTTPConnection) -> str:
    """With its scheme and prefix, and no final slash: a link adds `/heads` to it."""
    return public_urls(request)[0]


def public_urls(request: HTTPConnection) -> list[str]:
    """Likeliest first. A browser that did not come by loopback already knows the right one."""
    if OFFERED.url:
        return [OFFERED.url]
    reached_by = reached_url(request)
    is_proxied = "x-forwarded-proto" in request.headers
    if is_classroom() and not is_proxied and is_loopback(urlsplit(reached_by).hostname or ""):
        listening = st.get_option("server.address") or EVERYWHERE
        return [url + _base_path() for url in addresses(listening, st.get_option("server.port"))]
    return [reached_by]


def reached_url(request: HTTPConnection) -> str:
    """What this browser has in its address bar, by the word of a proxy if there is one."""
    if _came_by_url(request):
        return OFFERED.url
    forwarded = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip()
    scheme = forwarded if forwarded in ("http", "https") else request.scope["scheme"]
    prefix = request.headers.get("x-forwarded-prefix", "").rstrip("/")
    prefix = prefix if re.fullmatch(r"(/[\w.~%-]+){1,8}", prefix, re.ASCII) else ""
    host = request.headers.get("host", "")
    host = host if _matches(f"//{host}", f"//{HOST}") else "localhost"
    prefix += "" if prefix.endswith(_base_path()) else _base_path()
    return f"{scheme.replace('ws', 'http')}://{host}{prefix}"


def without_prefix(scope: Scope) -> Scope:
    """A proxy may pass the prefix on or take it off. One that is also a name of ours must go."""
    prefix = unquote(urlsplit(OFFERED.url).path)
    if not prefix or _base_path() or not scope["path"].startswith(f"{prefix}/"):
        return scope
    if prefix.split("/")[1] in (*PAGES, "lab", "static") and prefix.count("/") == 1:
        return scope
    path = scope["path"].removeprefix(prefix)
    return {**scope, "path": path, "raw_path": quote(path).encode()}


def redirection(request: HTTPConnection, location: str) -> str:
    """Streamlit sends a browser on, say from /heads/ to /heads, and knows of no prefix."""
    to, base = urlsplit(location), reached_url(request)
    if not to.path.startswith("/") or to.netloc not in ("", request.headers.get("host")):
        return location
    return base + to.path.removeprefix(_base_path()) + f"?{to.query}" * bool(to.query)


def _matches(url: str, pattern: str) -> bool:
    try:
        urlsplit(url)  # it checks an IPv6 address, which the pattern cannot
    except ValueError:
        return False
    return bool(re.fullmatch(pattern, url, re.ASCII | re.IGNORECASE))


def _came_by_url(request: HTTPConnection) -> bool:
    """And not straight to this server's port, as the teacher at its keyboard may."""
    headers = request.headers
    is_proxied = "x-forwarded-proto" in headers or "x-forwarded-for" in headers
    is_ours = headers.get("host") == urlsplit(OFFERED.url).netloc
    return bool(OFFERED.url) and (is_proxied or is_ours)


def _base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
