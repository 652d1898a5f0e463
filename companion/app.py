"""Wires the parts together and serves both listeners from one event loop."""

import asyncio
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from companion import interpreter
from companion.access.activity import Activity
from companion.access.broker import Broker
from companion.access.browsers import Browsers
from companion.access.connections import Connections
from companion.access.sign_ins import SignIns
from companion.addresses import Addresses
from companion.errors import SetupError
from companion.link.listener import LinkListener
from companion.link.orders import Orders
from companion.oauth.app import create_public_app
from companion.oauth.protocol import BoundedHeaders
from companion.settings import Settings
from companion.store import running
from companion.store.database import Database, StoreError
from companion.tools.server import ToolServer

LARGEST_LINK_MESSAGE = 48 * 1024 * 1024


def listen(port: int, option: str) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise SetupError(f"Cannot listen on port {port}: {reason}. Choose another with {option}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def serve(
    settings: Settings,
    addresses: Addresses,
    database: Database,
    sockets: list[socket.socket],
    on_ready: Callable[[], None],
) -> None:
    """Runs until it is cancelled."""
    clock = time.time
    connections = Connections(database, clock)
    browsers = Browsers(clock, after_grant=interpreter.Sweeper().soon)
    activity = Activity(database, browsers, clock)
    broker = Broker(connections, browsers, activity, clock, settings.calls_per_minute)
    sign_ins = SignIns(connections, clock)
    tools = ToolServer(broker)
    note = running.Running(port=settings.port, link_port=settings.link_port, public_url=addresses.public_url)

    def announce_links(linked: list[str]) -> None:
        with suppress(StoreError):  # A full disk must not take the link, and so Pause, with it.
            running.announce(database, note.model_copy(update={"linked": linked}))

    link = LinkListener(
        port=settings.link_port,
        addresses=addresses,
        browsers=browsers,
        orders=Orders(database, connections, sign_ins, broker, activity),
        clock=clock,
        on_links=announce_links,
    )
    public = create_public_app(
        addresses=addresses,
        extra_resources=settings.extra_resources,
        database=database,
        sign_ins=sign_ins,
        mcp=tools.transport.handle_request,
        clock=clock,
    )
    server = _Server(_config(_by_port({settings.port: public, settings.link_port: link})))
    running.announce(database, note)
    interpreter.tune()

    async with tools.transport.run():
        serving = asyncio.create_task(server.serve(sockets))
        watching = asyncio.create_task(link.watch_pairings())
        try:
            on_ready()
            await asyncio.shield(serving)
        finally:
            watching.cancel()
            tools.cancellations.cancel_all()
            server.stopping.set()
            await serving
            activity.save()


def _by_port(apps: dict[int, ASGIApp]) -> ASGIApp:
    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        await apps[scope["server"][1]](scope, receive, send)

    return route


def _config(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,  # A tunnel connects from 127.0.0.1, which uvicorn would trust.
        timeout_keep_alive=120,  # Longer than tunnels keep an idle connection.
        timeout_graceful_shutdown=2,
        http=BoundedHeaders,
        ws="websockets-sansio",
        ws_max_size=LARGEST_LINK_MESSAGE,
        ws_per_message_deflate=False,
        ws_ping_interval=None,
    )


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stopping = asyncio.Event()

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second. The Date header needs one."""
        while not self.stopping.is_set():
            await self.on_tick(0)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.stopping.wait(), 1)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The command handles signals, since the tunnel must stop too."""
        yield
