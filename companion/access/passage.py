"""One call's way through the checks: before dispatch, on every change meanwhile, and before returning."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from companion.access.approvals import HeldCall
from companion.access.browsers import BrowserState, Page
from companion.access.connections import Connection, Connections
from companion.access.policies import Policy, Tool, governing
from companion.access.reach import LOAD_SECONDS, MOVED_ON, Reach
from companion.access.refusals import Code, Refusal
from companion.clock import Clock

Result = dict[str, object]
Work = Callable[[Reach], Awaitable[Result]]

ASK_SECONDS = 45  # Clients give up at 60.
RECONNECT_WAIT_SECONDS = 5
RECONNECT_LIKELY_SECONDS = 35  # The extension's longest pause between attempts, and a little.
MOST_HELD = 8
REVOKED = "The person has revoked this connection. Ask them to link it again."


@dataclass(frozen=True)
class Call:
    tool: Tool
    handle: str | None = None
    query: str | None = None
    view: str | None = None
    wait_seconds: float = 0

    @property
    def reads(self) -> bool:
        return self.tool in (Tool.READ_PAGE, Tool.FIND_IN_PAGE)


class Passage:
    def __init__(
        self,
        call: Call,
        connection: Connection,
        connections: Connections,
        browser: BrowserState,
        clock: Clock,
    ) -> None:
        self._call = call
        self._connection = connection
        self._connections = connections
        self._browser = browser
        self._clock = clock
        self._ask_until = asyncio.get_running_loop().time() + ASK_SECONDS
        self._approved: list[Page] | None = None
        self.revealed: list[Page] = []

    def will_wait(self) -> bool:
        """Whether the call is to be held, for an approval or for changes."""
        return self._policy() is Policy.ASK or self._call.wait_seconds > 0

    async def run(self, work: Work) -> Result:
        while True:
            self._policy()
            await self._await_link()
            if (result := await self._watched(work)) is not None:
                return result

    async def _watched(self, work: Work) -> Result | None:
        """One attempt, under the policy and link that it began with. None when either has changed."""
        began = (self._policy(), self._browser.link)
        stops: list[Refusal] = []

        def undisturbed() -> bool:
            try:
                return (self._policy(), self._browser.link) == began
            except Refusal as refusal:
                stops.append(refusal)  # Kept, so that a quick Resume cannot revive the call.
                return False

        def watch() -> None:
            if not undisturbed():
                attempt.cancel()

        attempt = asyncio.create_task(self._attempt(work, began[0]))
        self._browser.watchers.add(watch)
        try:
            await asyncio.wait([attempt])
        finally:
            self._browser.watchers.discard(watch)
            attempt.cancel()

        failure = None if attempt.cancelled() else attempt.exception()
        intact = undisturbed()
        if stops:
            raise stops[0]
        if attempt.cancelled() or not intact:
            return None
        if failure:
            raise failure
        reach, result = attempt.result()
        if not all(map(reach.is_shared, reach.revealed)):
            return None
        self.revealed = reach.revealed
        for commit in reach.on_release:
            commit()
        return result

    async def _attempt(self, work: Work, policy: Policy) -> tuple[Reach, Result]:
        pages = await self._ask() if policy is Policy.ASK else self._scope()
        reach = Reach(
            self._connection,
            self._browser,
            self._clock,
            pages,
            every_tab=self._call.handle is None,
            follows=policy is Policy.ALLOW,
        )
        return reach, await work(reach)

    def _policy(self) -> Policy:
        """Allow or Ask. Raises the refusal that applies otherwise."""
        call = self._call
        connection = self._connections.get(self._connection.id)
        if self._browser.paused and call.tool is not Tool.BRIDGE_STATUS:
            raise Refusal(Code.PAUSED)
        if connection is None:
            raise Refusal(Code.BLOCKED, REVOKED)
        self._connection = connection
        policy = governing(connection.policies, call.tool, every_tab=call.reads and call.handle is None)
        if policy is Policy.BLOCK:
            raise Refusal(Code.BLOCKED)
        if policy is Policy.ASK and self._browser.paused:
            raise Refusal(Code.PAUSED)  # A pause leaves no card waiting, whatever the tool.
        return policy

    async def _await_link(self) -> None:
        browser = self._browser
        if self._call.tool is Tool.BRIDGE_STATUS and self._policy() is Policy.ALLOW:
            return
        if self._clock() - browser.offline_since < RECONNECT_LIKELY_SECONDS:
            await browser.until(lambda: browser.link is not None, RECONNECT_WAIT_SECONDS)
        if browser.link is None:
            self._policy()
            raise Refusal(Code.BROWSER_OFFLINE)

    def _scope(self) -> list[Page]:
        shared = self._browser.shared_with(self._connection.id, self._clock())
        if self._call.handle is None:
            return shared
        named = [page for page in shared if page.grant.handle == self._call.handle]
        if not named:
            raise Refusal(Code.NOT_SHARED)
        return named

    async def _ask(self) -> list[Page]:
        """The pages that the person allowed this once."""
        if self._approved is None:
            # The card must name the page that would be read, not the one that the tab is leaving.
            if not await self._browser.until(
                lambda: not any(page.grant.loading for page in self._scope()), LOAD_SECONDS
            ):
                raise Refusal(Code.PAGE_BUSY)
            pages = self._scope()
            if pages or not self._call.reads:
                await self._hold(pages)
            self._approved = pages
        return self._approved

    async def _hold(self, pages: list[Page]) -> None:
        browser, call = self._browser, self._call
        # The broker counts calls that arrive under Ask. These may have been running when it was chosen.
        if sum(each.connection == self._connection.id for each in browser.held.values()) >= MOST_HELD:
            raise Refusal(Code.RATE_LIMITED)
        seconds = self._ask_until - asyncio.get_running_loop().time()
        held = HeldCall(
            connection=self._connection.id,
            tool=call.tool,
            handles=[page.grant.handle for page in pages],
            query=call.query,
            view=call.view,
            expires_at=self._clock() + seconds,
        )

        def settled() -> bool:
            if any(page.ended and page.grant.handle in browser.pages for page in pages):
                raise Refusal(Code.DENIED, MOVED_ON)
            if call.reads and all(page.ended for page in pages):
                raise Refusal(Code.NOT_SHARED)
            return held.allowed is not None

        browser.held[held.id] = held
        browser.refresh_link()
        try:
            if not await browser.until(settled, seconds):
                raise Refusal(Code.APPROVAL_TIMEOUT)
        finally:
            del browser.held[held.id]
            browser.refresh_link()
        if not held.allowed:
            raise Refusal(Code.DENIED)
