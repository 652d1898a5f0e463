"""Pages that hang or crash, and a browser that dies, fail closed with a clear refusal."""

import os
import signal

from tests.harness.client import refused
from tests.harness.person import handle_of
from tests.harness.waiting import until

PAGE = "<title>Page</title><p>Some text</p>"


def content_process(person):
    return person.browser.chrome("return gBrowser.selectedBrowser.browsingContext.currentWindowGlobal.osPid")


def test_a_hung_page_is_busy_and_fails_no_other(person, client, site):
    person.share(site.put("/well", PAGE, host="other.test"))
    person.share(site.put("/hung", PAGE))
    hung, process = handle_of(client, "/hung"), content_process(person)

    os.kill(process, signal.SIGSTOP)
    try:
        both = client.start("read_page")
        assert client.read(handle_of(client, "/well"))["text"] == "Some text"
        with refused("page_busy"):
            client.read(hung)
        well, busy = both.result(30)["pages"]
    finally:
        os.kill(process, signal.SIGCONT)

    assert well["text"] == "Some text"
    assert busy["error"].startswith("page_busy: ")
    assert client.read(hung)["text"] == "Some text"


def test_a_crashed_tab_ends_its_grant(person, client, site):
    person.share(site.put("/crash", PAGE, host="mail.test"))
    handle = handle_of(client)

    os.kill(content_process(person), signal.SIGKILL)

    until(lambda: client.tabs() == [], "the grant to end")
    with refused("not_shared"):
        client.read(handle)


def test_a_browser_killed_in_the_middle_of_a_call_is_offline_and_keeps_its_pairing(newcomer, site):
    client = newcomer.pair().link()
    newcomer.share(site.put("/page", PAGE))
    handle = handle_of(client)
    client.read(handle, view="changes")
    waiting = client.start("read_page", handle=handle, view="changes", wait_seconds=30)
    client.tabs()

    newcomer.browser.kill()

    with refused("browser_offline"):
        waiting.result(20)
    assert client.call("bridge_status")["shared_tabs"] == 0
    newcomer.browser.start()
    newcomer.wait_until_connected()
    assert client.tabs() == []


def test_a_share_that_waits_for_a_busy_page_does_not_outlive_a_stop(person, client, site):
    person.browser.open(site.put("/busy", PAGE))
    process = content_process(person)

    os.kill(process, signal.SIGSTOP)
    try:
        person.press("Share this page")
        person.press("Pause all actions")
        person.press("Resume")
    finally:
        os.kill(process, signal.SIGCONT)

    with person.browser.popup() as popup:
        popup.click("Preview")
        popup.wait_for("Some text")  # The page has caught up.
        assert "Stop sharing" not in popup.text()
    assert client.tabs() == []
