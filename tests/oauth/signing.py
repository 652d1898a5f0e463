"""The keys and assertions of a client that authenticates with `private_key_jwt`."""

import secrets
import time

from joserfc import jwt

ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"


def key_set(*keys):
    return {"keys": [key.as_dict(private=False) for key in keys]}


def signed(flow, key, algorithm="RS256", **changes):
    """The fields that a token request adds."""
    claims = {
        "iss": flow.client_id,
        "sub": flow.client_id,
        "aud": f"{flow.origin}/token",
        "exp": int(time.time()) + 60,
        "jti": secrets.token_hex(),
    }
    claims = {name: value for name, value in (claims | changes).items() if value is not None}
    assertion = jwt.encode({"alg": algorithm, "kid": key.kid}, claims, key, algorithms=[algorithm])
    return {"client_assertion_type": ASSERTION_TYPE, "client_assertion": assertion}
