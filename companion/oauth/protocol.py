"""uvicorn's HTTP protocol with a limit on headers, which its fast parser would otherwise hold without end."""

import logging

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

log = logging.getLogger(__name__)

MOST_HEADER_BYTES = 64 * 1024


class BoundedHeaders(HttpToolsProtocol):
    _unfinished = 0  # Bytes received since the parser last handed anything on.

    def data_received(self, data: bytes) -> None:
        self._unfinished += len(data)
        super().data_received(data)
        if self._unfinished > MOST_HEADER_BYTES and not self.transport.is_closing():
            log.debug("Refused a request: its headers are larger than 64 KiB")
            self.send_400_response("The request's headers are larger than 64 KiB.")

    def on_headers_complete(self) -> None:
        self._unfinished = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unfinished = 0
        super().on_body(body)
