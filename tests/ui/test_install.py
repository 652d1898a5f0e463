"""Installing for good, by the steps in docs/install.md."""

import subprocess

import pytest

from tests.conftest import unpaired_person
from tests.harness.firefox import WIDGET, find_firefox
from tests.harness.waiting import until

# What "Install Add-on From File" does once a file has been chosen.
INSTALL = """
const file = new (Components.Constructor("@mozilla.org/file/local;1", "nsIFile", "initWithPath"))(arguments[0]);
return AddonManager.getInstallForFile(file).then((install) => {
  AddonManager.installAddonFromAOM(gBrowser.selectedBrowser, gBrowser.currentURI, install);
});"""
PROMPT = "return document.getElementById('addon-webext-permissions-notification')?.textContent"


def test_firefox_esr_keeps_the_unsigned_file_and_its_pairing_across_a_restart(tmp_path):
    if "esr" not in subprocess.check_output([find_firefox(), "--version"], text=True):
        pytest.skip("Only Firefox ESR installs an unsigned extension for good.")
    prefs = {"xpinstall.signatures.required": False, "security.dialog_enable_delay": 0}
    with unpaired_person(tmp_path, extension=None, prefs=prefs) as person:
        browser, package = person.browser, str(tmp_path / "tabgrant.xpi")
        person.companion.run("extension", "--zip", package)
        browser.open("about:addons")
        browser.chrome(INSTALL, package)
        assert "personal communications" in until(lambda: browser.chrome(PROMPT), "the install prompt")
        browser.answer_permission_prompt(allow=True)
        until(lambda: browser.chrome("return gBrowser.contentTitle") == "Tabgrant", "the first steps to open")
        person.pair()

        browser.restart()
        until(lambda: browser.chrome("return !!document.getElementById(arguments[0])", WIDGET), "the button")
        person.wait_until_connected()
