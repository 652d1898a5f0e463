"""Every way that a page grant ends, and that it ends for good."""

import json

import pytest

from tests.harness.client import Refused, refused
from tests.harness.person import handle_of
from tests.harness.waiting import until

FIRST = """<title>First</title><style>#reveal { display: none } #reveal:target { display: block }</style>
<h1 id="heading">First page</h1><p id="zürich">Zürich</p><p id="reveal">Revealed by its fragment</p>
<script>addEventListener("pageshow", (event) => { window.fromCache = event.persisted })</script>"""
SECOND = "<title>NEWTITLE</title><p>NEWTEXT</p>"
every_browser = pytest.mark.every_browser


@pytest.fixture
def shared(person, client, site):
    site.put("/second", SECOND)
    tab = person.share(site.put("/first", FIRST))
    handle = handle_of(client)
    assert "First page" in client.read(handle)["text"]
    return tab, handle


def assert_ended(client, handle):
    with refused("not_shared"):
        client.read(handle)
    until(lambda: client.tabs() == [], "the tab to leave the list")


@every_browser
@pytest.mark.parametrize(
    "script",
    [
        "history.pushState(null, '', '/second')",
        "history.replaceState(null, '', '?message=2')",
        "history.pushState({ message: 2 }, '')",
        "location.hash = 'inbox/message-2'",
        "location.hash = 'reveal'",
        "location.hash = 'late'; document.body.insertAdjacentHTML('beforeend', '<p id=late>Late')",
        "document.open(); document.write('<p>NEWTEXT'); document.close()",
    ],
)
def test_navigation_inside_the_document_ends_it(client, shared, script):
    tab, handle = shared
    tab.run(script)
    assert_ended(client, handle)


@every_browser
def test_leaving_and_returning_at_once_ends_it(client, shared):
    tab, handle = shared
    if not tab.run("return 'navigation' in window"):
        pytest.skip("Without the Navigation API, an address that lasts less than one task cannot be seen")
    tab.run("history.replaceState(null, '', '/second'); history.replaceState(null, '', '/first')")
    until(lambda: client.tabs() == [], "the grant to end")
    assert_ended(client, handle)


@every_browser
def test_back_between_entries_with_one_address_ends_it(person, client, site):
    tab = person.browser.open(site.put("/first", FIRST))
    tab.run("history.pushState({ message: 2 }, '')")
    person.share()
    handle = handle_of(client)

    tab.run("history.back()")

    until(lambda: client.tabs() == [], "the grant to end")
    assert_ended(client, handle)


@every_browser
def test_a_jump_to_something_already_showing_keeps_it(client, shared):
    tab, handle = shared
    for fragment in ("heading", "zürich", "top"):
        tab.run("location.hash = arguments[0]", fragment)
        assert "First page" in client.read(handle)["text"]


@every_browser
@pytest.mark.parametrize("host", ["jobs.test", "other.test"])
def test_a_load_ends_it_and_back_does_not_revive_it(client, shared, site, host):
    tab, handle = shared
    tab.go(site.url("/second", host))
    assert_ended(client, handle)
    tab.back()
    assert tab.run("return window.fromCache"), "Back was meant to come from the back-forward cache"
    assert_ended(client, handle)


@every_browser
def test_a_reload_ends_it_and_the_popup_says_so(person, client, shared):
    tab, handle = shared
    tab.reload()
    assert_ended(client, handle)
    with person.browser.popup() as popup:
        popup.wait_for("Share this site in this tab")
        popup.wait_for("ended")


@every_browser
def test_closing_the_tab_ends_it(client, shared):
    tab, handle = shared
    tab.close()
    assert_ended(client, handle)


@every_browser
def test_stop_sharing_ends_it_and_sharing_again_gives_a_new_handle(person, client, shared):
    _, handle = shared
    person.press("Stop sharing")
    assert_ended(client, handle)
    person.share()
    assert handle_of(client) != handle


@every_browser
def test_a_pause_ends_it_and_resume_restores_nothing(person, client, shared):
    _, handle = shared
    person.press("Pause all actions")
    until(lambda: client.call("bridge_status")["paused"], "the pause")
    with refused("paused"):
        client.read(handle)
    person.press("Resume")
    until(lambda: not client.call("bridge_status")["paused"], "the resume")
    assert_ended(client, handle)


def test_discarding_the_tab_ends_it(person, client, shared, site):
    _, handle = shared
    person.browser.open(site.url("/second"))
    person.browser.chrome("gBrowser.discardBrowser(gBrowser.tabs.find((tab) => tab.label === 'First'), true)")
    assert_ended(client, handle)


def test_moving_the_tab_to_another_window_keeps_it_until_it_navigates(person, client, shared):
    tab, handle = shared
    person.browser.chrome(
        """const opened = gBrowser.replaceTabWithWindow(gBrowser.selectedTab);
        return new Promise((resolve) => opened.addEventListener("EndSwapDocShells", () => resolve(), true));"""
    )
    assert "First page" in client.read(handle)["text"]
    tab.run("location.href = '/second'")
    until(lambda: client.tabs() == [], "the grant to end")
    assert_ended(client, handle)


@every_browser
@pytest.mark.parametrize(
    "leave",
    [
        "location.href = '/second'",
        "history.pushState(null, '', '/second'); document.body.lastChild.before('NEWTEXT'); document.title = 'NEWTITLE'",
    ],
    ids=["load", "history"],
)
def test_navigating_in_the_middle_of_a_read_returns_nothing_of_the_new_page(person, client, site, leave):
    site.put("/second", SECOND)
    tab = person.share(site.put("/long", "<title>Long</title>" + "<p>An old <b>row</b></p>" * 15_000))
    handle = handle_of(client)

    calls = [client.start("find_in_page", handle=handle, query="NEWTEXT") for _ in range(3)]
    calls.append(client.start("read_page", handle=handle, view="outline"))
    tab.run(f"setTimeout(() => {{ {leave} }}, 30)")

    outcomes = [call.exception(60) or json.dumps(call.result()) for call in calls]
    assert any(isinstance(each, Refused) and each.code == "not_shared" for each in outcomes)
    assert "NEW" not in " ".join(map(str, outcomes))
