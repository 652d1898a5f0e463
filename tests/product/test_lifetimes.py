"""What takes real time, and restarts."""

import signal
import time

import pytest

from tests.harness.client import refused
from tests.harness.person import handle_of
from tests.harness.waiting import until

PAGE = "<title>Page</title><p>Still here</p>"


@pytest.mark.every_browser
def test_grants_outlast_an_idle_browser_but_not_their_time(newcomer, site):
    client = newcomer.pair().link()
    newcomer.share(site.put("/lasting", PAGE))
    newcomer.share(site.put("/extended", PAGE), minutes=1)
    newcomer.press("Extend")
    newcomer.share(site.put("/brief", PAGE), minutes=1)
    lasting, extended, brief = (handle_of(client, path) for path in ("/lasting", "/extended", "/brief"))
    assert newcomer.browser.badge() == "1m!"

    time.sleep(61)  # Twice as long as a browser lets an idle background live.

    assert client.read(lasting)["text"] == client.read(extended)["text"] == "Still here"
    with refused("not_shared"):
        client.read(brief)
    assert "disconnected" not in newcomer.companion.log
    until(lambda: newcomer.browser.badge() == "2", "the badge to count the other shares")


def test_a_read_works_straight_after_a_companion_restart(person, client, site):
    person.share(site.put("/page", PAGE))
    handle = handle_of(client)

    for how in (signal.SIGTERM, signal.SIGKILL):
        person.companion.stop(how)
        person.companion.start()
        assert client.read(handle)["text"] == "Still here"
    assert client.sign_in_urls.empty()


def test_restarting_the_extension_ends_grants_and_keeps_the_pairing(person, client, site):
    person.share(site.put("/page", PAGE))
    handle = handle_of(client)

    person.browser.load_extension()

    person.wait_until_connected()
    with refused("not_shared"):
        client.read(handle)


def test_a_pause_made_with_the_companion_down_holds_after_both_restart(newcomer, site):
    client = newcomer.pair().link()
    newcomer.share(site.put("/page", PAGE))
    handle = handle_of(client)
    newcomer.companion.stop()
    with newcomer.browser.popup() as popup:
        popup.click("Pause all actions")
        popup.wait_for("Resume")

    newcomer.browser.restart()
    newcomer.companion.start()

    newcomer.wait_until_connected()
    with refused("paused"):
        client.read(handle)
    assert client.call("bridge_status")["paused"]


def test_stops_made_offline_apply_when_the_companion_returns(newcomer, site):
    kept, revoked = newcomer.pair().link("Kept"), newcomer.link("Revoked")
    newcomer.share(site.put("/page", PAGE))
    newcomer.companion.stop()
    newcomer.press("Revoke", f'[data-connection="{revoked.connection}"]')
    newcomer.companion.start()

    assert kept.read(handle_of(kept))["text"] == "Still here"
    assert [each["name"] for each in newcomer.companion.status()["browsers"][0]["connections"]] == ["Kept"]
    revoked.start("list_tabs")
    assert revoked.sign_in_urls.get(timeout=20), "A revoked client has to sign in again"

    newcomer.companion.stop()
    with newcomer.browser.popup() as popup:
        popup.click("Disconnect")
        popup.wait_for("Reconnect")
    newcomer.companion.start()
    newcomer.browser.restart()

    def is_cut_off():
        (browser,) = newcomer.companion.status()["browsers"]
        return not browser["connections"] and not browser["connected"]

    until(is_cut_off, "the disconnect to apply")
    newcomer.press("Reconnect")
    newcomer.wait_until_connected()


@pytest.mark.every_browser
def test_disconnect_ends_grants_revokes_clients_and_drops_the_link(newcomer, site):
    client = newcomer.pair().link()
    newcomer.share(site.put("/page", PAGE))
    handle_of(client)

    newcomer.press("Disconnect")

    until(lambda: "disconnected" in newcomer.companion.log, "the link to drop")
    assert newcomer.companion.status()["browsers"][0]["connections"] == []
    newcomer.press("Reconnect")
    newcomer.wait_until_connected()
    assert newcomer.link("Again").tabs() == []
