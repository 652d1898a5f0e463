"""Seeded hostile input for each endpoint. An exception in the listener fails the test where it is raised."""

import base64
import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from joserfc.jwk import ECKey

from companion.oauth import redirects
from tests.oauth.flow import CALLBACK
from tests.oauth.signing import ASSERTION_TYPE, key_set, signed

URL, KEYS_URL = "https://client.example.test/client.json", "https://client.example.test/keys.json"
KEY = ECKey.generate_key("P-256", {"kid": "key"})
DOCUMENT = {
    "client_id": URL,
    "redirect_uris": [CALLBACK],
    "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
    "jwks_uri": KEYS_URL,
}

PIECES = [
    "https://",
    "http://",
    "app:/",
    "localhost",
    "127.0.0.1",
    "[::1]",
    "a.test",
    "xn--",
    "/mcp",
    "99999",
]
PIECES += [*"/:@[]?#%.\\\"' \n\x00é℀", "%ff", "a" * 70]
text = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=20)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | text | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
    max_leaves=5,
)
parameter = st.none() | text | st.lists(text, min_size=2, max_size=2)


def changes(names, values):
    return st.dictionaries(st.sampled_from(names.split()), values, min_size=1, max_size=2)


def encoded(part):
    return base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")


@pytest.fixture
def signer(listener, web):
    web.pages |= {URL: DOCUMENT, KEYS_URL: key_set(KEY)}
    flow = listener.flow()
    flow.client_id = URL
    return flow.link()


@given(changes("redirect_uris client_name grant_types token_endpoint_auth_method", anything | st.lists(text)))
def test_any_registration_is_refused_or_can_start_a_sign_in(flow, change):
    response = flow.http.post("/register", content=json.dumps({"redirect_uris": [CALLBACK]} | change))
    if response.status_code != 400:
        answer = response.json()
        assert flow.wait(client_id=answer["client_id"], redirect_uri=answer["redirect_uris"][0]).is_success


@given(st.sampled_from(["https://", "http://localhost", "app:/", "app://"]), text)
def test_any_usable_redirect_can_be_returned_to(listener, start, rest):
    flow = listener.flow(redirect_uri=start + rest)
    if redirects.is_usable(flow.redirect_uri):
        assert redirects.describe(flow.register().sign_in()).origin == redirects.describe(start + rest).origin
    else:
        assert flow.try_register().status_code == 400


@given(changes("response_type client_id redirect_uri state code_challenge resource scope prompt", parameter))
def test_any_authorization_request_leads_only_to_our_page_or_the_registered_callback(flow, change):
    response = flow.authorize(**change)
    assert response.status_code in (303, 400) or "could not be fetched" in response.text
    assert response.headers.get("location", f"{CALLBACK}?").startswith((f"{CALLBACK}?", f"{flow.origin}/"))


@given(
    st.sampled_from(["/token", "/revoke"]),
    st.sampled_from(["authorization_code", "refresh_token"]),
    changes(
        "grant_type client_id client_secret code refresh_token token token_type_hint resource", parameter
    ),
)
def test_no_made_up_form_gets_a_token_or_ends_one(linked, path, grant_type, change):
    response = linked.post(path, **{"grant_type": grant_type} | change)
    assert response.status_code in (400, 401) or response.json() == {}
    assert linked.call().status_code == 200


@given(
    st.sampled_from(["/token", "/revoke", "/register", "/authorize", "/authorize/", "/mcp"]),
    st.sampled_from(["Authorization", "Cookie", "Host", "Origin", "Content-Length", "Accept"]),
    st.sampled_from([b"", b"Basic ", b"Bearer ", b"sign-in="]),
    st.binary(max_size=40) | st.sampled_from([b"[" * 5000, b"9" * 5000, b"a=%ff", b"&" * 5000]),
)
def test_any_bytes_in_a_header_path_or_body_are_refused(flow, path, header, start, noise):
    headers = {"Content-Type": "application/x-www-form-urlencoded", header: start + noise}
    assert flow.http.post(path, headers=headers, content=noise).is_client_error
    assert flow.http.get(f"{path}x{quote(noise)}?{quote(noise, '&=%')}", headers=headers).is_client_error


@given(changes("alg kid crit b64 typ", anything), changes("sub iss aud exp jti", anything), st.booleans())
def test_any_forged_assertion_is_refused(listener, signer, header, claims, bend_header):
    listener.now += 60
    usual = {"alg": "ES256", "kid": KEY.kid}
    parts = (usual | header, {"sub": URL}) if bend_header else (usual, {"sub": URL} | claims)
    assertion = ".".join([*map(encoded, parts), "A" * 86])
    response = signer.refresh(client_assertion_type=ASSERTION_TYPE, client_assertion=assertion)
    assert response.json()["error"] == "invalid_client"


@given(changes("iss aud exp nbf iat jti", anything.filter(lambda value: "\\ud800" not in json.dumps(value))))
def test_any_claims_under_a_true_signature_get_an_answer(signer, claims):
    assert signer.refresh(**signed(signer, KEY, "ES256", **claims)).status_code in (200, 401)


@given(changes("client_name redirect_uris jwks jwks_uri token_endpoint_auth_methods_supported", anything))
def test_any_document_is_refused_or_links(listener, web, signer, change):
    listener.now += 301
    web.pages[URL] = DOCUMENT | change
    if signer.authorize().status_code != 400:
        response = signer.exchange(signer.code(), **signed(signer, KEY, "ES256"))
        assert response.status_code in (200, 401) or "key set" in response.text


@given(changes("kty crv x y kid use alg key_ops", anything), anything, st.booleans())
def test_any_key_set_gets_an_answer(listener, web, signer, change, other, bend_key):
    listener.now += 3601
    web.pages[KEYS_URL] = {"keys": [KEY.as_dict(private=False) | change]} if bend_key else other
    response = signer.refresh(**signed(signer, KEY, "ES256"))
    assert response.status_code in (200, 401) or "key set" in response.text
