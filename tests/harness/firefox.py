"""Real Firefox with the shipped extension, driven through Marionette."""

import base64
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette

from tests.harness.site import HOSTS
from tests.harness.surface import Surface
from tests.harness.waiting import until

EXTENSION = Path(__file__).parents[2] / "firefox"
ADDON_ID = json.loads((EXTENSION / "manifest.json").read_text())["browser_specific_settings"]["gecko"]["id"]
WIDGET = re.sub(r"[^a-z0-9_-]", "_", ADDON_ID.lower()) + "-browser-action"
PREFS = {
    "marionette.port": 0,
    "network.dns.localDomains": ",".join(HOSTS),
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.security.https_first": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
    "browser.ml.enable": False,
    "browser.translations.enable": False,
    "security.notification_enable_delay": 0,
    "ui.prefersReducedMotion": 1,
    "alerts.useSystemBackend": False,
}
OPEN_POPUP = """
const popup = [...document.querySelectorAll("browser.webextension-popup-browser")]
  .find((each) => each.closest("panel")?.state === "open");
"""
CLICK = """
const click = (x, y) => ["mousemove", "mousedown", "mouseup"].forEach((type) => window.synthesizeMouseEvent
  ? window.synthesizeMouseEvent(type, x, y, { button: 0, clickCount: 1 })
  : window.windowUtils.sendMouseEvent(type, x, y, 0, 1, 0));
"""


def find_firefox():
    mac = "/Applications/Firefox.app/Contents/MacOS/firefox"
    found = next(
        filter(None, map(shutil.which, (os.environ.get("FIREFOX", ""), "firefox-esr", "firefox", mac))), None
    )
    assert found, "Install Firefox 140 or later, or set FIREFOX to its path."
    return found


class Firefox:
    name = "Firefox"

    def __init__(self, profile, *, extension=EXTENSION, prefs=None, headless=True):
        self.profile = Path(profile)
        self.extension = extension
        self.prefs = PREFS | (prefs or {})
        self.headless = headless
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.profile.mkdir(parents=True, exist_ok=True)
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in self.prefs.items()
        )
        (self.profile / "user.js").write_text("".join(lines))
        port_file = self.profile / "MarionetteActivePort"
        port_file.unlink(missing_ok=True)
        flags = [
            "--marionette",
            "--remote-allow-system-access",
            "--no-remote",
            *["--headless"] * self.headless,
        ]
        with (self.profile / "firefox.log").open("a") as log:
            self.process = subprocess.Popen(
                [find_firefox(), *flags, "--profile", self.profile], stdout=log, stderr=log
            )
        try:
            self._attach(port_file)
        except BaseException:
            self.process.kill()
            raise
        return self

    def _attach(self, port_file):
        port = until(lambda: port_file.exists() and port_file.read_text().strip(), "Firefox to start", 90)
        self.marionette = Marionette("127.0.0.1", port=int(port))
        self.marionette.start_session({"acceptInsecureCerts": False})
        self.version = int(self.marionette.session_capabilities["browserVersion"].partition(".")[0])
        self.marionette.timeout.script = 120
        self._home = self.marionette.current_window_handle
        self.marionette.navigate("data:,Home")  # The options page would take over a blank tab.
        if self.extension:
            self.load_extension()

    def install(self, folder):
        addon = {"path": str(folder), "temporary": True, "allowPrivateBrowsing": True}
        self.marionette._send_message("Addon:Install", addon)  # The driver's own method lacks the last.

    def load_extension(self):
        """Loading it again restarts it, and keeps its storage."""
        self.install(self.extension)
        until(
            lambda: self.chrome("return !!document.getElementById(arguments[0])", WIDGET),
            "the toolbar button",
        )

    def quit(self):
        with suppress(MarionetteException, OSError):
            self.marionette._send_message("Marionette:Quit", {"flags": ["eForceQuit"]})
        self.process.wait(60)
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.marionette.delete_session(send_request=False)

    def restart(self):
        self.quit()
        self.start()

    def chrome(self, script, *arguments):
        """Runs a function body in the browser's own window."""
        with self.marionette.using_context("chrome"):
            return self.marionette.execute_script(script, arguments, sandbox="system")

    def open(self, url):
        self.marionette.switch_to_window(self._home, focus=False)
        tab = Tab(self, self.marionette.open(type="tab", focus=True)["handle"])
        tab.go(url)
        return tab

    def options(self):
        return self.open(self.extension_url("options/options.html"))

    def extension_url(self, path, addon=ADDON_ID):
        return self.chrome(
            "return WebExtensionPolicy.getByID(arguments[0]).getURL(arguments[1])", addon, path
        )

    def close_tabs(self):
        self.marionette.switch_to_window(self._home)
        self.chrome(
            """for (const other of Services.wm.getEnumerator("navigator:browser")) if (other !== window) other.close();
            for (const tab of [...gBrowser.tabs]) if (tab !== gBrowser.selectedTab) gBrowser.removeTab(tab);"""
        )

    @contextmanager
    def popup(self):
        """Clicks the toolbar button, which gives the extension the tab in front."""
        popup = Popup(self)
        with self.marionette.using_context("chrome"):
            button = f"#{WIDGET} .unified-extensions-item-action-button"
            self.marionette.find_element("css selector", button).click()
        until(lambda: popup.text("#status"), "the popup to open")
        try:
            yield popup
        finally:
            self.chrome(OPEN_POPUP + "popup?.closest('panel').hidePopup()")
            until(
                lambda: (
                    not self.chrome("return !!document.querySelector('panel .webextension-popup-browser')")
                ),
                "the popup to close",
            )

    def answer_permission_prompt(self, *, allow):
        script = """
            const prompt = document.getElementById("addon-webext-permissions-notification");
            if (!prompt || PopupNotifications.panel.state !== "open") return false;
            prompt.querySelector(`.popup-notification-${arguments[0]}-button`).click();
            return true;"""
        until(lambda: self.chrome(script, "primary" if allow else "secondary"), "the permission prompt")

    def kept_permissions(self):
        script = "return WebExtensionPolicy.getByID(arguments[0]).allowedOrigins.patterns.map((each) => each.pattern)"
        return " ".join(self.chrome(script, ADDON_ID))

    def press(self, *keys):
        """Presses the keys together, wherever the focus is. See `marionette_driver.keys.Keys`."""
        with self.marionette.using_context("chrome"):
            actions = self.marionette.actions.sequence("key", "keyboard")
            for key in keys:
                actions.key_down(key)
            for key in reversed(keys):
                actions.key_up(key)
            actions.perform()

    def badge(self):
        script = "return document.querySelector(arguments[0]).getAttribute('badge') ?? ''"
        return self.chrome(script, f"#{WIDGET} .unified-extensions-item-action-button")


class Tab(Surface):
    def __init__(self, firefox, handle):
        self._firefox = firefox
        self._handle = handle

    def _driver(self, *, focus=False):
        self._firefox.marionette.switch_to_window(self._handle, focus=focus)
        return self._firefox.marionette

    def focus(self):
        self._driver(focus=True)

    def go(self, url):
        self._driver(focus=True).navigate(url)

    def back(self):
        self._driver().go_back()

    def reload(self):
        self._driver().refresh()

    def close(self):
        self._driver().close()
        self._firefox.marionette.switch_to_window(self._firefox._home, focus=False)

    @property
    def url(self):
        return self._driver().get_url()

    def run(self, script, *arguments):
        return self._driver().execute_script(script, arguments, sandbox=None)

    def click_at(self, x, y):
        mouse = self._driver(focus=True).actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(int(x), int(y)).click().perform()

    def screenshot(self, path):
        Path(path).write_bytes(self._driver().screenshot(format="binary"))


class Popup(Surface):
    def __init__(self, firefox):
        self._firefox = firefox

    def run(self, script, *arguments):
        """None before the popup has loaded, and once it has closed."""
        run = """
            const actor = popup?.browsingContext?.currentWindowGlobal?.getActor("MarionetteCommands");
            return actor?.executeScript(arguments[0], arguments[1], { sandboxName: null, timeout: 60000 })
              .catch((error) => (error.name === "AbortError" ? null : Promise.reject(error))) ?? null;"""
        return self._firefox.chrome(OPEN_POPUP + run, script, arguments)

    def click_at(self, x, y):
        place = "const box = popup.getBoundingClientRect(); click(box.left + arguments[0], box.top + arguments[1]);"
        self._firefox.chrome(OPEN_POPUP + CLICK + place, x, y)

    def screenshot(self, path):
        draw = """
            return popup.browsingContext.currentWindowGlobal.drawSnapshot(null, 2, "white").then((image) => {
              const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
              canvas.getContext("2d").drawImage(image, 0, 0);
              return canvas.toDataURL().split(",")[1];
            });"""
        Path(path).write_bytes(base64.b64decode(self._firefox.chrome(OPEN_POPUP + draw)))
