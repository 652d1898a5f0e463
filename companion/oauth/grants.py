"""The two grants and revocation. authlib checks each request; `Tokens` changes state in one step."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from authlib.oauth2.rfc6749 import (
    AuthorizationCodeGrant,
    AuthorizationCodeMixin,
    InvalidGrantError,
    InvalidRequestError,
    JsonResponse,
    OAuth2Request,
    RefreshTokenGrant,
    TokenMixin,
)
from authlib.oauth2.rfc7009 import RevocationEndpoint
from authlib.oauth2.rfc7636 import CodeChallenge

from companion.access.connections import SCOPE
from companion.oauth.clients import KEY_METHOD, SECRET_METHODS, Client
from companion.oauth.forms import Form
from companion.oauth.tokens import Refresh
from companion.store.tokens import CodeRow

if TYPE_CHECKING:
    from companion.oauth.server import Server

# An assertion comes first, so that a bad one is refused even where `none` would do.
AUTH_METHODS = [KEY_METHOD, *SECRET_METHODS, "none"]


class S256Only(CodeChallenge):
    SUPPORTED_CODE_CHALLENGE_METHOD = ["S256"]  # noqa: RUF012

    def is_code_challenge_required(self, request: OAuth2Request[Any, Any]) -> bool:
        return True

    def get_authorization_code_challenge(self, authorization_code: "Code") -> str:
        return authorization_code.row.challenge

    def get_authorization_code_challenge_method(self, authorization_code: "Code") -> str:
        return "S256"


@dataclass(frozen=True, repr=False)
class Code(AuthorizationCodeMixin):
    row: CodeRow

    def get_redirect_uri(self) -> str | None:
        return self.row.redirect_uri


@dataclass(frozen=True, repr=False)
class Token(TokenMixin):
    """A token that was found to be the caller's own."""

    refresh: Refresh | None = None

    def check_client(self, client: Client) -> bool:
        return True

    def get_scope(self) -> str:
        return SCOPE


class CodeGrant(AuthorizationCodeGrant[Client, str, Code]):
    TOKEN_ENDPOINT_AUTH_METHODS = AUTH_METHODS
    server: "Server"
    request: Form

    def query_authorization_client(self) -> Client:
        """The sign-in holds on to its client, which a flood may meanwhile have pushed out of memory."""
        client: Client = self.request.client
        return client

    def validate_authorization_request_payload(self, redirect_uri: str) -> None:
        super().validate_authorization_request_payload(redirect_uri)
        self.server.check_resources(self.request)

    def save_authorization_code(self, code: str, request: OAuth2Request[Client, str]) -> None:
        self.server.clients.keep(request.client)
        challenge = request.form["code_challenge"]
        self.server.tokens.issue_code(code, request.user, request.payload.redirect_uri, challenge)

    def query_authorization_code(self, code: str, client: Client) -> Code:
        row = self.server.tokens.find_code(code)
        if row is None or not self.server.owns(client, row.connection_id):
            raise InvalidGrantError("The code is unknown, used, expired or another client's.")
        return Code(row)

    def create_token_response(self) -> JsonResponse:
        self.server.check_resources(self.request)
        return _issued(self.server.tokens.exchange(self.request.authorization_code.row))


class RefreshGrant(RefreshTokenGrant[Client, str, Token]):
    TOKEN_ENDPOINT_AUTH_METHODS = AUTH_METHODS
    server: "Server"
    request: Form

    def authenticate_refresh_token(self, refresh_token: str) -> Token:
        refresh = self.server.tokens.find_refresh(refresh_token)
        if refresh is None or not self.server.owns(self.request.client, refresh.connection_id):
            raise InvalidGrantError("The refresh token is unknown, revoked or another client's.")
        if refresh.reused:
            self.server.sign_ins.sign_out(refresh.connection_id)
            raise InvalidGrantError(
                "An old refresh token was used again, so it may have been copied. "
                "The connection was revoked: sign in again."
            )
        return Token(refresh)

    def _validate_token_scope(self, token: Token) -> None:
        """Clients repeat the scopes that they first asked for, and get the only one there is."""

    def create_token_response(self) -> JsonResponse:
        self.server.check_resources(self.request)
        return _issued(self.server.tokens.rotate(self.request.refresh_token.refresh))


class Revocation(RevocationEndpoint[Client, str, Token]):
    CLIENT_AUTH_METHODS = AUTH_METHODS
    server: "Server"

    def check_params(self, request: OAuth2Request[Client, str], client: Client) -> None:
        if "token" not in request.form:
            raise InvalidRequestError("Missing 'token' in request.")

    def search_token(self, request: OAuth2Request[Client, str]) -> Token | None:
        """Another client's token is treated as unknown, so the answer tells nothing about it."""
        refresh = self.server.tokens.find_refresh(request.form["token"])
        found = refresh or self.server.tokens.find_access(request.form["token"])
        return Token(refresh) if found and self.server.owns(request.client, found.connection_id) else None

    def revoke_token(self, token: Token, request: OAuth2Request[Client, str]) -> None:
        if token.refresh:
            self.server.sign_ins.sign_out(token.refresh.connection_id)
        else:
            self.server.tokens.revoke_access(request.form["token"])


def _issued(pair: dict[str, Any] | None) -> JsonResponse:
    if pair is None:
        raise InvalidGrantError("The connection was revoked.")
    return JsonResponse(pair)
