"""Real Chromium with the extension that `tabgrant extension --browser chromium` writes, driven through CDP."""

import base64
import itertools
import json
import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from websockets.sync.client import connect

from tests.harness.companion import COMMAND
from tests.harness.surface import Surface
from tests.harness.waiting import until

FLAGS = [
    "--headless=new",
    "--no-first-run",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--window-size=1280,900",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]


class ProtocolError(Exception):
    pass


def find_chromium():
    found = next(
        filter(None, map(shutil.which, (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser"))),
        None,
    )
    assert found, "Install Chromium, or set CHROMIUM to its path."
    return found


class Chromium:
    name = "Chromium"

    def __init__(self, profile):
        self.profile = Path(profile)
        self._ids = itertools.count(1)
        self._front = None

    def __enter__(self):
        self.profile.mkdir(parents=True, exist_ok=True)
        folder = subprocess.check_output(
            [COMMAND, "extension", "--browser", "chromium"],
            env=os.environ | {"TABGRANT_HOME": str(self.profile)},
            text=True,
        ).strip()
        own = [
            "--enable-unsafe-extension-debugging",
            "--remote-debugging-port=0",
            f"--user-data-dir={self.profile}",
        ]
        with ExitStack() as stack:
            log = stack.enter_context((self.profile / "chromium.log").open("a"))
            self.process = subprocess.Popen(
                [find_chromium(), *FLAGS, *own, f"--load-extension={folder}", "about:blank"],
                stdout=log,
                stderr=log,
            )
            stack.callback(self.process.wait)
            stack.callback(self.process.terminate)
            port_file = self.profile / "DevToolsActivePort"
            port, path = until(
                lambda: port_file.exists() and port_file.read_text().split(), "Chromium to start", 90
            )
            self._socket = stack.enter_context(
                connect(f"ws://127.0.0.1:{port}{path}", max_size=None, max_queue=None, ping_interval=None)
            )
            worker = until(lambda: self._target("/background/main.js"), "the extension to start", 60)
            self._id = worker["url"].split("/")[2]
            self._worker = Tab(self, worker["targetId"])
            # The page that opens on install would otherwise take the front at some later moment.
            until(lambda: self._target("/options/options.html"), "the options page")
            self._home = self.send("Target.createTarget", url="about:blank")["targetId"]
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def send(self, method, session=None, **params):
        number = next(self._ids)
        self._socket.send(
            json.dumps(
                {"id": number, "method": method, "params": params}
                | ({"sessionId": session} if session else {})
            )
        )
        while (answer := json.loads(self._socket.recv(120))).get("id") != number:
            if (
                answer.get("method") == "Target.detachedFromTarget"
                and answer["params"]["sessionId"] == session
            ):
                raise ProtocolError("The target has closed")
        if "error" in answer:
            raise ProtocolError(answer["error"])
        return answer["result"]

    def open(self, url):
        tab = Tab(self, self.send("Target.createTarget", url="about:blank")["targetId"])
        tab.go(url)
        return tab

    def options(self):
        return self.open(self.extension_url("options/options.html"))

    def extension_url(self, path):
        return f"chrome-extension://{self._id}/{path}"

    def close_tabs(self):
        for target in self.send("Target.getTargets")["targetInfos"]:
            if target["type"] == "page" and target["targetId"] != self._home:
                with suppress(ProtocolError):
                    self.send("Target.closeTarget", targetId=target["targetId"])

    @contextmanager
    def popup(self):
        """Triggers the toolbar button, which gives the extension the tab in front."""

        def front():
            tabs = self.send("Target.getTargets", filter=[{"type": "tab"}])["targetInfos"]
            return next((tab for tab in tabs if tab.get("embedderData", {}).get("tabActive")), None)

        self.send(
            "Extensions.triggerAction", id=self._id, targetId=until(front, "a tab in front")["targetId"]
        )
        popup = Tab(
            self,
            until(lambda: self._target("/popup/popup.html"), "the popup to open")["targetId"],
            is_popup=True,
        )
        until(lambda: popup.text("#status"), "the popup to draw")
        try:
            yield popup
        finally:
            with suppress(ProtocolError):
                popup.close()
            until(lambda: not self._target("/popup/popup.html"), "the popup to close")

    def permit_host(self, pattern):
        """Chromium's prompt is a native dialog that CDP cannot press, so this uses its extensions page."""
        page = self.open("chrome://extensions")
        page.run("return chrome.developerPrivate.addHostPermission(...arguments)", self._id, pattern)
        page.close()

    def badge(self):
        script = """return chrome.tabs.query({ active: true, lastFocusedWindow: true })
            .then(([tab]) => chrome.action.getBadgeText({ tabId: tab?.id }))"""
        return self._worker.run(script)

    def _target(self, ending):
        targets = self.send("Target.getTargets")["targetInfos"]
        return next((target for target in targets if target["url"].endswith(ending)), None)


class Tab(Surface):
    def __init__(self, chromium, target, *, is_popup=False):
        self._chromium = chromium
        self._target = target
        self._is_popup = is_popup
        self._session = chromium.send("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]

    def _send(self, method, **params):
        return self._chromium.send(method, self._session, **params)

    def focus(self):
        self._chromium.send("Target.activateTarget", targetId=self._target)

    def go(self, url):
        self.focus()
        self._send("Page.navigate", url=url)
        self._loaded()

    def back(self):
        history = self._send("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self._send("Page.navigateToHistoryEntry", entryId=entry["id"])
        self._loaded(f"location.href === {json.dumps(entry['url'])}")

    def reload(self):
        self.run("window.isStale = true")
        self._send("Page.reload")
        self._loaded("!window.isStale")

    def close(self):
        self._chromium.send("Target.closeTarget", targetId=self._target)

    @property
    def url(self):
        return self.run("return location.href")

    def run(self, script, *arguments):
        expression = f"(function () {{ {script}\n}}).apply(null, {json.dumps(arguments)})"
        try:
            answer = self._send(
                "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
            )
        except ProtocolError:
            if self._is_popup:
                return ""
            raise
        assert "exceptionDetails" not in answer, answer["exceptionDetails"]
        return answer["result"].get("value")

    def text(self, selector="body"):
        return _across_loads(lambda: [Surface.text(self, selector)], "the page to answer")[0]

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self._send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self._send("Page.captureScreenshot")["data"]))

    def _loaded(self, condition="true"):
        script = f"return document.readyState === 'complete' && {condition}"
        _across_loads(lambda: self.run(script), "the page to load", 60)


def _across_loads(probe, what, seconds=20):
    def attempt():
        with suppress(ProtocolError):  # The document may be replaced under the question.
            return probe()

    return until(attempt, what, seconds)
