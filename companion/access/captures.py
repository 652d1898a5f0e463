"""Fetches one capture from the page, in stages that double in size."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from companion.reading.blocks import CapturePart, CaptureRequest, Mode
from companion.reading.page import Page

Capture = Callable[[CaptureRequest], Awaitable[CapturePart]]
T = TypeVar("T")

# Enough for a first answer of the default size, with room for the furniture that `main` leaves out.
FIRST_STAGE = 24_000
# A part is parsed on the event loop, so it stays small enough to take a few milliseconds.
LARGEST_PART = 48_000
# Work on a larger page goes to a thread. A block costs about as much as 20 characters.
LARGEST_INLINE = 200_000
BLOCK_WEIGHT = 20
# Far above the page's own limit of 5 million characters; only a faulty extension gets here.
MOST_PARTS = 4000


class CaptureLost(Exception):
    """The page changed under a capture, so that it cannot go on."""


class Feed:
    """Safe to cancel at any point: parts are kept as they arrive, and work in a thread runs to its end."""

    def __init__(self, capture: Capture, mode: Mode = "text", *, links: bool = False) -> None:
        self.page = Page()
        self._capture = capture
        self._request = CaptureRequest(mode=mode, id=secrets.token_hex(8), links=links)
        self._parts = 0
        self._asked = 0
        self._stage_end = FIRST_STAGE
        self._working: asyncio.Future[Any] | None = None

    async def advance(self, then: Callable[[], T], wanted: int = 0) -> T:
        """Adds the next stage to `page`, and runs `then` on it. The call needs at least `wanted` characters."""
        await self._fetch(self._stage_end, wanted)
        self._stage_end *= 2
        return await self._run(then)

    async def finish(self, then: Callable[[], T]) -> T:
        await self._fetch(LARGEST_PART * (MOST_PARTS + 1))
        return await self._run(then)

    async def settled(self) -> None:
        """Waits for work that a cancelled call left running."""
        if self._working:
            await asyncio.wait([self._working])

    async def _fetch(self, total: int, wanted: int = 0) -> None:
        while self._asked < total and not self.page.complete:
            size = min(total - self._asked, LARGEST_PART)
            after = self._asked + size
            ahead = min(total - after or (total if after < wanted else 0), LARGEST_PART)
            part = await self._capture(
                self._request.model_copy(update={"part": self._parts, "characters": size, "ahead": ahead})
            )
            if part.state == "lost" or part.first_box != len(self.page.boxes) or self._parts >= MOST_PARTS:
                raise CaptureLost
            self.page.add(part)  # While the page is busy with the next.
            self._parts += 1
            self._asked += size

    async def _run(self, work: Callable[[], T]) -> T:
        if self.page.characters + BLOCK_WEIGHT * len(self.page.blocks) <= LARGEST_INLINE:
            return work()
        self._working = working = asyncio.ensure_future(asyncio.to_thread(work))
        return await asyncio.shield(working)
