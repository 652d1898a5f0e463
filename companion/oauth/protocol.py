"""uvicorn's HTTP protocol with limits on the size and time of headers, which it would otherwise await without end."""

import asyncio
import logging

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

log = logging.getLogger(__name__)

MOST_HEADER_BYTES = 64 * 1024
HEADER_SECONDS = 10


class BoundedHeaders(HttpToolsProtocol):
    _unfinished = 0  # Bytes received since the parser last handed anything on.
    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._await_headers()

    def _await_headers(self) -> None:
        self._deadline = self._deadline or self.loop.call_later(HEADER_SECONDS, self.transport.close)

    def data_received(self, data: bytes) -> None:
        self._unfinished += len(data)
        super().data_received(data)
        if self._unfinished > MOST_HEADER_BYTES and not self.transport.is_closing():
            log.debug("Refused a request: its headers are larger than 64 KiB")
            self.send_400_response("The request's headers are larger than 64 KiB.")

    def on_headers_complete(self) -> None:
        self._unfinished = 0
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unfinished = 0
        super().on_body(body)
