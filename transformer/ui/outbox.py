"""A rerun's elements, handed to the web server together rather than one by one.

Each handover wakes the server's thread, which then takes Python from the rerun. This relies on a
private attribute of Streamlit's, and does nothing if that is gone.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx

loop: asyncio.AbstractEventLoop | None = None  # the web server's, while it runs


@contextmanager
def held() -> Iterator[None]:
    context: Any = get_script_run_ctx()
    send = getattr(context, "_enqueue", None)
    if not loop or not send:
        yield
        return
    messages: list[object] = []

    def keep(message: object) -> None:
        context.yield_check()  # a newer keystroke stops this rerun here, as it would have
        messages.append(message)

    async def send_all() -> None:
        for message in messages:
            send(message)

    context._enqueue = keep
    try:
        yield
    finally:
        context._enqueue = send
        with suppress(RuntimeError, TimeoutError):  # the server is closing
            asyncio.run_coroutine_threadsafe(send_all(), loop).result(10)
