"""What every request on the public listener passes first: Host, Origin, body size and pace."""

import asyncio
from urllib.parse import urlsplit

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.addresses import Addresses
from companion.clock import Clock
from companion.oauth import turnstile
from companion.oauth.refusals import REASON, RefusalLog, refuse

ORIGIN = "tabgrant.origin"
APPROVED = "tabgrant.approved"  # Set further in, once the caller has shown a token that we issued.
MOST_BODY_BYTES = 64 * 1024
BODY_SECONDS = 10

_FORWARDING_HEADERS = frozenset(
    (b"forwarded", b"x-forwarded-for", b"x-forwarded-host", b"x-forwarded-proto", b"x-real-ip", b"cf-ray")
)
_SINGLE_HEADERS = (b"host", b"origin", b"authorization")


class Guard:
    """Sets `scope[ORIGIN]` to the origin being served, which comes from the settings alone."""

    def __init__(self, app: ASGIApp, addresses: Addresses, clock: Clock) -> None:
        self._app = app
        self._public = addresses.public_url
        self._log = RefusalLog(clock)
        self._strangers = {
            origin: turnstile.Turnstile(turnstile.ANSWERS_A_SECOND) for origin in (*addresses.origins, None)
        }
        self._by_host: dict[bytes, str] = {}
        for origin in addresses.origins:
            url = urlsplit(origin)
            self._by_host[url.netloc.encode()] = origin
            if url.port is None:
                self._by_host[f"{url.netloc}:443".encode()] = origin

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        if scope["type"] != "http":
            return

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                if message["status"] >= 400 or REASON in scope:
                    self._log.note(scope, message["status"])
                if APPROVED not in scope:
                    await self._strangers[scope.get(ORIGIN)].hold()
            await send(message)

        body = self._check_headers(scope) or await _read_body(scope, receive)
        if isinstance(body, Response):
            await body(scope, receive, answer)
        elif body is not None:
            await self._app(scope, _replaying(body, receive), answer)

    def _check_headers(self, scope: Scope) -> Response | None:
        headers: dict[bytes, bytes] = dict(scope["headers"])
        if len(headers) < len(scope["headers"]):
            names = [name for name, _ in scope["headers"]]
            for name in _SINGLE_HEADERS:
                if names.count(name) > 1:
                    return refuse(scope, 400, "invalid_request", f"The {name.decode()} header is repeated.")

        host = headers.get(b"host", b"").lower()
        origin = self._by_host.get(host)
        if origin is None:
            return refuse(
                scope,
                421,
                "wrong_host",
                f"The host {host[:100].decode('ascii', 'replace')} is not this companion's. "
                "If it is your tunnel's, start Tabgrant with it as --public-url.",
            )
        # Some tunnels rewrite Host to the local address. Their requests still come from outside.
        if not _FORWARDING_HEADERS.isdisjoint(headers):
            origin = self._public
            if origin is None:
                reason = "The request came through a proxy. Start Tabgrant with its address as --public-url."
                return refuse(scope, 421, "wrong_host", reason)

        sender = headers.get(b"origin")
        if sender is not None and sender.lower() != origin.encode():
            return refuse(scope, 403, "wrong_origin", "Web pages on other origins may not call Tabgrant.")
        length = headers.get(b"content-length", b"")
        if length.isdigit() and (len(length) > 20 or int(length) > MOST_BODY_BYTES):
            return _too_large(scope)
        scope[ORIGIN] = origin
        return None


async def _read_body(scope: Scope, receive: Receive) -> bytes | Response | None:
    """Read here, so that nothing acts on a request that turns out too large. None when the caller left."""
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > MOST_BODY_BYTES:
                    return _too_large(scope)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        reason = f"The request body took more than {BODY_SECONDS} seconds."
        return refuse(scope, 408, "invalid_request", reason, {"Connection": "close"})
    return None


def _too_large(scope: Scope) -> Response:
    return refuse(scope, 413, "invalid_request", "The request body is larger than 64 KiB.")


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
