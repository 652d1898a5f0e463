"""Client ID metadata documents: a client whose id is the HTTPS URL of its own description."""

import asyncio
import json
from collections import defaultdict
from typing import Any

from authlib.oauth2 import OAuth2Error
from authlib.oauth2.rfc6749 import InvalidClientError
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from companion.access.budget import Budget
from companion.clock import Clock
from companion.oauth import fetching, redirects
from companion.oauth.clients import KEY_METHOD, Client, Clients, display_name
from companion.oauth.recent import Recent
from companion.oauth.registration import Metadata, parse_metadata

DOCUMENT_SECONDS = 300
KEYS_SECONDS = 3600
MOST_CACHED = 100
FETCHES_A_MINUTE = 30
"""For all new clients together. Each approved client has a budget of its own."""
APPROVED_FETCHES_A_MINUTE = 6


class Unavailable(OAuth2Error):
    """Says nothing against the client, which keeps its tokens and tries again."""

    error = "temporarily_unavailable"
    status_code = 503


class Document(Metadata):
    client_id: str
    client_secret: Any = None
    token_endpoint_auth_methods_supported: list[str] | None = None
    jwks_uri: str | None = None
    jwks: dict[str, Any] | None = None


def names_document(client_id: str) -> bool:
    return client_id.startswith("https://")


class Documents:
    def __init__(self, clients: Clients, clock: Clock) -> None:
        self._clients = clients
        self._documents = Recent[Client](MOST_CACHED, DOCUMENT_SECONDS, clock)
        self._keys = Recent[KeySet](MOST_CACHED, KEYS_SECONDS, clock)
        self._key_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._new_fetches = Budget(FETCHES_A_MINUTE, clock)
        self._approved_fetches = Budget(APPROVED_FETCHES_A_MINUTE, clock)

    async def client(self, url: str) -> Client:
        if not fetching.is_fetchable(url):
            raise InvalidClientError(
                "A client_id URL needs a path, and no user name, fragment or dot segment."
            )
        client = self._documents.get(url)
        if client is None:
            client = _client_from(url, await self._fetch(url, "metadata document", client_id=url))
            self._documents.put(url, client)
        return client

    async def keys(self, client: Client, key_id: object) -> KeySet:
        """An approved client's public keys, fetched again when it signs with a new one."""
        if client.jwks_uri is None:
            return _key_set(json.dumps(client.jwks).encode())
        if keys := self._cached_keys(client.jwks_uri, key_id):
            return keys  # Never queued behind a fetch, which any stranger can cause with a made-up key id.
        async with self._key_locks[client.id]:  # A burst of refreshes makes one fetch.
            keys = self._cached_keys(client.jwks_uri, key_id)
            if keys is None:
                keys = _key_set(await self._fetch(client.jwks_uri, "key set", client_id=client.id))
                self._keys.put(client.jwks_uri, keys)
            return keys

    def _cached_keys(self, url: str, key_id: object) -> KeySet | None:
        keys = self._keys.get(url)
        return keys if keys and any(key_id in (None, key.kid) for key in keys) else None

    async def _fetch(self, url: str, what: str, client_id: str) -> bytes:
        approved = self._clients.approved(client_id)
        if not (self._approved_fetches.spend(url) if approved else self._new_fetches.spend()):
            raise Unavailable("Too many client documents were fetched. Try again in a minute.")
        try:
            return await fetching.fetch(url)
        except fetching.FetchError as error:
            raise Unavailable(f"The client's {what} could not be fetched: {error}.") from None


def _client_from(url: str, body: bytes) -> Client:
    document = parse_metadata(Document, body)
    if document.client_id != url:
        raise InvalidClientError("The metadata document's client_id is not its own URL.")
    if document.client_secret is not None:
        raise InvalidClientError("A metadata document must not hold a client secret.")
    redirect_uris = tuple(filter(redirects.is_usable, document.redirect_uris or ()))
    if not redirect_uris:
        raise InvalidClientError("The metadata document lists no usable redirect URI.")

    offered = {document.token_endpoint_auth_method, *(document.token_endpoint_auth_methods_supported or ())}
    usable = (KEY_METHOD, "none") if document.jwks_uri or document.jwks else ("none",)
    methods = ("none",) if offered == {None} else tuple(method for method in usable if method in offered)
    if not methods:
        raise InvalidClientError("The metadata document must offer none, or private_key_jwt with its keys.")
    return Client(
        id=url,
        name=display_name(document.client_name or url),
        redirect_uris=redirect_uris,
        auth_methods=methods,
        jwks_uri=document.jwks_uri,
        jwks=document.jwks,
    )


def _key_set(body: bytes) -> KeySet:
    try:
        return KeySet.import_key_set(json.loads(body))
    except (JoseError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unavailable("The client's key set is malformed.") from None
