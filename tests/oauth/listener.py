"""The public listener in this process, with a real database and a clock that tests move."""

import asyncio
import sqlite3
import time
from contextlib import closing

import httpx
from starlette.responses import JSONResponse

from companion.access.connections import Connections
from companion.access.policies import Policy
from companion.access.sign_ins import SignIns
from companion.addresses import Addresses
from companion.oauth.app import create_public_app
from companion.store.database import Database
from companion.store.tables import BrowserRow
from tests.oauth.flow import CALLBACK, Flow

LOOPBACK = "http://127.0.0.1:43119"
PUBLIC = "https://tabs.example.test"
EXTRA_RESOURCE = "https://tunnel.example.test/v1/mcp/tunnel_7"
BROWSER, OTHER_BROWSER = "work", "home"


async def name_the_connection(scope, receive, send):
    body = (await receive())["body"]
    await JSONResponse({"connection": scope["tabgrant.connection"], "bytes": len(body)})(scope, receive, send)


class Listener(httpx.BaseTransport):
    """Also the transport of its clients: no request leaves the process."""

    def __init__(self, home):
        self.home = home
        self.now = time.time()
        self.run = (runner := asyncio.Runner()).run
        self._runner = runner
        self.start()
        with self.database.write() as session:
            for name in (BROWSER, OTHER_BROWSER):
                session.add(BrowserRow(id=name, name=name, public_key=name, trusted=True, paired_at=0))

    def start(self, public_url=PUBLIC):
        self.database = Database(self.home)
        self.connections = Connections(self.database, lambda: self.now)
        self.sign_ins = SignIns(self.connections, lambda: self.now)
        self.app = create_public_app(
            addresses=Addresses(43119, public_url),
            extra_resources=[EXTRA_RESOURCE],
            database=self.database,
            sign_ins=self.sign_ins,
            mcp=name_the_connection,
            clock=lambda: self.now,
        )

    def restart(self, **settings):
        self.database.close()
        self.start(**settings)

    def stop(self):
        self.database.close()
        self._runner.close()

    def handle_request(self, request):
        async def serve():
            request.read()
            response = await httpx.ASGITransport(self.app).handle_async_request(request)
            return httpx.Response(
                response.status_code, headers=response.headers, content=await response.aread()
            )

        return self.run(serve())

    def http(self, origin=PUBLIC):
        return httpx.Client(transport=self, base_url=origin, trust_env=False)

    def async_http(self, origin=PUBLIC, **options):
        return httpx.AsyncClient(transport=httpx.ASGITransport(self.app), base_url=origin, **options)

    def flow(self, origin=PUBLIC, redirect_uri=CALLBACK):
        return Flow(self.http(origin), self.approve, redirect_uri)

    def approve(self, code, browser=BROWSER, start=Policy.ALLOW):
        return self.sign_ins.approve(self.sign_ins.look_up(code, browser).id, browser, start)

    def stored(self):
        """Everything in the database, to show that a refusal changed nothing."""
        with closing(sqlite3.connect(self.database.path)) as connection:
            return list(connection.iterdump())
