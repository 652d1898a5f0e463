"""The token check in front of the MCP endpoint (RFC 6750, RFC 9728 section 5.1)."""

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from companion.access.connections import CONNECTION, SCOPE
from companion.addresses import MCP_PATH
from companion.oauth.guard import APPROVED, ORIGIN
from companion.oauth.refusals import cannot_store, refuse
from companion.oauth.tokens import Tokens
from companion.store.database import StoreError


class Bearer:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app = app
        self._tokens = tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._check(scope) or self._app)(scope, receive, send)

    def _check(self, scope: Scope) -> Response | None:
        header = next((value for name, value in scope["headers"] if name == b"authorization"), b"")
        scheme, _, token = header.decode("latin-1").partition(" ")
        if scheme.lower() != "bearer":
            return _challenge(scope, None, "No access token was sent. Every new client starts this way.")
        try:
            access = self._tokens.find_access(token.strip())
        except StoreError as error:
            return cannot_store(scope, error)
        if access is None:
            return _challenge(scope, "invalid_token", "The access token is unknown or revoked.")
        scope[APPROVED] = True
        if self._tokens.has_expired(access):
            return _challenge(
                scope, "invalid_token", "The access token has expired. Clients then refresh it."
            )
        if access.origin != scope[ORIGIN]:
            return _challenge(scope, "invalid_token", "The access token was issued at another address.")
        scope[CONNECTION] = access.connection_id
        return None


def _challenge(scope: Scope, error: str | None, reason: str) -> Response:
    metadata = f"{scope[ORIGIN]}/.well-known/oauth-protected-resource{MCP_PATH}"
    challenge = f'Bearer resource_metadata="{metadata}", scope="{SCOPE}"'
    if error:  # RFC 6750, section 3.1: a request with no credentials gets no error code.
        challenge += f', error="{error}", error_description="{reason}"'
    return refuse(scope, 401, error or "unauthorized", reason, {"WWW-Authenticate": challenge})
