import asyncio
from concurrent.futures import ThreadPoolExecutor


def result_of(coroutine):
    """In a thread of its own, since Playwright may be running an event loop in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()
