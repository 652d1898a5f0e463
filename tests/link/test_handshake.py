"""The link listener of a real companion, met by a stand-in extension."""

import json
import time

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from companion.link.pairing import new_token
from companion.link.proofs import Identity, token_proof
from companion.store.database import Database
from tests.harness.companion import Companion
from tests.harness.stand_ins import StandInBrowser, close_code, dial, grant, token_key


@pytest.fixture(scope="module")
def companion(tmp_path_factory):
    with Companion(tmp_path_factory.mktemp("link")) as companion:
        yield companion


@pytest.fixture
def token(companion):
    database = Database(companion.home)
    return lambda age=0: new_token(database, companion.link_port, time.time() - age)


@pytest.fixture
def browser(companion, token):
    return StandInBrowser(companion).pair(token())


def text_of(response):
    return response.json()["result"]["content"][0]["text"]


def test_a_pairing_token_works_once_for_ten_minutes_and_until_the_next(companion, token):
    used = token(age=590)
    StandInBrowser(companion).pair(used)
    for make in (lambda: used, lambda: token(age=601), lambda: (token(), token())[0]):
        late = StandInBrowser(companion)
        with pytest.raises(ConnectionClosed):
            late.pair(make())
        assert late.socket.close_code == 4001


def test_of_two_browsers_racing_with_one_token_one_is_paired(companion, token):
    key = token_key(token())
    first, second = StandInBrowser(companion), StandInBrowser(companion)
    transcripts = [each.greet("pair")[0] for each in (first, second)]

    first.prove(token_proof(key, transcripts[0].spoken_by("browser")))
    assert json.loads(first.socket.recv(15))["type"] == "welcome"
    second.prove(token_proof(key, transcripts[1].spoken_by("browser")))

    assert close_code(second.socket) == 4001


@pytest.mark.parametrize("mode", ["pair", "resume"])
@pytest.mark.parametrize("trick", ["replayed", "reflected", "relayed", "stranger"])
def test_a_proof_made_for_anything_else_fails(companion, browser, token, mode, trick):
    open_token = token()
    prove = (
        browser.identity.sign if mode == "resume" else lambda text: token_proof(token_key(open_token), text)
    )
    if mode == "pair":
        browser = StandInBrowser(companion)
    earlier, _ = browser.greet(mode)
    transcript, theirs = browser.greet(mode, port=companion.link_port + (trick == "relayed"))

    browser.prove(
        {
            "replayed": prove(earlier.spoken_by("browser")),
            "reflected": theirs,
            "relayed": prove(transcript.spoken_by("browser")),
            "stranger": Identity(b"another key").sign(transcript.spoken_by("browser")),
        }[trick]
    )

    assert close_code(browser.socket) == 4001
    assert StandInBrowser(companion).pair(open_token).overview, "A failed proof leaves the token open"


@pytest.mark.parametrize(
    "options",
    [
        {"origin": "https://jobs.test"},
        {"origin": "http://127.0.0.1"},
        {"origin": "null"},
        {"origin": None},
        {"subprotocols": None},
        {"additional_headers": {"X-Forwarded-For": "127.0.0.1"}},
    ],
)
def test_only_an_extension_on_this_computer_gets_a_socket(companion, options):
    with pytest.raises(InvalidStatus):
        dial(companion.link_port, **options)


def test_the_listeners_share_no_route_or_credential(companion, browser):
    flow = browser.flow().link()
    bearer = {"Authorization": f"Bearer {flow.tokens['access_token']}"}
    for path in ("/", "/mcp", "/authorize", "/token", "/docs", "/.well-known/oauth-authorization-server"):
        assert (
            httpx.post(
                f"http://127.0.0.1:{companion.link_port}{path}", headers=bearer, verify=False
            ).status_code
            == 421
        )
    with pytest.raises(InvalidStatus):
        dial(companion.port, additional_headers=bearer)
    assert flow.call(token=companion.pairing_token()).status_code == 401


def test_no_client_credential_can_share_approve_or_set_a_policy(companion, browser):
    flow = browser.flow().link()
    browser.order("set_policy", connection=flow.connection, tool="read_page", policy="block")
    before = companion.status()
    order = {"name": "set_policy", "connection": flow.connection, "tool": "read_page", "policy": "allow"}

    for message in (
        {"type": "command", "id": 1, "order": order},
        {"type": "state", "paused": False, "grants": [grant("a", flow.connection)]},
    ):
        socket = dial(
            companion.link_port, additional_headers={"Authorization": f"Bearer {flow.tokens['access_token']}"}
        )
        socket.send(json.dumps(message))
        assert close_code(socket) == 4001
    for tool in ("share_page", "approve_sign_in", "set_policy"):
        assert "Unknown tool" in flow.call(tool=tool).text

    assert companion.status() == before
    assert json.loads(text_of(flow.call(tool="list_tabs")))["tabs"] == []


def test_one_browser_cannot_touch_anothers_connections(companion, browser, token):
    flow = browser.flow().link()
    other = StandInBrowser(companion).pair(token())

    other.push(grant("theirs", flow.connection), paused=False)
    assert (
        other.order("set_policy", connection=flow.connection, tool="list_tabs", policy="block")["error"]
        == "gone"
    )
    assert other.order("rotate_key", key=browser.identity.public)["error"] == "not_saved"
    other.order("revoke", connection=flow.connection)
    other.order("revoke", connection=None)

    assert json.loads(text_of(flow.call(tool="list_tabs")))["tabs"] == []
    assert other.overview["connections"] == other.order("activity")["value"] == []


def test_the_companion_checks_each_grant_itself(browser):
    flow = browser.flow().link()
    own = flow.connection
    browser.push(
        grant("good", own),
        grant("expired", own, expires_at=time.time() - 1),
        grant("endless", own, expires_at=time.time() + 3700),
        grant("elsewhere", own, kind="site", origin="https://jobs.test:8443"),
        grant("for-another", "0123456789abcdef"),
    )
    assert [page["text"] for page in json.loads(text_of(flow.call(tool="read_page")))["pages"]] == [
        "Text of good"
    ]

    browser.push(grant("good", own), paused=True)
    assert text_of(flow.call(tool="read_page")).startswith("paused: ")


def test_unpair_closes_the_socket_with_4001_and_revokes_its_clients(companion, browser):
    flow = browser.flow().link()

    companion.run("unpair", "--all")

    browser.listening.join(1)
    assert browser.socket.close_code == 4001
    assert flow.call().status_code == 401
    with pytest.raises(ConnectionClosed):
        browser.resume()


@pytest.mark.parametrize("frame", [b"binary", "{", '{"type": "state", "paused": false}', "too many grants"])
def test_a_malformed_message_ends_the_link_and_its_grants(companion, browser, frame):
    flow = browser.flow().link()
    browser.push(*(grant(str(number), flow.connection) for number in range(50)))
    assert len(json.loads(text_of(flow.call(tool="list_tabs")))["tabs"]) == 50
    if frame == "too many grants":
        frame = json.dumps(
            {"type": "state", "paused": False, "grants": [grant(str(number)) for number in range(51)]}
        )

    browser.socket.send(frame)

    browser.listening.join(15)
    assert browser.socket.close_code == 4003
    status = json.loads(text_of(flow.call()))
    assert (status["connected"], status["shared_tabs"]) == (False, 0)
    assert "Traceback" not in companion.log and "File " not in companion.log
