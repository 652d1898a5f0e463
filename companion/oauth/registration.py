"""Dynamic client registration (RFC 7591).

Only what Tabgrant uses is read. authlib's endpoint would turn a client away over a logo, a scope or
a grant type that we have no use for.
"""

import secrets
from typing import Any, TypeVar

from authlib.oauth2.rfc7591 import InvalidClientMetadataError, InvalidRedirectURIError
from pydantic import BaseModel, ValidationError

from companion.access.connections import SCOPE
from companion.oauth.clients import GRANT_TYPES, MOST_REDIRECT_URIS, SECRET_METHODS, Client, display_name
from companion.oauth.redirects import check_redirect_uri
from companion.oauth.tokens import digest


class Metadata(BaseModel):
    redirect_uris: list[str] | None = None
    client_name: str | None = None
    token_endpoint_auth_method: str | None = None
    grant_types: list[str] | None = None


M = TypeVar("M", bound=Metadata)


def parse_metadata(model: type[M], body: bytes) -> M:
    try:
        metadata = model.model_validate_json(body)
    except ValidationError as error:
        field = error.errors()[0]["loc"][:1]
        raise InvalidClientMetadataError(
            f"The client's {field[0]} is missing or has the wrong type."
            if field
            else "The client's metadata must be a JSON object."
        ) from None
    if metadata.grant_types and "authorization_code" not in metadata.grant_types:
        raise InvalidClientMetadataError("The client must use the authorization_code grant.")
    if not 1 <= len(metadata.redirect_uris or ()) <= MOST_REDIRECT_URIS:
        raise InvalidRedirectURIError(f"The client must have from 1 to {MOST_REDIRECT_URIS} redirect URIs.")
    return metadata


def register(body: bytes, origin: str, now: float) -> tuple[Client, dict[str, Any]]:
    """The new client, and the answer that tells it so."""
    metadata = parse_metadata(Metadata, body)
    redirect_uris = tuple(metadata.redirect_uris or ())
    for uri in redirect_uris:
        try:
            check_redirect_uri(uri)
        except ValueError as error:
            raise InvalidRedirectURIError(str(error)) from None
    method = metadata.token_endpoint_auth_method or "client_secret_basic"
    if method not in ("none", *SECRET_METHODS):
        raise InvalidClientMetadataError(
            "token_endpoint_auth_method must be none, client_secret_basic or client_secret_post."
        )

    secret = None if method == "none" else secrets.token_hex(32)
    client = Client(
        id=secrets.token_hex(16),
        name=display_name(metadata.client_name),
        redirect_uris=redirect_uris,
        # Clients often register one way of sending the secret and use the other.
        auth_methods=SECRET_METHODS if secret else ("none",),
        registered_at=origin,
        secret_digest=secret and digest(secret),
    )
    answer: dict[str, Any] = {
        "client_id": client.id,
        "client_id_issued_at": int(now),
        "client_name": client.name,
        "redirect_uris": redirect_uris,
        "token_endpoint_auth_method": method,
        "grant_types": GRANT_TYPES,
        "response_types": ["code"],
        "scope": SCOPE,
    }
    if secret:
        answer |= {"client_secret": secret, "client_secret_expires_at": 0}
    return client, answer
