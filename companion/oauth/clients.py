"""Clients: in memory until the person approves one, and then stored for good."""

import hmac
import unicodedata
from collections import defaultdict
from typing import Any

from authlib.oauth2.rfc6749 import ClientMixin
from pydantic import BaseModel, ConfigDict

from companion.access.connections import SCOPE
from companion.clock import Clock
from companion.oauth import redirects
from companion.oauth.recent import Recent
from companion.oauth.tokens import digest
from companion.store import clients as stored
from companion.store.database import Database

SECRET_METHODS = ("client_secret_basic", "client_secret_post")
KEY_METHOD = "private_key_jwt"
GRANT_TYPES = ("authorization_code", "refresh_token")

MOST_NAME_CHARACTERS = 80
MOST_REDIRECT_URIS = 16
MOST_UNAPPROVED = 1000  # At each origin.
UNAPPROVED_SECONDS = 3600


def display_name(claimed: str | None) -> str:
    """One short line, with nothing that could steer a terminal or reorder the text around it."""
    visible = "".join(
        " " if character.isspace() else character
        for character in (claimed or "")[: MOST_NAME_CHARACTERS * 10]
        if character.isspace() or character in "\u200c\u200d" or unicodedata.category(character)[0] != "C"
    )
    name = " ".join(visible.split())
    if len(name) > MOST_NAME_CHARACTERS:
        return name[: MOST_NAME_CHARACTERS - 1] + "…"
    return name or "Unnamed client"


class Client(BaseModel, ClientMixin):
    model_config = ConfigDict(frozen=True)

    id: str
    name: str
    redirect_uris: tuple[str, ...]
    auth_methods: tuple[str, ...]
    registered_at: str | None = None
    """Our origin at which it registered. None for a metadata document, which is valid at each."""
    secret_digest: str | None = None
    jwks_uri: str | None = None
    jwks: dict[str, Any] | None = None

    def get_client_id(self) -> str:
        return self.id

    def get_default_redirect_uri(self) -> str | None:
        return self.redirect_uris[0] if len(self.redirect_uris) == 1 else None

    def check_redirect_uri(self, redirect_uri: str) -> bool:
        return any(redirects.matches(redirect_uri, registered) for registered in self.redirect_uris)

    def check_client_secret(self, client_secret: str) -> bool:
        return hmac.compare_digest(digest(client_secret), self.secret_digest or "")

    def check_endpoint_auth_method(self, method: str, endpoint: str) -> bool:
        return method in self.auth_methods

    # Clients ask for all manner of scopes and grants. Each gets the same (RFC 6749, section 3.3).

    def get_allowed_scope(self, scope: str | None) -> str:
        return SCOPE

    def check_response_type(self, response_type: str) -> bool:
        return response_type == "code"

    def check_grant_type(self, grant_type: str) -> bool:
        return grant_type in GRANT_TYPES


class Clients:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._unapproved: defaultdict[str | None, Recent[Client]] = defaultdict(
            lambda: Recent(MOST_UNAPPROVED, UNAPPROVED_SECONDS, clock)
        )

    def register(self, client: Client) -> None:
        self._unapproved[client.registered_at].put(client.id, client)

    def keep(self, client: Client) -> None:
        stored.put(self._database, client.id, client.model_dump(mode="json", exclude_none=True))

    def approved(self, client_id: str) -> Client | None:
        record = stored.get(self._database, client_id)
        return Client.model_validate(record) if record else None

    def find(self, client_id: str, origin: str) -> Client | None:
        client = self.approved(client_id) or self._unapproved[origin].get(client_id)
        return client if client and client.registered_at in (None, origin) else None
