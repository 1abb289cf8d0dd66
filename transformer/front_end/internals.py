"""The only module that touches Streamlit's private parts. Its version is pinned for them."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx

loop: asyncio.AbstractEventLoop | None = None  # the web server's, while it runs
_flush: ContextVar[Callable[[], None]] = ContextVar("flush")


def browsers_url() -> str:
    """`st.context.url` drops a final slash, after which a prefix would pass for a page."""
    context: Any = get_script_run_ctx()
    return context.context_info.url if context.context_info else ""


def stop_if_outdated() -> None:
    """End this rerun here if the browser has asked for another."""
    context: Any = get_script_run_ctx()
    context.yield_check()


@contextmanager
def elements_sent_together() -> Iterator[None]:
    """Sending an element wakes the web server's thread, which takes Python from the rerun."""
    context: Any = get_script_run_ctx()
    if not (running := loop):  # as under Streamlit's AppTest
        yield
        return
    send = context._enqueue
    messages: list[object] = []

    def keep(message: object) -> None:
        context.yield_check()  # a newer keystroke stops this rerun here, as it would have
        messages.append(message)

    async def send_all() -> None:
        while messages:
            send(messages.pop(0))

    def flush() -> None:
        with suppress(RuntimeError, TimeoutError):  # the server is closing
            asyncio.run_coroutine_threadsafe(send_all(), running).result(10)

    context._enqueue, token = keep, _flush.set(flush)
    try:
        yield
    finally:
        context._enqueue = send
        _flush.reset(token)
        flush()


def send_now() -> None:
    """Send the elements so far, for a rerun that has long to go."""
    _flush.get(lambda: None)()
