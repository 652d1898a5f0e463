import asyncio
import json
import time

import httpx
import pytest
from joserfc.jwk import ECKey, OctKey, RSAKey

from companion.access.policies import Policy, Tool
from companion.oauth import fetching
from tests.oauth.flow import CALLBACK
from tests.oauth.listener import BROWSER, LOOPBACK, PUBLIC
from tests.oauth.signing import key_set, signed
from tests.oauth.web import PUBLIC_ADDRESS

HOST = "client.example.test"
URL = f"https://{HOST}/client.json"
KEYS_URL = f"https://{HOST}/keys.json"
DOCUMENT = {"client_id": URL, "client_name": "Example", "redirect_uris": [CALLBACK]}
SIGNS = {"token_endpoint_auth_method": "private_key_jwt", "jwks_uri": KEYS_URL}
KEY, NEXT_KEY = (RSAKey.generate_key(2048, {"kid": name}) for name in ("first", "next"))


@pytest.fixture
def account(listener, web):
    def account(origin=PUBLIC, **document):
        web.pages |= {URL: DOCUMENT | document, KEYS_URL: key_set(KEY)}
        flow = listener.flow(origin)
        flow.client_id = URL
        return flow

    return account


@pytest.fixture
def signer(account):
    flow = account(**SIGNS)
    assert flow.exchange(flow.code(), **signed(flow, KEY)).status_code == 200
    return flow


def test_two_accounts_that_share_an_id_stay_separate_connections(listener, account):
    first = account().link()
    listener.connections.set_policy(BROWSER, first.connection, Tool.LIST_TABS, Policy.BLOCK)
    second = account().link()
    assert first.call().json()["connection"] != second.call().json()["connection"]
    assert listener.connections.get(second.connection).policies[Tool.LIST_TABS] is Policy.BLOCK

    first.post("/revoke", token=first.tokens["refresh_token"])
    assert (first.call().status_code, second.call().status_code) == (401, 200)


def test_a_shared_id_does_not_carry_a_code_or_token_to_another_origin(account):
    public, local = account().link(), account(LOOPBACK).link()
    assert local.refresh(public.tokens["refresh_token"]).json()["error"] == "invalid_grant"
    assert local.exchange(public.code(), code_verifier=public.verifier).json()["error"] == "invalid_grant"


def test_a_document_is_cached_for_five_minutes_and_a_refresh_never_needs_it(listener, web, account):
    flow = account().link().link()
    assert len(web.requests) == 1
    web.pages[URL] = DOCUMENT | {"redirect_uris": ["https://moved.example.test/"]}
    listener.now += 301
    assert flow.authorize().status_code == 400
    web.pages.clear()
    listener.restart()
    assert flow.refresh().status_code == 200
    assert "answered 404" in flow.authorize().text


def test_the_checked_address_is_dialled_under_the_documents_own_name(web, account):
    async def refuse_the_first(request):
        if request.url.host != PUBLIC_ADDRESS:
            raise httpx.ConnectError("no route")
        return httpx.Response(200, stream=httpx.ByteStream(json.dumps(DOCUMENT).encode()))

    flow = account()
    web.pages[URL], web.addresses[HOST] = refuse_the_first, ["2606:2800:220:1::1", PUBLIC_ADDRESS]
    assert flow.authorize().status_code == 303
    assert [request.url.host for request in web.requests] == web.addresses[HOST]
    assert web.requests[1].extensions["sni_hostname"] == web.requests[1].headers["host"] == HOST


def test_a_host_with_any_address_that_is_not_public_is_never_dialled(listener, web, account):
    flow = account()
    private = "127.0.0.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 192.0.0.100 224.0.0.1"
    private += " 198.18.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1"
    private += " 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1"
    for address in private.split():
        web.addresses[HOST] = [PUBLIC_ADDRESS, address]
        assert "public address" in flow.authorize().text, address
    assert web.requests == []


def test_an_id_that_is_not_a_plain_https_url_is_never_fetched(web, account):
    rests = ["", "/", "/a/../client.json", "/%2e%2e/client.json", "/client.json#x", "/a b", "/" + "a" * 600]
    for url in [f"http://{HOST}/client.json", f"https://me@{HOST}/c", *(f"https://{HOST}{r}" for r in rests)]:
        assert account().authorize(client_id=url).status_code == 400, url
    assert web.requests == []


@pytest.mark.parametrize(
    "cause", ["answered 302", "larger than 64 KiB", "did not answer", "secure connection"]
)
def test_a_fetch_follows_no_redirect_and_stops_at_its_limits(web, account, monkeypatch, cause):
    async def endless():
        while True:
            yield b" " * 1000

    async def misbehave(request):
        if cause == "answered 302":
            return httpx.Response(302, headers={"Location": KEYS_URL})
        if cause == "did not answer":
            await asyncio.Event().wait()
        if cause == "secure connection":
            raise httpx.ConnectError("certificate verify failed")
        return httpx.Response(200, content=endless())

    monkeypatch.setattr(fetching, "SECONDS", 0.05)
    flow = account()
    web.pages[URL] = misbehave
    assert cause in flow.authorize().text
    assert len(web.requests) == 1


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"client_id": f"{URL}/"}, "not its own URL"),
        ({"client_id": None}, "client_id is missing"),
        ({"client_secret": "shared"}, "must not hold a client secret"),
        ({"token_endpoint_auth_method": "client_secret_post"}, "must offer none"),
        ({"token_endpoint_auth_method": "private_key_jwt"}, "with its keys"),
        ({"redirect_uris": ["javascript://x/"]}, "no usable redirect"),
    ],
)
def test_an_unusable_document_is_refused_with_its_cause(account, document, cause):
    response = account(**document).authorize()
    assert response.status_code == 400
    assert cause in response.text


def test_strangers_use_up_the_rate_of_fetches_only_for_one_another(listener, web, account):
    approved = account().link()
    listener.now += 301
    web.requests.clear()
    for number in range(40):
        refusal = approved.authorize(client_id=f"https://flood.example.test/{number}")
    assert len(web.requests) == 30
    assert "Try again in a minute" in refusal.text
    assert approved.link().call().status_code == 200


@pytest.mark.parametrize("audience", [PUBLIC, f"{PUBLIC}/token", [f"{PUBLIC}/token"]])
def test_a_signed_assertion_authenticates_with_or_without_a_client_id(signer, audience):
    assert signer.refresh(**signed(signer, KEY, aud=audience)).status_code == 200
    assert signer.refresh(client_id=None, **signed(signer, KEY, aud=audience)).status_code == 200
    assert signer.refresh().json()["error"] == "invalid_client"


def test_keys_may_stand_in_the_document_itself(account):
    key = ECKey.generate_key("P-256", {"kid": "curve"})
    flow = account(token_endpoint_auth_method="private_key_jwt", jwks=key_set(key))
    assert flow.exchange(flow.code(), **signed(flow, key, "ES256")).status_code == 200


def test_a_bad_assertion_is_refused_even_where_none_would_do(listener, account):
    flow = account(**SIGNS, token_endpoint_auth_methods_supported=["none", "private_key_jwt"]).link()
    used = signed(flow, KEY)
    assert flow.refresh(**used).status_code == 200
    before = listener.stored()
    bad = {
        "replayed": used,
        "wrong key": signed(flow, RSAKey.generate_key(2048, {"kid": KEY.kid})),
        "public key as a secret": signed(
            flow, OctKey.import_key(KEY.thumbprint(), {"kid": KEY.kid}), "HS256"
        ),
        "unsigned": signed(flow, KEY)
        | {"client_assertion": f"eyJhbGciOiJub25lIn0.{used['client_assertion'].split('.')[1]}."},
        "other audience": signed(flow, KEY, aud=f"{LOOPBACK}/token"),
        "expired": signed(flow, KEY, exp=int(time.time()) - 120),
        "long-lived": signed(flow, KEY, exp=int(time.time()) + 86400),
        "no id": signed(flow, KEY, jti=None),
        "other issuer": signed(flow, KEY, iss="someone"),
        "other subject": signed(flow, KEY, sub="someone"),
        "other type": signed(flow, KEY) | {"client_assertion_type": "saml"},
        "garbage": signed(flow, KEY) | {"client_assertion": "a.b.c"},
    }
    for name, fields in bad.items():
        assert flow.refresh(**fields).json().get("error") == "invalid_client", name
    assert listener.stored() == before


def test_a_new_key_is_fetched_once_and_unknown_keys_at_a_bounded_rate(web, signer):
    web.pages[KEYS_URL] = key_set(KEY, NEXT_KEY)
    web.requests.clear()
    assert [signer.refresh(**signed(signer, NEXT_KEY)).status_code for _ in range(3)] == [200] * 3
    assert len(web.requests) == 1

    unknown = ECKey.generate_key("P-256", {"kid": "unknown"})
    for _ in range(20):
        assert signer.refresh(**signed(signer, unknown, "ES256")).status_code in (401, 503)
    assert len(web.requests) <= 6
    assert signer.refresh(**signed(signer, KEY)).status_code == 200


def test_a_burst_of_signed_refreshes_after_a_restart_makes_one_fetch(listener, web, signer):
    async def slowly(request):
        await asyncio.sleep(0)
        return httpx.Response(200, stream=httpx.ByteStream(json.dumps(key_set(KEY)).encode()))

    async def burst():
        fields = {"grant_type": "refresh_token", "refresh_token": signer.tokens["refresh_token"]}
        http = listener.async_http()
        return await asyncio.gather(
            *(http.post("/token", data=fields | signed(signer, KEY)) for _ in range(10))
        )

    listener.restart()
    web.pages[KEYS_URL] = slowly
    web.requests.clear()
    assert [response.status_code for response in listener.run(burst())] == [200] * 10
    assert len(web.requests) == 1


def test_an_unreachable_key_set_asks_for_a_retry_and_keeps_the_connection(listener, web, signer):
    listener.restart()
    keys = web.pages.pop(KEYS_URL)
    assert signer.refresh(**signed(signer, KEY)).status_code == 503
    web.pages[KEYS_URL] = keys
    assert signer.refresh(**signed(signer, KEY)).status_code == 200
