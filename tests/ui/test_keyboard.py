"""The main flow with no pointer at all."""

from contextlib import contextmanager

from marionette_driver.keys import Keys

from tests.harness.firefox import Popup
from tests.harness.person import handle_of
from tests.harness.waiting import until
from tests.ui.samples import JOB
from tests.ui.tour import settle

FOCUSED = """
const control = document.activeElement;
if (!control.matches("button, input, select, summary")) return "";
return (control.labels?.[0] ?? control).textContent.trim();"""
RING = "return window.getComputedStyle(document.activeElement).outlineStyle"


def tab_to(browser, surface, label):
    surface.wait_for(label)
    settle(surface)
    for _ in range(25):
        if surface.run(FOCUSED) == label:
            assert surface.run(RING) != "none", f"{label} shows no focus"
            return
        browser.press(Keys.TAB)
    raise AssertionError(f"Tab never reaches {label}")


def choose(browser, surface, label, key=Keys.ENTER):
    tab_to(browser, surface, label)
    browser.press(key)


@contextmanager
def popup_by_shortcut(browser):
    popup = Popup(browser)
    browser.press(Keys.ALT, Keys.SHIFT, "g")
    until(lambda: popup.text("#status") == "Connected", "the popup to open")
    assert popup.run(FOCUSED) == "", "nothing may be focused, or a stray Enter could approve"
    yield popup
    browser.press(Keys.ESCAPE)
    until(lambda: popup.run("return true") is None, "Escape to close the popup")


def test_pairing_approving_sharing_and_stopping_work_by_keyboard_alone(newcomer, site):
    browser = newcomer.browser
    options = browser.options()
    tab_to(browser, options, "Pairing token")
    for character in newcomer.companion.pairing_token():
        browser.press(character)
    choose(browser, options, "I understand", Keys.SPACE)
    choose(browser, options, "Pair")
    options.wait_for("1 of 3 done")

    client, connecting, _ = newcomer.begin_sign_in()
    with popup_by_shortcut(browser) as popup:
        choose(browser, popup, "Approve")
        connecting.result(30)
    options.wait_for("2 of 3 done")

    browser.open(site.put("/ui/job", JOB))
    with popup_by_shortcut(browser) as popup:
        choose(browser, popup, "Share this page")
        assert "how many trucks" in client.read(handle_of(client))["text"]
        popup.wait_for("Stop sharing")
        browser.press(Keys.TAB)
        until(lambda: popup.run(FOCUSED) == "Stop sharing", "the next Tab to carry on from the same place")
        browser.press(Keys.ENTER)
        until(lambda: client.tabs() == [], "the share to end")
    options.wait_for("Tabgrant is set up")


def test_the_shortcuts_share_stop_and_pause(person, client, site):
    browser = person.browser
    browser.open(site.put("/ui/job", JOB))
    browser.press(Keys.ALT, Keys.SHIFT, "u")
    assert handle_of(client, "/ui/job")
    browser.press(Keys.ALT, Keys.SHIFT, "u")
    until(lambda: client.tabs() == [], "the share to end")

    browser.press(Keys.ALT, Keys.SHIFT, "k")
    until(lambda: client.call("bridge_status")["paused"], "the pause")
    with popup_by_shortcut(browser) as popup:
        choose(browser, popup, "Resume")
        until(lambda: not client.call("bridge_status")["paused"], "the pause to end")
