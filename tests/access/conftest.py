"""The broker and its parts in one process, with a clock that the test moves and a browser that it plays."""

import asyncio
import json
import secrets

import pytest

from companion.access.activity import Activity
from companion.access.broker import Broker
from companion.access.browsers import Browsers
from companion.access.connections import Connections
from companion.access.grants import Grant
from companion.access.policies import Policy
from companion.reading.blocks import CapturePart
from companion.store.database import Database
from companion.store.tables import BrowserRow
from companion.tools.catalogue import CATALOGUE
from tests.harness.stand_ins import grant, part


class Link:
    """Answers with no check of its own, and only when the test lets it if `is_slow`."""

    def __init__(self, is_slow):
        self.is_slow = is_slow
        self.waiting = []

    async def capture(self, handle, document, connection_id, request):
        if self.is_slow:
            self.waiting.append(release := asyncio.Event())
            await release.wait()
        return CapturePart.model_validate(part(f"TEXT{handle}x{document}x " + "and more " * 200))

    def refresh(self):
        pass


class Desk:
    def __init__(self, database, *, is_slow=False, calls_per_minute=600):
        self.now = 1_000_000.0
        self.browser_id = secrets.token_hex(4)
        with database.write() as session:
            session.add(
                BrowserRow(
                    id=self.browser_id, name="Firefox", public_key=self.browser_id, trusted=True, paired_at=0
                )
            )
        self.connections = Connections(database, self.clock)
        browsers = Browsers(self.clock)
        self.activity = Activity(database, browsers, self.clock)
        self.broker = Broker(self.connections, browsers, self.activity, self.clock, calls_per_minute)
        self.state = browsers[self.browser_id]
        self.link = Link(is_slow)

    def clock(self):
        return self.now

    def approve(self, client_id="client", start=Policy.ALLOW, replaces_earlier=False):
        return self.connections.approve(
            browser_id=self.browser_id,
            client_id=client_id,
            name=client_id,
            callback="https://client.test",
            origin="http://127.0.0.1:1",
            start=start,
            replaces_earlier=replaces_earlier,
        ).id

    def grant(self, handle, *audience, **changes):
        return Grant(**grant(handle, *audience, **{"expires_at": self.now + 60} | changes))

    def push(self, *grants, paused=False):
        self.state.update(self.link, paused=paused, grants=grants)

    async def call(self, connection, tool, **arguments):
        return json.loads(await self.broker.call(connection, *CATALOGUE[tool](**arguments).plan(connection)))

    async def settle(self):
        for _ in range(30):
            await asyncio.sleep(0)


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path)
    yield database
    database.close()


@pytest.fixture
def make_desk(database):
    return lambda **options: Desk(database, **options)


@pytest.fixture
def desk(make_desk):
    return make_desk()


@pytest.fixture
def anyio_backend():
    return "asyncio"
