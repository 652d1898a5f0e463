"""Approving a sign-in in the popup."""

import httpx
import pytest

from tests.harness.client import McpClient
from tests.harness.waiting import free_ports
from tests.oauth.flow import Flow, code_on


def sign_in_elsewhere(person, name, **options):
    """A client whose waiting page is open in a browser other than the paired one."""
    client = McpClient(person.companion.url, name, **options)
    person.clients.append(client)
    connecting = client.start_connecting()
    browser = httpx.Client(follow_redirects=True)
    return connecting, browser, browser.get(client.sign_in_urls.get(timeout=30))


@pytest.mark.parametrize("stranger_first", [True, False])
def test_of_two_sign_ins_that_look_alike_only_the_persons_own_is_approved(person, stranger_first):
    (port,) = free_ports(1)
    callback = f"http://127.0.0.1:{port}/callback"
    stranger = Flow(httpx.Client(base_url=person.companion.origin), None, callback).register(
        client_name="ChatGPT"
    )

    theirs = stranger.wait() if stranger_first else None
    client, connecting, tab = person.begin_sign_in("ChatGPT", redirect_uri=callback)
    theirs = theirs or stranger.wait()
    with person.browser.popup() as popup:
        popup.wait_for(tab.text("#sign-in-code"))
        assert code_on(theirs) not in popup.text()
        popup.click("Approve")

    connecting.result(30)
    assert client.call("bridge_status")["connected"]
    assert code_on(stranger.http.get(theirs.url)) == code_on(theirs), "Theirs still waits"

    person.browser.open(str(theirs.url))
    with person.browser.popup() as popup:
        popup.wait_for("no sign-in is waiting")
        assert "Approve" not in popup.text()


def test_a_code_from_another_browser_is_typed_into_the_popup(person):
    connecting, elsewhere, page = sign_in_elsewhere(person, "On my phone")

    with person.browser.popup() as popup:
        assert "On my phone" not in popup.text()
        popup.fill("input[name=code]", f" {code_on(page).lower()} ")
        popup.click("Look up")
        popup.wait_for("On my phone")
        popup.click("Approve")
        popup.wait_until_gone("Deny")
    elsewhere.get(page.url)

    assert connecting.result(30).call("bridge_status")["connected"]


def test_deny_gives_the_client_no_token(person):
    _, connecting, _ = person.begin_sign_in("Unwanted")

    person.press("Deny")

    assert connecting.exception(30) is not None
    (browser,) = person.companion.status()["browsers"]
    assert "Unwanted" not in [each["name"] for each in browser["connections"]]
