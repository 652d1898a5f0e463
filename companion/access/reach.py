"""The pages that one admitted call may touch."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from companion.access.browsers import BrowserState, Page
from companion.access.connections import Connection
from companion.access.refusals import Code, Refusal
from companion.clock import Clock

T = TypeVar("T")

LOAD_SECONDS = 15
MOVED_ON = "The tab went to another page, which the approval does not cover. Retry to ask again."


@dataclass
class Reach:
    connection: Connection
    browser: BrowserState
    clock: Clock
    pages: list[Page]
    every_tab: bool
    # An approval covers the documents on its card; Allow follows a site grant to its next page.
    follows: bool
    # The pages that the answer speaks of. The broker checks them last of all.
    revealed: list[Page] = field(default_factory=list)
    # Run once the answer is sure to go out, so that a call which is stopped or retried leaves no trace.
    on_release: list[Callable[[], None]] = field(default_factory=list)

    def is_shared(self, page: Page) -> bool:
        return not page.ended and page.grant.covers(self.connection.id, self.clock())

    def listed(self) -> list[Page]:
        self.revealed = [page for page in self.pages if self.is_shared(page)]
        return self.revealed

    async def each(self, action: Callable[[Page], Awaitable[T]]) -> dict[Page, T | Refusal]:
        """Runs `action` on every page at once. A page whose grant has ended meanwhile is left out.

        A call that named its handle gets that page's refusal raised instead.
        """
        async with asyncio.TaskGroup() as group:
            visits = [group.create_task(self._visit(page, action)) for page in self.pages]
        outcomes = dict(visit.result() for visit in visits)
        self.pages = list(outcomes)
        shared = {page: outcomes[page] for page in self.listed()}
        if not self.every_tab:
            outcome = outcomes[self.pages[0]]
            if isinstance(outcome, Refusal):
                raise outcome
            if not shared:
                raise Refusal(Code.NOT_SHARED)
        return shared

    async def _visit(self, page: Page, action: Callable[[Page], Awaitable[T]]) -> tuple[Page, T | Refusal]:
        while True:
            outcome = await self._try(page, action)
            if self.is_shared(page):
                return page, outcome
            successor = self.browser.pages.get(page.grant.handle)
            if successor is None or not self.is_shared(successor):
                return page, Refusal(Code.NOT_SHARED)
            if not self.follows:
                return page, Refusal(Code.DENIED, MOVED_ON)
            page = successor

    async def _try(self, page: Page, action: Callable[[Page], Awaitable[T]]) -> T | Refusal:
        if not await self.browser.until(lambda: page.ended or not page.grant.loading, LOAD_SECONDS):
            return Refusal(Code.PAGE_BUSY)
        try:
            return await action(page) if self.is_shared(page) else Refusal(Code.NOT_SHARED)
        except Refusal as refusal:
            return refusal
