"""What the companion knows of each browser. All of it is in memory, and goes with the link."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from companion.access.approvals import HeldCall
from companion.access.document import Document
from companion.access.grants import Grant
from companion.access.refusals import Code, Refusal
from companion.clock import Clock
from companion.reading.blocks import CapturePart, CaptureRequest


class Browser(Protocol):
    """A proven link to one browser."""

    async def capture(
        self, handle: str, document: int, connection_id: str | None, request: CaptureRequest
    ) -> CapturePart:
        """Raises Refusal when the extension's own checks fail or the page does not answer."""

    def refresh(self) -> None:
        """The connections or the held calls have changed."""


class Page:
    """One document under one grant."""

    def __init__(self, grant: Grant, browser: Browser) -> None:
        self.grant = grant
        self.id = secrets.token_hex(4)  # Ties a cursor to this document.
        self.ended = False
        self._browser = browser
        self._documents: dict[str, Document] = {}

    def document(self, connection_id: str) -> Document:
        """Each connection has its own, so that captures and `changes` never cross."""
        if connection_id not in self._documents:
            self._documents[connection_id] = Document(partial(self._capture, connection_id))
        return self._documents[connection_id]

    def end(self) -> None:
        self.ended = True
        self._documents.clear()

    async def _capture(self, connection_id: str, request: CaptureRequest) -> CapturePart:
        if self.ended:
            raise Refusal(Code.NOT_SHARED)
        return await self._browser.capture(self.grant.handle, self.grant.document, connection_id, request)


class BrowserState:
    def __init__(self, offline_since: float, after_grant: Callable[[], None]) -> None:
        self._after_grant = after_grant
        self.link: Browser | None = None
        self.offline_since = offline_since
        self.paused = False
        self.pages: dict[str, Page] = {}
        self.held: dict[str, HeldCall] = {}
        # Each is called after every change, before anything else runs.
        self.watchers: set[Callable[[], None]] = set()

    def update(self, link: Browser, *, paused: bool, grants: Sequence[Grant]) -> None:
        """Takes the extension's whole state, which replaces what was known."""
        earlier = self.pages
        same_link = link is self.link
        self.link, self.paused, self.pages = link, paused, {}
        for grant in () if paused else grants:
            page = earlier.get(grant.handle)
            if same_link and page and page.grant.document == grant.document:
                del earlier[grant.handle]
                page.grant = grant
            else:
                page = Page(grant, link)
            self.pages[grant.handle] = page
        self._end(earlier)
        self.changed()

    def drop(self, link: Browser, now: float) -> None:
        if link is self.link:
            self._end(self.pages)
            self.link, self.offline_since, self.pages = None, now, {}
            self.changed()

    def _end(self, pages: dict[str, Page]) -> None:
        for page in pages.values():
            page.end()
            self._after_grant()

    def shared_with(self, connection_id: str, now: float) -> list[Page]:
        return [page for page in self.pages.values() if page.grant.covers(connection_id, now)]

    def changed(self) -> None:
        for watcher in list(self.watchers):
            watcher()

    def refresh_link(self) -> None:
        if self.link:
            self.link.refresh()

    async def until(self, holds: Callable[[], bool], seconds: float) -> bool:
        """Waits for a change that makes `holds` true. False if time runs out first."""
        if holds():
            return True
        change = asyncio.Event()
        self.watchers.add(change.set)
        try:
            async with asyncio.timeout(seconds):
                while not holds():
                    await change.wait()
                    change.clear()
        except TimeoutError:
            return False
        finally:
            self.watchers.discard(change.set)
        return True


class Browsers(dict[str, BrowserState]):
    """By browser id. A browser that has not linked yet is offline since start-up."""

    def __init__(self, clock: Clock, after_grant: Callable[[], None] = lambda: None) -> None:
        self._started = clock()
        self._after_grant = after_grant

    def __missing__(self, browser_id: str) -> BrowserState:
        return self.setdefault(browser_id, BrowserState(self._started, self._after_grant))

    def connections_changed(self, browser_id: str) -> None:
        self[browser_id].changed()
        self[browser_id].refresh_link()
