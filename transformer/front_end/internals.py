"""The only module that touches Streamlit's private parts. Its version is pinned for them.

Most are here for speed, which the benchmarks `load`, `room` and `start` measure.
"""

import asyncio
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.proto.BidiComponent_pb2 import BidiComponent
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import get_script_run_ctx
from uvicorn.protocols.http import h11_impl

Elements = list[ForwardMsg]  # as they are sent, each with its place on the page

loop: asyncio.AbstractEventLoop | None = None  # the web server's, while it runs
_flush: ContextVar[Callable[[], None]] = ContextVar("flush")


def _context() -> Any:
    return get_script_run_ctx()


def skip_the_search_for_components() -> None:
    """As it starts, Streamlit reads every installed package's description. We use none of them."""
    manager: Any = BidiComponentManager
    manager.discover_and_register_components = lambda *_, **__: None


def accept_long_addresses() -> None:
    """A conversation in Chinese can pass the 16 kB that Streamlit leaves its web server with."""
    protocol: Any = h11_impl
    protocol.DEFAULT_MAX_INCOMPLETE_EVENT_SIZE = 2**17


def browsers_url() -> str:
    """`st.context.url` drops a final slash, after which a prefix would pass for a page."""
    return info.url if (info := _context().context_info) else ""


def stop_if_outdated() -> None:
    """End this rerun here if the browser has asked for another."""
    _context().yield_check()


def show_component(name: str, script: str, data: bytes, key: str, place: Any = None) -> None:
    """An instance that never answers. The public way registers two widgets for its answers, which
    takes longer than all the rest of sending it."""
    identity = f"$$ID-{zlib.crc32(key.encode()):032x}-{key}"
    instance = BidiComponent(id=identity, component_name=name, js_content=script, bytes=data)
    (place or st._main)._enqueue("bidi_component", instance)


@contextmanager
def capturing() -> Iterator[Elements]:
    """Yields a list that gets the elements which are drawn within."""
    context, elements = _context(), Elements()
    enqueue = context.enqueue

    def keep(element: ForwardMsg) -> None:
        enqueue(element)
        elements.append(element)

    context.enqueue = keep
    try:
        yield elements
    finally:
        context.enqueue = enqueue


def replay(elements: Iterable[ForwardMsg]) -> None:
    """Send what another rerun captured. It must have been drawn from the same `next_row()`."""
    context, cursor = _context(), _cursor()
    for element in elements:
        context.enqueue(element)
        if element.metadata.delta_path == cursor.delta_path:
            cursor.lock_element()


def next_row() -> int:
    """Where on the page the next element goes, outside any container."""
    return _cursor().index


def _cursor() -> Any:
    return st._main._cursor


@contextmanager
def elements_sent_together() -> Iterator[None]:
    """Each element that is sent alone wakes the web server's thread, and so delays the rerun."""
    context = _context()
    if not (running := loop):  # as under Streamlit's AppTest
        yield
        return
    send, waiting = context._enqueue, Elements()

    async def send_all() -> None:
        while waiting:
            send(waiting.pop(0))

    def flush() -> None:
        with suppress(RuntimeError, TimeoutError):  # the server is closing
            if waiting:
                asyncio.run_coroutine_threadsafe(send_all(), running).result(10)

    context._enqueue, token = waiting.append, _flush.set(flush)
    try:
        yield
    finally:
        context._enqueue = send
        _flush.reset(token)
        flush()


def send_now() -> None:
    """Send the elements so far, since the rest of the rerun will take a while."""
    _flush.get(lambda: None)()
