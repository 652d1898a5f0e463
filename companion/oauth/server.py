"""authlib's authorization server, for one of our origins."""

import logging
from collections.abc import Sequence
from typing import Any, cast

from authlib.oauth2 import AuthorizationServer, OAuth2Error, OAuth2Request
from authlib.oauth2.rfc6749 import InvalidClientError, UnsupportedGrantTypeError
from authlib.oauth2.rfc9207 import IssuerParameter
from starlette.responses import JSONResponse, Response

from companion.access.sign_ins import SignIns
from companion.addresses import MCP_PATH, normalize_public_url
from companion.oauth.assertions import Assertions
from companion.oauth.clients import KEY_METHOD, Client, Clients
from companion.oauth.forms import Form
from companion.oauth.grants import CodeGrant, RefreshGrant, Revocation, S256Only
from companion.oauth.tokens import Tokens
from companion.store import connections
from companion.store.database import Database

# At DEBUG, authlib logs what callers send as credentials.
logging.getLogger("authlib").setLevel(logging.INFO)


class InvalidTargetError(OAuth2Error):
    error = "invalid_target"


class Issuer(IssuerParameter):
    def __init__(self, origin: str) -> None:
        self._origin = origin

    def get_issuer(self) -> str:
        return self._origin


class Server(AuthorizationServer[Client, str, Response]):
    defer_anonymous_errors = False  # Nobody logs in here. `authorize` decides which errors may redirect.

    def __init__(
        self,
        origin: str,
        extra_resources: Sequence[str],
        database: Database,
        clients: Clients,
        tokens: Tokens,
        sign_ins: SignIns,
        assertions: Assertions,
    ) -> None:
        super().__init__()
        self.origin = origin
        self.clients = clients
        self.tokens = tokens
        self.sign_ins = sign_ins
        self.assertions = assertions
        self._database = database
        self._resources = set(map(_comparable, (origin, origin + MCP_PATH, *extra_resources)))
        self.register_grant(CodeGrant, [S256Only()])
        self.register_grant(RefreshGrant)
        self.register_endpoint(cast(Any, Revocation))  # Its `server` is narrower than authlib's.
        self.register_extension(Issuer(origin))
        self.register_client_auth_method(KEY_METHOD, assertions)

    def owns(self, client: Client, connection_id: str) -> bool:
        """Whether this client made the connection, and at this origin."""
        connection = connections.get(self._database, connection_id)
        return connection is not None and (connection.client_id, connection.origin) == (
            client.id,
            self.origin,
        )

    def check_resources(self, form: Form) -> None:
        """RFC 8707. Whatever it is called, a token's audience is the origin that issues it."""
        if not self._resources.issuperset(map(_comparable, form.resources)):
            raise InvalidTargetError(
                f"The resource must be {self.origin}{MCP_PATH}. "
                "If a private tunnel renames it, add that name to TABGRANT_EXTRA_RESOURCES."
            )

    def query_client(self, client_id: str) -> Client | None:
        return self.clients.find(client_id, self.origin)

    def authenticate_client(
        self, request: OAuth2Request[Client, str], methods: Sequence[str], endpoint: str = "token"
    ) -> Client:
        try:
            request.client = client = super().authenticate_client(request, methods, endpoint)
        except InvalidClientError as error:
            if "with methods" in error.description:
                raise InvalidClientError("The client's credentials are missing or wrong.") from None
            raise
        return client

    def create_oauth2_request(self, request: Form) -> Form:
        return request

    def handle_error_response(self, request: Any, error: OAuth2Error) -> Response:
        """Errors go back to the route, which words and logs them all alike."""
        if error.redirect_uri:
            return super().handle_error_response(request, error)
        if isinstance(error, UnsupportedGrantTypeError):
            error.description = "grant_type must be authorization_code or refresh_token."
        raise error

    def handle_response(
        self, status: int | None, body: dict[str, Any] | str | None, headers: list[tuple[str, str]]
    ) -> Response:
        kind = JSONResponse if isinstance(body, dict) else Response
        return kind(body, status or 200, {"Cache-Control": "no-store", **dict(headers)})

    def send_signal(self, name: str, *args: Any, **kwargs: Any) -> None:
        """Nothing listens."""


def _comparable(resource: str) -> str:
    """Clients send the connector URL as the person typed it."""
    if resource.lower().startswith("https://"):
        try:
            return normalize_public_url(resource)
        except ValueError:
            pass
    return resource.lower().rstrip("/")
