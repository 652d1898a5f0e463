"""What a person does with Tabgrant, through its real pages."""

from tests.harness.client import McpClient
from tests.harness.waiting import until

CONNECTION_IDS = (
    "return [...document.querySelectorAll('[data-connection]')].map((each) => each.dataset.connection)"
)


class Person:
    def __init__(self, browser, companion):
        self.browser = browser
        self.companion = companion
        self.clients = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        while self.clients:
            self.clients.pop().close()

    def submit_token(self, token, *, trusted=True):
        options = self.browser.options()
        options.fill("input[type=password]", token)
        options.click("I understand")
        if not trusted:
            options.click("Trust this browser")
        options.click("Pair")
        return options

    def pair(self, *, trusted=True):
        options = self.submit_token(self.companion.pairing_token(), trusted=trusted)
        options.wait_for("Connected", "#status")
        options.close()
        return self

    def begin_sign_in(self, name="Test client", url=None, **client_options):
        """A new client, the future of its connecting, and the tab with its waiting page."""
        client = McpClient(url or self.companion.url, name, **client_options)
        self.clients.append(client)
        connecting = client.start_connecting()
        return client, connecting, self.browser.open(client.sign_in_urls.get(timeout=30))

    def link(self, name="Test client", *, policy="allow", include_shared=False, **client_options):
        client, connecting, tab = self.begin_sign_in(name, **client_options)
        with self.browser.popup() as popup:
            before = popup.run(CONNECTION_IDS)
            popup.fill("select[name=start_policy]", policy)
            if include_shared:
                popup.click_on("input[name=include_shared]")
            popup.click("Approve")
            connecting.result(30)
        with self.browser.popup() as popup:
            (client.connection,) = until(
                lambda: set(popup.run(CONNECTION_IDS)) - set(before), "the connection"
            )
        tab.close()
        return client

    def share(self, url=None, *, minutes=None, audience=None):
        """Opens `url`, or takes the tab in front, and presses "Share this page". Returns the tab that it opened."""
        tab = self.browser.open(url) if url else None
        with self.browser.popup() as popup:
            self._choose(popup, minutes, audience)
            popup.click("Share this page")
            popup.wait_until_gone("Share this page")
            popup.wait_for("Stop sharing")
        return tab

    def share_site(self, url=None, *, origins=None, prompt=True, minutes=None, audience=None):
        """`prompt` is how to answer the browser's own prompt, or None where none is expected."""
        tab = self.browser.open(url) if url else None
        with self.browser.popup() as popup:
            self._choose(popup, minutes, audience)
            if origins:
                popup.fill("[name=origins]", origins)
            popup.click("Share this site in this tab")
            if prompt is not None:
                self.browser.answer_permission_prompt(allow=prompt)
        if prompt is not False:
            until(lambda: "m" in self.browser.badge(), "the share to show on the badge")
        return tab

    def press(self, label, within="body"):
        with self.browser.popup() as popup:
            popup.click(label, within)

    def set_policy(self, client, tool, policy):
        selector = f'[data-connection="{client.connection}"] select[name={tool}]'
        saved = self.companion.log.count("Set ")
        with self.browser.popup() as popup:
            popup.fill(selector, policy)
            until(lambda: self.companion.log.count("Set ") > saved, "the companion to store the policy")

    def wait_until_connected(self):
        with self.browser.popup() as popup:
            popup.wait_for("Connected", "#status")

    def _choose(self, popup, minutes, audience):
        popup.wait_for("Share this page")
        if minutes:
            popup.fill("[name=minutes]", minutes)
        if audience:
            popup.fill("select[name=audience]", audience.connection)


def handle_of(client, url_part=""):
    """The handle of the one shared tab whose URL holds this text."""
    (tab,) = until(
        lambda: [tab for tab in client.tabs() if url_part in tab["url"]], f"a shared tab at {url_part!r}"
    )
    return tab["handle"]
