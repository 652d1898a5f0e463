"""The broker, which every call passes: limits, the checks of its passage, and the record."""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from companion.access.activity import Activity
from companion.access.browsers import Browsers
from companion.access.budget import Budget
from companion.access.connections import Connections
from companion.access.passage import MOST_HELD, REVOKED, Call, Passage, Result, Work
from companion.access.reach import Reach
from companion.access.refusals import Code, CommandError, Refusal
from companion.clock import Clock

CALL_SECONDS = 49.5
MOST_READING = 8  # Each holds a page in memory, so a connection's further reads queue.


class Broker:
    def __init__(
        self,
        connections: Connections,
        browsers: Browsers,
        activity: Activity,
        clock: Clock,
        calls_per_minute: int,
    ) -> None:
        self._connections = connections
        self._browsers = browsers
        self._activity = activity
        self._clock = clock
        self._calls = Budget(calls_per_minute, clock)
        self._held: Counter[str] = Counter()
        self._reading: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(MOST_READING)
        )
        connections.listeners.append(browsers.connections_changed)

    async def call(self, connection_id: str, call: Call, work: Work) -> str:
        """The result as compact JSON. Nothing is awaited between the last check and the return."""
        if not self._calls.spend(connection_id):
            raise Refusal(Code.RATE_LIMITED)  # Not recorded, or a flood would wipe the record.
        connection = self._connections.get(connection_id)
        if connection is None:
            raise Refusal(Code.BLOCKED, REVOKED)
        browser = self._browsers[connection.browser_id]
        passage = Passage(call, connection, self._connections, browser, self._clock)
        outcome, text = "cancelled", ""

        async def in_turn(reach: Reach) -> Result:
            async with self._reading[connection_id]:
                return await work(reach)

        try:
            with self._holding(connection_id) if passage.will_wait() else nullcontext():
                async with asyncio.timeout(CALL_SECONDS):
                    result = await passage.run(in_turn if call.reads and not call.wait_seconds else work)
            outcome, text = "ok", json.dumps(result, ensure_ascii=False, separators=(",", ":"))
            return text
        except TimeoutError:
            outcome = Code.PAGE_BUSY
            raise Refusal(Code.PAGE_BUSY) from None
        except Refusal as refusal:
            outcome = refusal.code
            raise
        finally:
            named = [page for page in browser.pages.values() if page.grant.handle == call.handle]
            self._activity.record(connection, call, outcome, len(text), passage.revealed or named)

    def answer(self, browser_id: str, held_id: str, *, allow: bool) -> None:
        browser = self._browsers[browser_id]
        held = browser.held.get(held_id)
        if held is None or held.allowed is not None:
            raise CommandError("gone")
        held.allowed = allow
        browser.changed()

    @contextmanager
    def _holding(self, connection_id: str) -> Iterator[None]:
        if self._held[connection_id] >= MOST_HELD:
            raise Refusal(Code.RATE_LIMITED)
        self._held[connection_id] += 1
        try:
            yield
        finally:
            self._held[connection_id] -= 1
