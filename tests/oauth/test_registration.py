import pytest

from tests.oauth.flow import CALLBACK, code_on, query_of
from tests.oauth.listener import BROWSER

BAD_REDIRECTS = [
    "",
    "/callback",
    "//evil.test/callback",
    "javascript:alert(1)",
    "javascript://x/%0Aalert(1)",
    "JavaScript://x/",
    "data:text/html,x",
    "file:///etc/passwd",
    "blob:https://evil.test/1",
    "view-source:https://evil.test/",
    "moz-extension://1234/options.html",
    "ms-msdt:/id",
    "smb://evil.test/share",
    "x-safari-https://evil.test/",
    "googlechrome://evil.test/",
    "http://evil.test/callback",
    "http://192.168.1.2/callback",
    "http://localhost.evil.test/",
    "http://127.0.0.1.evil.test/",
    "http://localhost:80@evil.test/",
    "http://localhost\\@evil.test/",
    "http://127.0.0.1:99999/",
    "https://chatgpt.com@evil.test/",
    "https://evil.test\\.chatgpt.com/",
    "https://chatgpt.com%2f.evil.test/",
    "https://chаtgpt.com/",
    "https:/evil.test/",
    "https:///evil.test/",
    "https://[::1/",
    "https://[::1]]/",
    "app:////elsewhere",
    f"{CALLBACK}#fragment",
    f"{CALLBACK}#",
    f"{CALLBACK}\r\nSet-Cookie: a=b",
    f" {CALLBACK}",
    "https://app.example.test/" + "a" * 500,
]


def test_a_bad_redirect_cannot_be_registered_even_beside_a_good_one(listener):
    for uri in BAD_REDIRECTS:
        response = listener.flow().try_register(redirect_uris=[CALLBACK, uri])
        assert (response.status_code, response.json().get("error")) == (400, "invalid_redirect_uri"), uri


@pytest.mark.parametrize(
    ("registered", "requested"),
    [
        (
            CALLBACK,
            [
                *filter(None, BAD_REDIRECTS),
                f"{CALLBACK}/",
                f"{CALLBACK}/../evil",
                f"{CALLBACK}?next=evil",
                CALLBACK.upper(),
                CALLBACK.replace(".com", ".com:8443"),
                CALLBACK.replace(".com", ".com.evil.test"),
                CALLBACK.replace("https", "http"),
            ],
        ),
        (
            "http://127.0.0.1:5000/callback",
            [
                "http://localhost:5000/callback",
                "https://127.0.0.1:5000/callback",
                "http://127.0.0.1:6000/other",
                "http://127.0.0.1:6000/callback?x",
                "http://127.0.0.1:6000/callback\n",
                "http://127.0.0.1:99999/callback",
                "http://127.0.0.1:6000@evil.test/callback",
                "http://127.0.0.2:5000/callback",
            ],
        ),
    ],
)
def test_a_redirect_that_was_not_registered_is_never_followed(listener, registered, requested):
    flow = listener.flow(redirect_uri=registered).register()
    for uri in requested:
        for response_type in ("code", "token"):
            response = flow.authorize(redirect_uri=uri, response_type=response_type)
            assert (response.status_code, response.headers.get("location")) == (400, None), uri


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::1]"])
@pytest.mark.parametrize("registered_port", ["", ":5000"])
def test_a_loopback_redirect_may_change_its_port(listener, host, registered_port):
    flow = listener.flow(redirect_uri=f"http://{host}:61234/callback")
    flow.register(redirect_uris=[f"http://{host}{registered_port}/callback"])
    callback = flow.sign_in()
    assert callback.startswith(f"http://{host}:61234/callback?")
    assert flow.exchange(query_of(callback)["code"]).status_code == 200


@pytest.mark.parametrize(
    ("uri", "origin", "known", "local"),
    [
        (CALLBACK, "https://chatgpt.com", "ChatGPT", False),
        ("https://chatgpt.com/connector/oauth/aB3_x", "https://chatgpt.com", "ChatGPT", False),
        ("https://chatgpt.com/connector/oauth/../../elsewhere", "https://chatgpt.com", None, False),
        (f"{CALLBACK}?next=x", "https://chatgpt.com", None, False),
        ("https://chatgpt.com.evil.test/", "https://chatgpt.com.evil.test", None, False),
        ("cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp", "Cursor", True),
        ("com.example.app:/callback", "com.example.app:", None, True),
        ("http://localhost:5000/callback", "http://localhost:5000", None, True),
    ],
)
def test_the_card_says_where_a_sign_in_returns_to(listener, uri, origin, known, local):
    flow = listener.flow(redirect_uri=uri).register()
    card = listener.sign_ins.look_up(code_on(flow.wait()), BROWSER)
    assert (card.callback, card.known_client, card.local) == (origin, known, local)
    assert flow.sign_in().startswith(uri)


@pytest.mark.parametrize("method", ["client_secret_post", "client_secret_basic", "none", None])
def test_each_authentication_method_registers_links_and_refreshes(listener, method):
    flow = listener.flow().register(token_endpoint_auth_method=method).link()
    assert flow.method == (method or "client_secret_basic")
    assert (flow.secret is None) == (method == "none")
    assert flow.refresh().status_code == 200


def test_a_client_with_a_secret_must_send_it_but_may_do_so_either_way(listener):
    flow = listener.flow().register(token_endpoint_auth_method="client_secret_basic").link()
    flow.method = "client_secret_post"
    assert flow.refresh().status_code == 200
    before = listener.stored()
    flow.secret = "wrong"
    for flow.method in ("client_secret_post", "client_secret_basic", "none"):
        assert flow.refresh().json()["error"] == "invalid_client"
    assert listener.stored() == before


@pytest.mark.parametrize(
    ("registered", "requested"),
    [
        (None, "browser.read"),
        ("browser.read", None),
        ("browser.read", "browser.read offline_access"),
        ("openid admin", "openid browser.write"),
    ],
)
def test_whatever_scope_is_asked_for_the_client_gets_browser_read(listener, registered, requested):
    flow = listener.flow().register(scope=registered).link(scope=requested)
    assert flow.tokens["scope"] == flow.refresh(scope=requested).json()["scope"] == "browser.read"


def test_metadata_that_tabgrant_has_no_use_for_does_no_harm(listener):
    extras = {"logo_uri": "", "client_uri": None, "contacts": "me", "application_type": "native"}
    flow = listener.flow().register(grant_types=["authorization_code", "implicit"], **extras).link()
    assert flow.refresh().status_code == 200


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"redirect_uris": []}, "redirect URIs"),
        ({"redirect_uris": None}, "redirect URIs"),
        ({"redirect_uris": [CALLBACK] * 17}, "redirect URIs"),
        ({"redirect_uris": CALLBACK}, "redirect_uris"),
        ({"client_name": 7}, "client_name"),
        ({"grant_types": ["client_credentials"]}, "authorization_code"),
        ({"token_endpoint_auth_method": "tls_client_auth"}, "token_endpoint_auth_method"),
    ],
)
def test_unusable_metadata_is_refused_with_its_cause(listener, metadata, cause):
    response = listener.flow().try_register(**metadata)
    assert response.status_code == 400
    assert cause in response.json()["error_description"]


@pytest.mark.parametrize(
    ("claimed", "shown"),
    [
        (None, "Unnamed client"),
        (" \u202e\u200b\U000e0041 ", "Unnamed client"),
        ("Chat\x1b[2J\r\n  GPT\x00", "Chat[2J GPT"),
        ("می\u200cخوانم", "می\u200cخوانم"),
        ("A" * 60_000, "A" * 79 + "…"),
    ],
    ids=["none", "invisible", "controls", "joiner", "long"],
)
def test_a_clients_name_becomes_one_short_plain_line(listener, claimed, shown):
    flow = listener.flow().register(client_name=claimed).link()
    assert listener.connections.get(flow.connection).name == shown


def test_an_unapproved_registration_lasts_an_hour_and_an_approved_one_for_good(listener, flow):
    approved = listener.flow().link()
    listener.connections.revoke(BROWSER)
    listener.now += 3599
    assert flow.authorize().status_code == 303
    listener.now += 2
    assert "add it again" in flow.authorize().text
    listener.now += 365 * 86400
    listener.restart()
    assert approved.link().call().status_code == 200
