"""A walk through every state of the real product, for the accessibility test and `scripts/screenshots`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person
from tests.harness.site import Site
from tests.harness.waiting import until
from tests.oauth.flow import Flow, code_on
from tests.ui.samples import JOB, JOB_WITH_FORM, MARKUP, PDF, THREAD, UNRULY

LOOKS = {
    "light": {
        "ui.systemUsesDarkTheme": 0,
        "ui.useAccessibilityTheme": 0,
        "browser.display.document_color_use": 1,
    },
    "dark": {
        "ui.systemUsesDarkTheme": 1,
        "ui.useAccessibilityTheme": 0,
        "browser.display.document_color_use": 1,
    },
    "contrast": {
        "ui.systemUsesDarkTheme": 1,
        "ui.useAccessibilityTheme": 1,
        "browser.display.document_color_use": 2,
    },
}


def wear(browser, surface, look):
    """Changes the system's appearance, as Firefox sees it, and waits until the page has followed."""
    browser.chrome(
        "for (const pref of Object.entries(arguments[0])) Services.prefs.setIntPref(...pref)", LOOKS[look]
    )
    query = (
        "(forced-colors: active)"
        if look == "contrast"
        else f"(forced-colors: none) and (prefers-color-scheme: {look})"
    )
    until(lambda: surface.run("return window.matchMedia(arguments[0]).matches", query), f"the {look} look")


def settle(surface):
    until(
        lambda: surface.run("return !document.querySelector('[aria-disabled=true]')"), "the buttons to wake"
    )


@contextmanager
def stage(folder):
    with (
        Site() as site,
        Companion(folder / "companion", "--public-url", "https://tunnel.test") as companion,
        # Port 80 leads to the sample site, so that its addresses read like any other's.
        Firefox(folder / "profile", prefs={"network.socket.forcePort": f"80={site.port}"}) as browser,
        Person(browser, companion) as person,
        httpx.Client(base_url=companion.origin, timeout=60) as http,
    ):
        site.put("/analyst", JOB)
        site.put("/analyst/apply", JOB_WITH_FORM)
        site.put("/thread", THREAD)
        site.put("/offer.pdf", PDF, content_type="application/pdf")
        yield Tour(person, http)


class Tour:
    """The client is a script that registers as ChatGPT does. Nothing follows its callback."""

    def __init__(self, person, http):
        self.person, self.browser, self.companion = person, person.browser, person.companion
        self.flow = Flow(http, approve=None).register()

    def states(self):
        """Yields each state's name, and the page that shows it."""
        for part in (self.pairing, self.linking, self.obstacles, self.sharing, self.asking, self.stopping):
            for name, surface in part():
                settle(surface)
                yield name, surface

    def pairing(self):
        with self.browser.popup() as popup:
            yield "popup-unpaired", popup
        options = self.browser.options()
        options.wait_for("0 of 3 done")
        yield "options-first-run", options
        options = self.person.submit_token("half a token")
        options.wait_for("not a whole pairing token")
        yield "options-bad-token", options
        options = self.person.submit_token(self.companion.pairing_token())
        options.wait_for(self.companion.url)
        yield "options-connect", options

    def linking(self):
        stranger = Flow(self.flow.http, None, f"https://chatgpt.com.{'sign-in.' * 6}other.test/callback")
        stranger.register(client_name=UNRULY + MARKUP)
        for name, flow in (("unknown", stranger), ("known", self.flow)):
            waiting = self.browser.open(
                str(flow.http.build_request("GET", "/authorize", params=flow.parameters()).url)
            )
            with self.browser.popup() as popup:
                popup.wait_for("Approve")
                yield f"popup-sign-in-{name}", popup
        yield "companion-waiting", waiting
        waiting.go(f"{self.companion.origin}/authorize")
        yield "companion-refusal", waiting

        self.job = self.browser.open("http://jobs.test/analyst")
        page = self.flow.wait()
        with self.browser.popup() as popup:
            popup.wait_for("No client can read it yet")
            popup.click("Connect a client")
            yield "popup-connect", popup
            popup.fill("input[name=code]", code_on(page))
            popup.click("Look up")
            popup.wait_for("If someone sent you this code")
            yield "popup-sign-in-typed", popup
            popup.click("Approve")
            popup.wait_for("You approved")
            yield "popup-approved", popup
        callback = httpx.URL(self.flow.http.get(page.url).headers["location"])
        self.flow.exchange(callback.params["code"])

    def obstacles(self):
        tab = self.browser.open("about:license")
        with self.browser.popup() as popup:
            popup.wait_for("the browser’s own pages")
            yield "popup-browser-page", popup
        tab.go("http://jobs.test/offer.pdf")
        with self.browser.popup() as popup:
            popup.wait_for("PDF viewer")
            yield "popup-pdf", popup
        tab.close()

    def sharing(self):
        self.job.focus()
        with self.browser.popup() as popup:
            popup.wait_for("Share this page")
            yield "popup-ready", popup
            popup.click("Preview")
            popup.wait_for("characters")
            yield "popup-preview", popup
            popup.click("Preview")
            popup.fill("[name=minutes]", 90)
            popup.click("Share this page")
            popup.wait_for("from 1 to 60")
            yield "popup-bad-minutes", popup
            popup.fill("[name=minutes]", 30)
            popup.click("Share this page")
            popup.wait_for("Stop sharing")
            yield "popup-sharing", popup
        self.job.go("http://jobs.test/analyst/apply")
        with self.browser.popup() as popup:
            popup.wait_for("Sharing ended")
            yield "popup-ended", popup
        self.person.share_site(origins="http://apply.test", minutes=2)
        with self.browser.popup() as popup:
            popup.wait_for("Open it in its own tab")
            yield "popup-sharing-site", popup
        self.person.share("http://mail.test/thread")
        with self.browser.popup() as popup:
            popup.wait_for("Other shared tabs")
            yield "popup-several", popup

    def asking(self):
        self.call("read_page")
        with self.browser.popup() as popup:
            popup.click("Connections (1)")
            popup.fill("select[name=read_page]", "ask")
            until(lambda: popup.value("select[name=find_in_page]") == "ask", "find to follow read")
            yield "popup-connections", popup
        with ThreadPoolExecutor() as pool, self.browser.popup() as popup:
            pool.submit(self.call, "read_page")
            popup.click("Deny once")
            popup.wait_until_gone("Deny once")
            finding = pool.submit(self.call, "find_in_page", query="salary")
            popup.wait_for("Allow once")
            yield "popup-held", popup
            popup.click("Allow once")
            finding.result()
            popup.click("Activity")
            popup.wait_for("Searched for")
            popup.run("document.getElementById('recent').scrollIntoView()")
            yield "popup-activity", popup
        options = self.browser.options()
        options.wait_for("Searched for")
        yield "options-set-up", options

    def stopping(self):
        self.job.focus()
        with self.browser.popup() as popup:
            popup.click("Pause all actions")
            popup.wait_for("Resume")
            yield "popup-paused", popup
            popup.click("Resume")
            self.companion.stop()
            popup.wait_for("Companion is off")
            yield "popup-offline", popup
        link_port = self.companion.link_port
        another = Companion(self.companion.home.parent / "another", "--link-port", str(link_port))
        another.link_port = link_port
        with another, self.browser.popup() as popup:
            popup.wait_for("Companion not recognized")
            yield "popup-proof-failed", popup
        with self.browser.popup() as popup:
            popup.click("Disconnect")
            popup.wait_for("Reconnect")
        with self.browser.popup() as popup:
            yield "popup-disconnected", popup

    def call(self, tool, **arguments):
        headers = {
            "Authorization": f"Bearer {self.flow.tokens['access_token']}",
            "Accept": "application/json, text/event-stream",
        }
        message = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        self.flow.http.post("/mcp", json=message, headers=headers).raise_for_status()
