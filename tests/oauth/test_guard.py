import asyncio

import pytest

from companion.addresses import Addresses
from companion.oauth import guard
from companion.oauth.routes import create_routes
from tests.oauth.flow import code_on
from tests.oauth.listener import LOOPBACK, PUBLIC

LOCALHOST = "http://localhost:43119"
METADATA = "/.well-known/oauth-authorization-server"
WELL_KNOWN = [
    f"/.well-known/{name}{suffix}"
    for name in ("oauth-protected-resource", "oauth-authorization-server", "openid-configuration")
    for suffix in ("", "/mcp", "/mcp/")
]
PUBLIC_ROUTES = {
    *(("GET", path) for path in WELL_KNOWN),
    ("POST", "/register"),
    ("GET", "/authorize"),
    ("GET", "/authorize/{sign_in_id}"),
    ("GET", "/authorize/{sign_in_id}/state"),
    ("POST", "/token"),
    ("POST", "/revoke"),
}
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]


def test_the_only_routes_without_a_token_are_the_public_list(listener):
    app = create_routes(Addresses(43119, PUBLIC), [], listener.database, None, listener.sign_ins, lambda: 0)
    routes = {(method, route.path) for route in app.routes for method in route.methods - {"HEAD"}}
    assert routes == PUBLIC_ROUTES


def test_every_other_path_and_method_is_closed_even_to_an_approved_client(listener, linked):
    waiting = listener.flow().register()
    page = waiting.wait()
    before = listener.stored()
    paths = ["/", "/docs", "/openapi.json", "/admin", "/approve", "/pair", "/share", "/policy", "/link"]
    paths += ["/mcp/x", "/mcpx", "/MCP", "/token/", f"{page.url.path}/approve", page.url.path]
    paths += [f"{page.url.path}/state", "/register", "/authorize", "/token", "/revoke", *WELL_KNOWN]
    for path in paths:
        for method in METHODS:
            if (method, path.replace(page.url.path, "/authorize/{sign_in_id}")) not in PUBLIC_ROUTES:
                headers = {"Authorization": f"Bearer {linked.tokens['access_token']}"}
                response = waiting.http.request(method, path, headers=headers, data={"code": code_on(page)})
                assert response.status_code in (404, 405), (method, path)
                assert "access-control-allow-origin" not in response.headers
    assert listener.stored() == before
    assert waiting.http.get(page.url).status_code == 200


def test_a_wrong_path_is_told_the_connector_url(listener):
    assert f"{PUBLIC}/mcp" in listener.http().post("/").json()["error_description"]
    assert f"{PUBLIC}/mcp" in listener.http().get("/", headers={"Accept": "text/html"}).text


@pytest.mark.parametrize("method", METHODS)
def test_the_mcp_endpoint_challenges_a_request_with_no_token(listener, method):
    response = listener.http().request(method, "/mcp")
    assert response.status_code == 401
    assert response.headers["www-authenticate"] == (
        f'Bearer resource_metadata="{PUBLIC}/.well-known/oauth-protected-resource/mcp", scope="browser.read"'
    )


def test_a_token_counts_only_as_the_one_bearer_header(linked):
    token = linked.tokens["access_token"]
    post = linked.http.post
    assert post("/mcp", headers={"Authorization": f"bearer  {token}"}).status_code == 200
    assert post("/mcp", params={"access_token": token}).status_code == 401
    assert post("/mcp", data={"access_token": token}).status_code == 401
    assert post("/mcp", headers={"Authorization": f"Basic {token}"}).status_code == 401
    assert post("/mcp", headers=[("Authorization", f"Bearer {token}")] * 2).status_code == 400


@pytest.mark.parametrize("origin", [PUBLIC, LOOPBACK, LOCALHOST])
def test_each_origin_describes_only_itself_and_with_one_spelling(listener, origin):
    for path in WELL_KNOWN:
        document = listener.http(origin).get(path).json()
        assert document.get("authorization_servers", [document.get("issuer")]) == [origin]
        assert document.get("resource", f"{origin}/mcp") == f"{origin}/mcp"
        assert document["scopes_supported"] == ["browser.read"]
        assert all(
            url.startswith(f"{origin}/") for name, url in document.items() if name.endswith("_endpoint")
        )


@pytest.mark.parametrize("host", ["tabs.example.test", "tabs.example.test:443", "TABS.Example.test"])
@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
def test_the_public_host_and_the_endpoint_are_served_as_clients_spell_them(linked, host, path):
    assert linked.call(path=path, headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host",
    [
        "evil.test",
        "tabs.example.test.evil.test",
        "tabs.example.test:8443",
        "127.0.0.1",
        "127.0.0.1:43120",
        "",
    ],
)
def test_a_foreign_host_is_refused_everywhere(listener, linked, host):
    before = listener.stored()
    linked.http.headers["Host"] = host
    responses = [linked.call(), linked.refresh(), linked.authorize(), linked.try_register()]
    assert [each.status_code for each in [*responses, linked.http.get(METADATA)]] == [421] * 5
    assert listener.stored() == before


@pytest.mark.parametrize(
    "sender", ["https://evil.test", "null", LOOPBACK, f"{PUBLIC}.evil.test", "moz-extension://1234", ""]
)
def test_a_foreign_origin_is_refused_everywhere(listener, linked, sender):
    assert linked.call(headers={"Origin": PUBLIC}).status_code == 200
    before = listener.stored()
    linked.http.headers["Origin"] = sender
    responses = [linked.call(), linked.refresh(), linked.authorize(), linked.try_register()]
    assert [each.status_code for each in responses] == [403] * 4
    assert listener.stored() == before


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"])
def test_a_forwarded_request_is_public_whatever_its_headers_claim(listener, header):
    local = listener.flow(LOOPBACK).link()
    claim = {header: "127.0.0.1:43119"}
    assert local.http.get(METADATA, headers=claim).json()["issuer"] == PUBLIC
    assert local.call(headers=claim).status_code == 401

    listener.restart(public_url=None)
    assert "--public-url" in local.call(headers=claim).json()["error_description"]
    assert local.call().status_code == 200


@pytest.mark.parametrize(("home", "away"), [(PUBLIC, LOOPBACK), (LOOPBACK, PUBLIC), (LOOPBACK, LOCALHOST)])
def test_no_credential_crosses_to_another_origin(listener, home, away):
    flow = listener.flow(home).register(token_endpoint_auth_method="client_secret_post").link()
    unused = listener.flow(home).register()
    code = unused.code()
    page = flow.wait()
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in flow.http.cookies.jar)
    before = listener.stored()

    flow.http = unused.http = listener.http(away)
    assert "another address" in flow.call().headers["www-authenticate"]
    assert flow.refresh().status_code == 401
    assert flow.post("/revoke", token=flow.tokens["refresh_token"]).status_code == 401
    assert flow.authorize(resource=None).status_code == 400
    assert unused.exchange(code, resource=None).status_code == 401
    assert flow.http.get(page.url.path, headers={"Cookie": cookies}).status_code == 404
    assert listener.stored() == before


def test_tokens_do_not_follow_a_changed_public_url(listener, linked):
    listener.restart(public_url="https://new.example.test")
    linked.http = listener.http("https://new.example.test")
    assert linked.call().status_code == 401


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("path", ["/mcp", "/register", "/token", "/revoke"])
def test_a_body_may_have_64_kib_and_no_more(listener, linked, path, chunked):
    async def post(size):
        async def chunks():
            for start in range(0, size, 1000):
                yield b" " * min(1000, size - start)

        async with listener.async_http(headers={"Authorization": f"Bearer {token}"}) as http:
            return await http.post(path, content=chunks() if chunked else b" " * size)

    token = linked.tokens["access_token"]
    at_the_limit = listener.run(post(65536))
    assert at_the_limit.json().get("bytes") == 65536 if path == "/mcp" else at_the_limit.status_code == 400
    assert listener.run(post(65537)).status_code == 413


def test_an_endless_or_stalled_body_is_cut_off(listener, monkeypatch):
    async def endless():
        while True:
            yield b" " * 1000

    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    assert listener.run(listener.async_http().post("/register", content=endless())).status_code == 413
    monkeypatch.setattr(guard, "BODY_SECONDS", 0.01)
    assert listener.run(listener.async_http().post("/register", content=stalled())).status_code == 408
