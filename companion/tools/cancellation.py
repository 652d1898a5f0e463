"""Ends a call that its client has given up on.

Without sessions, the SDK does this only for a disconnect in the newest revision.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
from starlette.types import Receive

Key = tuple[str, object]  # A connection's id and its request's.

WATCH_AFTER_SECONDS = 0.05  # Most calls are done by then, and need no watcher.


class Cancellations:
    def __init__(self) -> None:
        self._running: dict[anyio.CancelScope, Key] = {}

    @contextmanager
    def scope(self, key: Key, receive: Receive) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        watchers: list[asyncio.Task[None]] = []

        async def watch() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            scope.cancel()

        with anyio.CancelScope() as scope:
            self._running[scope] = key
            timer = loop.call_later(WATCH_AFTER_SECONDS, lambda: watchers.append(loop.create_task(watch())))
            try:
                yield
            finally:
                del self._running[scope]
                timer.cancel()
                for watcher in watchers:
                    watcher.cancel()

    def cancel(self, key: Key) -> None:
        # Request ids repeat between conversations, so an ambiguous one cancels nothing.
        matching = [scope for scope, running in self._running.items() if running == key]
        if len(matching) == 1:
            matching[0].cancel()

    def cancel_all(self) -> None:
        for scope in self._running:
            scope.cancel()
