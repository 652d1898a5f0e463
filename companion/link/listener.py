"""The link listener. It serves one WebSocket to extensions on this computer, and nothing else."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from pydantic import ValidationError
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from companion.access.browsers import Browsers
from companion.addresses import Addresses
from companion.clock import Clock
from companion.link import messages
from companion.link.handshake import Handshake, Unproven
from companion.link.orders import Orders
from companion.link.session import Session
from companion.store import browsers as paired
from companion.store.database import StoreError

log = logging.getLogger(__name__)

HANDSHAKE_SECONDS = 10
WATCH_SECONDS = 0.4
ONE_OFF_GRACE_SECONDS = 300  # A running extension comes back well within this.
DISCONNECTED_GRACE_SECONDS = 24 * 3600  # Unless the person pressed Disconnect, which leaves no connection.
EXTENSION_ORIGINS = ("moz-extension://", "chrome-extension://")
FORWARDING_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host")
WRONG_PORT = PlainTextResponse(
    "This is Tabgrant's link port, which is for the extension alone. Point clients and tunnels at its other port.",
    status_code=421,
    headers={"x-tabgrant-listener": "link"},
)


class LinkListener:
    def __init__(
        self,
        *,
        port: int,
        addresses: Addresses,
        browsers: Browsers,
        orders: Orders,
        clock: Clock,
        on_links: Callable[[list[str]], None],
    ) -> None:
        self._port = port
        self._addresses = addresses
        self._browsers = browsers
        self._orders = orders
        self._database = orders.database
        self._clock = clock
        self._on_links = on_links
        self._handshake = Handshake(self._database, port, clock)
        self._sessions: dict[str, Session] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            return await WRONG_PORT(scope, receive, send)
        socket = WebSocket(scope, receive, send)
        if not self._is_from_extension(socket):
            log.debug("Refused a socket that is not an extension's")
            return await socket.close()
        with suppress(WebSocketDisconnect):
            await socket.accept(messages.SUBPROTOCOL)
            try:
                async with asyncio.timeout(HANDSHAKE_SECONDS):
                    browser = await self._handshake.run(socket)
            except (Unproven, ValidationError) as error:
                log.warning(
                    "Refused a browser: %s", error if isinstance(error, Unproven) else "bad handshake"
                )
                await socket.close(messages.UNPROVEN)
            except (TimeoutError, StoreError) as error:
                # Not 4001, which tells a paired extension to forget its key.
                log.warning("A browser could not link. %s", error)
                await socket.close(1011)
            else:
                await self._serve(socket, browser.id, f"{browser.name} {browser.id}")
        return None

    async def watch_pairings(self) -> None:
        """Notices `tabgrant unpair`, which reaches us only through the database, and ends one-off pairings."""
        absent_since: dict[str, float] = {}
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            with suppress(StoreError):
                known = paired.by_id(self._database)
                for browser_id in self._sessions.keys() - known.keys():
                    self._end(browser_id, messages.UNPROVEN)
                # Monotonic, so that a night's sleep does not count as absence.
                now = time.monotonic()
                absent_since = {
                    row.id: absent_since.get(row.id, now)
                    for row in known.values()
                    if not row.trusted and row.id not in self._sessions
                }
                if gone := [each for each, since in absent_since.items() if now - since > self._grace(each)]:
                    paired.remove(self._database, gone)

    def _grace(self, browser_id: str) -> float:
        has_tokens = bool(self._orders.connections.of_browser(browser_id))
        return ONE_OFF_GRACE_SECONDS if has_tokens else DISCONNECTED_GRACE_SECONDS

    def _is_from_extension(self, socket: WebSocket) -> bool:
        headers = socket.headers
        return (
            headers.get("host") == f"127.0.0.1:{self._port}"
            and headers.get("origin", "").startswith(EXTENSION_ORIGINS)
            and not any(name in headers for name in FORWARDING_HEADERS)
            and messages.SUBPROTOCOL in socket.scope["subprotocols"]
        )

    async def _serve(self, socket: WebSocket, browser_id: str, label: str) -> None:
        state = self._browsers[browser_id]

        def on_state(session: Session, message: messages.State) -> None:
            if state.link is not session:
                session.refresh()  # Until now, changes to its connections had no link to go by.
            before = (state.paused, len(state.pages))
            state.update(session, paused=message.paused, grants=message.grants)
            if before != (state.paused, len(state.pages)):
                log.info("%s: %s", label, "paused" if state.paused else f"shared tabs: {len(state.pages)}")

        if browser_id in self._sessions:
            self._end(browser_id, messages.REPLACED)
        self._sessions[browser_id] = session = Session(
            socket,
            overview=partial(self._overview, browser_id),
            on_state=on_state,
            on_order=partial(self._orders.obey, browser_id),
        )
        log.info("%s connected", label)
        self._on_links(list(self._sessions))
        try:
            await session.run()
        finally:
            if self._sessions.get(browser_id) is session:
                self._end(browser_id, 1000)
            log.info("%s disconnected", label)

    def _end(self, browser_id: str, code: int) -> None:
        session = self._sessions.pop(browser_id)
        session.close(code)
        self._browsers[browser_id].drop(session, self._clock())
        self._on_links(list(self._sessions))

    def _overview(self, browser_id: str) -> messages.Overview:
        connections = self._orders.connections.of_browser(browser_id)
        return messages.Overview(
            connections=[messages.ConnectionCard.model_validate(each) for each in connections],
            held=list(self._browsers[browser_id].held.values()),
            origins=self._addresses.origins,
            public_url=self._addresses.public_connector,
            local_url=self._addresses.local_connector,
        )
