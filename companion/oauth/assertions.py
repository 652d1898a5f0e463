"""Client authentication with `private_key_jwt` (RFC 7523), for metadata-document clients."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.oauth2.rfc6749 import InvalidClientError
from authlib.oauth2.rfc7523 import JWTBearerClientAssertion
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from companion.clock import Clock
from companion.oauth.clients import KEY_METHOD, Client, Clients
from companion.oauth.documents import Documents
from companion.oauth.recent import Recent
from companion.oauth.tokens import digest

SIGNING_ALGORITHMS = ["RS256", "PS256", "ES256"]
MOST_LIFETIME_SECONDS = 3600
MOST_REMEMBERED = 10_000


class Assertions(JWTBearerClientAssertion[Client]):
    CLIENT_AUTH_METHOD = KEY_METHOD
    ALGORITHMS = SIGNING_ALGORITHMS

    def __init__(self, origin: str, clients: Clients, documents: Documents, clock: Clock) -> None:
        super().__init__()
        self._origin = origin
        self._clients = clients
        self._documents = documents
        self._clock = clock
        self._keys: dict[str, KeySet] = {}
        self._seen: defaultdict[str, Recent[bool]] = defaultdict(
            lambda: Recent(MOST_REMEMBERED, MOST_LIFETIME_SECONDS + 2 * self.leeway, clock)
        )

    async def load_keys(self, form: Mapping[str, str]) -> None:
        """authlib is synchronous, so the keys are fetched before it runs."""
        if "client_assertion" not in form:
            return
        with _as_invalid_client():
            header, claims = self.extract_assertion(form["client_assertion"])
            client, key_id = self._clients.approved(claims["sub"]), header.get("kid")
        if form.get("client_assertion_type") != self.CLIENT_ASSERTION_TYPE:
            raise InvalidClientError(f"client_assertion_type must be {self.CLIENT_ASSERTION_TYPE}.")
        if client is None or KEY_METHOD not in client.auth_methods:
            raise InvalidClientError("The assertion is not from an approved client that signs with a key.")
        if form.get("client_id", client.id) != client.id:
            raise InvalidClientError("The assertion is another client's.")
        self._keys[client.id] = await self._documents.keys(client, key_id)

    def process_assertion_claims(self, assertion: str, resolve_key: Any) -> dict[str, Any]:
        with _as_invalid_client():
            return super().process_assertion_claims(assertion, resolve_key)

    def resolve_client_jwks(self, client: Client) -> KeySet:
        return self._keys[client.id]

    def get_audiences(self) -> list[str]:
        return [self._origin + path for path in ("", "/", "/token", "/revoke")]

    def validate_jti(self, claims: dict[str, Any], jti: str) -> bool:
        if not claims["exp"] <= self._clock() + MOST_LIFETIME_SECONDS + self.leeway:
            raise InvalidClientError("The assertion must expire within an hour.")
        seen, key = self._seen[claims["sub"]], digest(ascii(jti))
        if seen.get(key):
            return False
        seen.put(key, True)
        return True


@contextmanager
def _as_invalid_client() -> Iterator[None]:
    """The JOSE library lets plain errors out when a token's parts have the wrong types."""
    try:
        yield
    except (JoseError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InvalidClientError("The client assertion is malformed.") from None
