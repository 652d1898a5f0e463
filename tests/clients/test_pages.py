"""The waiting page and the error pages, in real Firefox."""

from pathlib import Path

import httpx
import pytest

from tests.harness.waiting import until
from tests.oauth.flow import query_of

AXE = (Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js").read_text()
HOSTILE_NAME = "</bdi><img src=x onerror=alert(1)><p id=sign-in-code>BBBB" + "W" * 200
LOOKS = {
    "light": {"layout.css.prefers-color-scheme.content-override": 1},
    "dark": {"layout.css.prefers-color-scheme.content-override": 0},
    "high contrast": {"browser.display.document_color_use": 2},
}


@pytest.fixture
def flow(person, proxy, site, flow_at):
    return flow_at(proxy.origin, site.put("/callback", "Back at the client", host="127.0.0.1")).register()


def link_of(flow, **changes):
    return str(httpx.URL(f"{flow.origin}/authorize", params=flow.parameters(**changes)))


@pytest.mark.parametrize(("button", "field"), [("Approve", "code"), ("Deny", "error")])
def test_the_page_survives_a_reload_and_moves_on_by_itself(person, flow, button, field):
    tab = person.browser.open(link_of(flow))
    code = tab.text("#sign-in-code")
    tab.reload()
    with person.browser.popup() as popup:
        popup.wait_for(code)
        popup.click(button)
    until(lambda: tab.url.startswith(flow.redirect_uri), "the callback")
    assert field in query_of(tab.url)


def test_the_page_says_so_when_its_sign_in_is_lost(person, flow):
    tab = person.browser.open(link_of(flow))
    person.companion.stop()
    tab.wait_for("Cannot reach Tabgrant")
    person.companion.start()
    tab.wait_for("This sign-in is over")
    assert tab.text("#sign-in-code") == ""
    person.wait_until_connected()


def test_another_site_cannot_frame_the_waiting_page(person, flow, site):
    waiting = person.browser.open(link_of(flow)).url
    person.browser.open(
        site.put("/framing", f'<iframe src="{link_of(flow)}"></iframe><iframe src="{waiting}"></iframe>')
    )
    shown = """return gBrowser.selectedBrowser.browsingContext.children
      .map((frame) => frame.currentWindowGlobal.documentURI.spec)"""
    until(
        lambda: all("Blocked" in url for url in person.browser.chrome(shown)),
        lambda: person.browser.chrome(shown),
    )
    assert len(person.browser.chrome(shown)) == 2


@pytest.mark.parametrize("look", LOOKS)
def test_each_page_is_accessible_and_a_hostile_name_stays_text(person, flow, look):
    ((preference, value),) = LOOKS[look].items()
    person.browser.chrome("Services.prefs.setIntPref(...arguments)", preference, value)
    try:
        flow.redirect_uri = f"https://{'long.' * 30}example.test/"
        flow.register(client_name=HOSTILE_NAME)
        for url in (link_of(flow, client_id="nobody"), flow.origin, link_of(flow)):
            tab = person.browser.open(url)
            audit = f"{AXE}; return window.axe.run().then(({{ violations }}) => violations.map((each) => each.id))"
            assert tab.run(audit) == []
            assert tab.run(
                "const page = document.documentElement; return page.scrollWidth <= page.clientWidth"
            )
    finally:
        person.browser.chrome("Services.prefs.clearUserPref(arguments[0])", preference)
    assert tab.text("bdi") == HOSTILE_NAME[:79] + "…"
    assert tab.run("return document.querySelectorAll('img, #sign-in-code').length") == 1
