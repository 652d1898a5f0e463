"""Activity: which client called which tool. Titles and queries stay in memory, while their grant lasts."""

import asyncio
import logging
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from companion.access.browsers import Browsers, Page
from companion.access.connections import Connection
from companion.access.passage import Call
from companion.access.policies import Tool
from companion.clock import Clock
from companion.store import activity as stored
from companion.store.database import Database, StoreError

log = logging.getLogger(__name__)

LOG_AFTER_SECONDS = 0.005  # Once the answer has left.
SAVE_AFTER_SECONDS = 5  # In batches, so that no call waits for the disk.


class ActivityEntry(BaseModel):
    at: float
    client: str
    tool: Tool
    outcome: str
    characters: int
    pages: int
    titles: list[str] = []
    query: str | None = None


@dataclass
class Detail:
    at: float
    titles: dict[str, str]  # By handle.
    query: str | None


class Activity:
    def __init__(self, database: Database, browsers: Browsers, clock: Clock) -> None:
        self._database = database
        self._browsers = browsers
        self._clock = clock
        self._unsaved: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        self._latest = 0.0
        self._details: dict[str, deque[Detail]] = {}

    def record(
        self, connection: Connection, call: Call, outcome: str, characters: int, pages: list[Page]
    ) -> None:
        browser_id, at = connection.browser_id, self._clock()
        if 0 <= self._latest - at < 1:  # The time ties a row to its detail, and some clocks tick slowly.
            at = self._latest + 1e-6
        self._latest = at
        size = f", {characters:,} characters" if characters else ""
        loop = asyncio.get_running_loop()
        loop.call_later(
            LOG_AFTER_SECONDS, log.info, '"%s" called %s: %s%s', connection.name, call.tool, outcome, size
        )
        if not self._unsaved:
            loop.call_later(SAVE_AFTER_SECONDS, self.save)
        self._unsaved[browser_id].append(
            {
                "at": at,
                "client": connection.name,
                "tool": call.tool,
                "outcome": outcome,
                "characters": characters,
                "pages": len(pages),
            }
        )
        if browser_id not in self._details:
            self._details[browser_id] = deque(maxlen=2 * stored.MOST_ROWS)
            self._browsers[browser_id].watchers.add(lambda: self._forget_ended(browser_id))
        if pages:
            titles = {page.grant.handle: page.grant.title for page in pages}
            self._details[browser_id].append(Detail(at, titles, call.query))

    def entries(self, browser_id: str) -> list[ActivityEntry]:
        self.save()
        details = {detail.at: detail for detail in self._details.get(browser_id, ())}
        entries = [ActivityEntry(**row) for row in stored.newest_first(self._database, browser_id)]
        for entry in entries:
            if detail := details.get(entry.at):
                entry.titles, entry.query = list(detail.titles.values()), detail.query
        return entries

    def clear(self, browser_id: str) -> None:
        stored.clear(self._database, browser_id)
        self._unsaved.pop(browser_id, None)
        self._details.get(browser_id, deque()).clear()

    def save(self) -> None:
        while self._unsaved:
            try:
                stored.append(self._database, *self._unsaved.popitem())
            except StoreError as error:
                log.warning("Activity was not saved. %s", error)

    def _forget_ended(self, browser_id: str) -> None:
        shared, details = self._browsers[browser_id].pages, self._details[browser_id]
        for detail in details:
            detail.titles = {handle: title for handle, title in detail.titles.items() if handle in shared}
        self._details[browser_id] = deque((each for each in details if each.titles), details.maxlen)
