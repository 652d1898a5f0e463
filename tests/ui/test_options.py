"""The options page."""

import sys

import pytest
from marionette_driver.keys import Keys

from tests.harness.person import handle_of
from tests.harness.waiting import until

TOKEN = "input[name=token]"
OFFER_TO_SAVE = "return PopupNotifications.getNotification('password')?.dismissed === false"


def test_pairing_asks_for_each_thing_it_needs_and_a_refused_policy_falls_back(newcomer):
    newcomer.browser.chrome("Services.prefs.setBoolPref('signon.rememberSignons', true)")
    options = newcomer.browser.options()
    options.click("Pair")
    options.wait_for("Paste the pairing token", "[role=alert]")

    token = f"  {newcomer.companion.pairing_token()} "
    options.fill(f"{TOKEN}[type=password]", token)
    options.click("Pair")
    options.wait_for("tick “I understand”", "[role=alert]")
    options.click("Show")
    assert until(lambda: options.value(f"{TOKEN}[type=text]"), "the token to show") == token
    assert options.text("#status") == "Not paired"

    options.click("I understand")
    options.click("Pair")
    options.wait_for("Connected", "#status")
    assert not newcomer.browser.chrome(OFFER_TO_SAVE)
    newcomer.link()

    newcomer.companion.stop()
    options.wait_for("Companion is off", "#status")
    options.fill("select[name=read_page]", "block")
    options.wait_for("The companion is not answering", "[role=alert]")
    assert options.value("select[name=read_page]") == "allow"

    options.click("Forget this browser")
    options.wait_for("Not paired", "#status")
    assert options.value(f"{TOKEN}[type=password]") == ""


def test_a_kept_permission_is_listed_and_removing_it_ends_its_share(person, client, site):
    person.share_site(site.put("/ui/kept", "<p>Kept", host="other.test"))
    assert handle_of(client)
    options = person.browser.options()
    options.wait_for("List shared tabs", "#activity")
    options.click_on('[aria-label="Remove http://other.test"]')
    options.wait_until_gone("other.test", "[data-section=sitePermissions]")
    until(lambda: client.tabs() == [], "the share to end")


@pytest.mark.every_browser
def test_the_browser_accepts_every_shortcut_and_they_are_shown(person):
    options = person.browser.options()
    options.wait_for("Open Tabgrant", "#shortcuts")
    assert {"Alt+Shift+G", "Alt+Shift+U", "Alt+Shift+K"} <= set(options.text("#shortcuts").split())


def test_copy_puts_the_connector_url_on_the_clipboard(person):
    with person.browser.popup() as popup:
        popup.click("Copy", "[data-address=localUrl]")
        popup.wait_for("Copied")
        popup.click_on("input[name=code]")
        person.browser.press(Keys.META if sys.platform == "darwin" else Keys.CONTROL, "v")
        assert until(lambda: popup.value("input[name=code]"), "the paste") == person.companion.url
