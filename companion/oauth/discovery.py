"""The metadata that clients discover (RFC 8414, RFC 9728)."""

from typing import Any

from companion.access.connections import SCOPE
from companion.addresses import MCP_PATH
from companion.oauth.assertions import SIGNING_ALGORITHMS
from companion.oauth.clients import GRANT_TYPES
from companion.oauth.grants import AUTH_METHODS


def protected_resource(origin: str) -> dict[str, Any]:
    return {
        "resource": origin + MCP_PATH,
        "resource_name": "Tabgrant",
        "authorization_servers": [origin],
        "scopes_supported": [SCOPE],
        "bearer_methods_supported": ["header"],
    }


def authorization_server(origin: str) -> dict[str, Any]:
    return {
        "issuer": origin,
        "authorization_endpoint": f"{origin}/authorize",
        "token_endpoint": f"{origin}/token",
        "registration_endpoint": f"{origin}/register",
        "revocation_endpoint": f"{origin}/revoke",
        "scopes_supported": [SCOPE],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "token_endpoint_auth_signing_alg_values_supported": SIGNING_ALGORITHMS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_signing_alg_values_supported": SIGNING_ALGORITHMS,
        "authorization_response_iss_parameter_supported": True,
        "client_id_metadata_document_supported": True,
    }


# Clients differ on whether the endpoint's path belongs in a well-known URL, so both forms answer.
DOCUMENTS = {
    f"/.well-known/{name}{suffix}": document
    for name, document in (
        ("oauth-protected-resource", protected_resource),
        ("oauth-authorization-server", authorization_server),
        ("openid-configuration", authorization_server),
    )
    for suffix in ("", MCP_PATH, f"{MCP_PATH}/")
}
