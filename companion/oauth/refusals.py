"""Refused requests: the answer to the caller, and one line for the person's terminal."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from starlette.responses import JSONResponse
from starlette.types import Scope

from companion.access.budget import Budget
from companion.addresses import MCP_PATH
from companion.clock import Clock
from companion.store.database import StoreError

log = logging.getLogger(__name__)

REASON = "tabgrant.refusal"
LINES_A_MINUTE = 30
REPEATS_A_MINUTE = 3

_ENDPOINTS = (MCP_PATH, "/authorize", "/token", "/register", "/revoke", "/.well-known")
_TRANSPORT_REASONS = {
    400: "the MCP message or its headers are malformed, or its protocol version is not served",
    404: "there is no such MCP method",
    406: "the Accept header must list application/json and text/event-stream",
    415: "the Content-Type must be application/json",
}


def refuse(
    scope: Scope, status: int, error: str, reason: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    """The reason goes to the caller and to the log, so it must hold no secret."""
    scope[REASON] = reason
    return JSONResponse(
        {"error": error, "error_description": reason},
        status,
        {"Cache-Control": "no-store", **(headers or {})},
    )


def cannot_store(scope: Scope, error: StoreError) -> JSONResponse:
    """Says nothing against the client, which keeps its tokens. Only the log names the folder."""
    response = refuse(scope, 503, "temporarily_unavailable", "Tabgrant cannot use its data folder.")
    scope[REASON] = str(error)
    return response


class RefusalLog:
    def __init__(self, clock: Clock) -> None:
        self._lines = Budget(LINES_A_MINUTE, clock)
        self._repeats = Budget(REPEATS_A_MINUTE, clock)

    def note(self, scope: Scope, status: int) -> None:
        # The rest of a path, and the query, are the caller's own text and may hold a secret.
        endpoint = next((path for path in _ENDPOINTS if scope["path"].startswith(path)), "another path")
        if (endpoint, status) == (MCP_PATH, 405):
            return  # Older clients ask for a stream or end a session as a matter of course.
        reason = scope.get(REASON) or _TRANSPORT_REASONS.get(status) or HTTPStatus(status).phrase
        line = ascii(f"{scope['method']} {endpoint} ({status}): {reason}"[:400])[1:-1].replace("\\'", "'")
        # Repeats are counted apart, so that a flood of one refusal does not hide another.
        if self._lines.left() > 0 and self._repeats.spend(line) and self._lines.spend():
            log.info("Refused %s", line)
            if self._lines.left() == 0:
                log.warning("Many requests are being refused. No more are shown this minute.")
