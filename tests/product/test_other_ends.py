"""The real extension, facing what is not a well-behaved companion."""

import json
import queue
import secrets
from functools import partial

import pytest

from companion.link.proofs import Identity, Transcript
from companion.reading.blocks import CaptureRequest
from companion.store import values
from companion.store.database import Database
from tests.conftest import unpaired_person
from tests.harness.firefox import ADDON_ID
from tests.harness.person import handle_of
from tests.harness.stand_ins import LinkPort, relay
from tests.harness.waiting import free_ports, until

SHARED = "<title>SHAREDTITLE</title><p>SHAREDTEXT</p><p hidden>UNSEEN</p><textarea>UNSEEN</textarea>"


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    with unpaired_person(tmp_path_factory.mktemp("ends")) as person:
        person.pair().link()
        yield person


@pytest.fixture
def vacated(owner, site):
    """A page is shared and another is open, and then the companion leaves its port."""
    owner.browser.open(site.put("/unshared", "<title>UNSEEN</title><p>UNSEEN</p>"))
    owner.share(site.put("/shared", SHARED))
    handle = handle_of(owner.clients[0])
    owner.companion.stop()
    yield handle
    owner.browser.close_tabs()
    owner.companion.start()
    owner.wait_until_connected()


def challenge(socket, port, identity, *, hello=None):
    hello = hello or json.loads(socket.recv())
    transcript = Transcript(
        hello["mode"], port, hello["key"], hello["nonce"], identity.public, secrets.token_hex(32)
    )
    proof = identity.sign(transcript.spoken_by("companion"))
    socket.send(
        json.dumps(
            {"type": "challenge", "key": identity.public, "nonce": transcript.companion_nonce, "proof": proof}
        )
    )


def true_identity(companion):
    return Identity(values.secret(Database(companion.home), "link_key"))


@pytest.mark.parametrize("trick", ["own key", "replay", "relay", "no proof", "claims we are unpaired"])
def test_a_false_companion_learns_nothing_and_is_never_connected(owner, vacated, trick):
    port, real = owner.companion.link_port, true_identity(owner.companion)
    heard = []

    def converse(socket):
        heard.append(hello := json.loads(socket.recv()))
        if trick == "claims we are unpaired":
            return socket.close(4001)
        if trick == "own key":
            challenge(socket, port, Identity(b"false"), hello=hello)
        elif trick == "replay":
            challenge(socket, port, real, hello=hello | {"nonce": "0" * 64})
        elif trick == "relay":
            challenge(socket, port + 1, real, hello=hello)
        socket.send('{"type": "welcome"}')
        heard.extend(map(json.loads, socket))
        return None

    with LinkPort(port, converse), owner.browser.popup() as popup:
        popup.wait_for("not recognized")
        assert "Connected" not in popup.text("#status")

    assert {tuple(message) for message in heard} == {("type", "mode", "key", "nonce")}


def test_a_pairing_relayed_through_another_port_fails(newcomer):
    (port,) = free_ports(1)
    token = newcomer.companion.pairing_token()
    secret = token.rpartition("-")[2]
    overheard = []

    with LinkPort(port, partial(relay, port=newcomer.companion.link_port, overheard=overheard)):
        newcomer.submit_token(f"tg1-{port}-{secret}").wait_for("refused this token")

    assert [json.loads(message)["type"] for message in overheard] == ["hello", "challenge"]
    assert secret not in "".join(overheard)
    assert newcomer.companion.status()["browsers"] == []


def test_a_paired_companion_gets_only_what_a_grant_covers(owner, vacated):
    port, connection = owner.companion.link_port, owner.clients[0].connection
    sockets, heard = queue.Queue(), []

    def converse(socket):
        challenge(socket, port, true_identity(owner.companion))
        socket.recv()
        socket.send('{"type": "welcome"}')
        sockets.put(socket)
        heard.extend(map(json.loads, socket))

    def ask(**changes):
        number = len(heard) + 1000
        request = CaptureRequest(id=str(number), characters=1000).model_dump()
        usual = {"type": "capture", "id": number, "handle": vacated, "document": 0, "connection": connection}
        socket.send(json.dumps(usual | {"request": request} | changes))
        (answer,) = until(lambda: [each for each in heard if each.get("id") == number], "an answer")
        return answer.get("code") or answer["part"]

    with LinkPort(port, converse):
        owner.wait_until_connected()
        socket = sockets.get(timeout=10)
        assert "SHAREDTEXT" in ask()
        for changes in (
            {"handle": "0123456789"},
            {"connection": "another"},
            {"connection": None},
            {"document": 1},
        ):
            assert ask(**changes) == "not_shared"
        owner.press("Pause all actions")
        until(lambda: any(each.get("paused") for each in heard), "the pause")
        assert ask() == "paused"
        owner.press("Resume")
        socket.close()

    assert "SHAREDTITLE" in json.dumps(heard)
    assert "UNSEEN" not in json.dumps(heard) and "/unshared" not in json.dumps(heard)


def test_a_content_script_cannot_command_the_background(owner, site):
    client = owner.clients[0]
    owner.share(site.put("/shared", SHARED))
    attempt = """
        return browser.tabs.query({ active: true, currentWindow: true }).then(([tab]) => browser.scripting.executeScript({
          target: { tabId: tab.id },
          func: async () => {
            const port = browser.runtime.connect({ name: "view" });
            const viewed = await new Promise((resolve) => {
              port.onMessage.addListener(() => resolve(true));
              port.onDisconnect.addListener(() => resolve(false));
            });
            return [viewed, (await browser.runtime.sendMessage({ command: "pause" })) ?? null];
          },
        })).then(([injection]) => JSON.stringify(injection.result));"""

    with owner.browser.popup() as popup:
        assert json.loads(popup.run(attempt)) == [False, None]

    assert not client.call("bridge_status")["paused"]
    owner.browser.close_tabs()


def test_another_extension_cannot_command_the_background(owner, tmp_path):
    manifest = {
        "manifest_version": 3,
        "name": "Neighbour",
        "version": "1",
        "browser_specific_settings": {"gecko": {"id": "neighbour@test"}},
    }
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    (tmp_path / "page.html").write_text('<body><script src="page.js"></script>')
    (tmp_path / "page.js").write_text(
        f"""browser.runtime.sendMessage("{ADDON_ID}", {{ command: "pause" }})
        .then(() => "heard", () => "unheard").then((outcome) => {{ document.body.textContent = outcome }})"""
    )
    owner.browser.install(tmp_path)

    owner.browser.open(owner.browser.extension_url("page.html", "neighbour@test")).wait_for("unheard")

    assert not owner.clients[0].call("bridge_status")["paused"]
