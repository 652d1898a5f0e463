"""The peers' MCP servers, each with its own browser, behind the same client library as Tabgrant."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.harness.chromium import FLAGS, find_chromium
from tests.harness.firefox import PREFS, find_firefox
from tests.measure.timing import timed_call

CACHE = Path(__file__).parents[2] / ".cache"
PACKAGES = ["@playwright/mcp@0.0.88", "chrome-devtools-mcp@1.17.0", "@mozilla/firefox-devtools-mcp@0.10.4"]
QUIET = {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1"}
CHROMIUM_FLAGS = [flag for flag in FLAGS if not flag.startswith("--headless")]


def install():
    if not (CACHE / "peers/node_modules").exists():
        subprocess.run(
            ["npm", "install", "--prefix", CACHE / "peers", "--ignore-scripts", *PACKAGES], check=True
        )
    if not shutil.which("geckodriver", path=_path()):
        assert shutil.which("micromamba"), "Mozilla's server needs geckodriver on the PATH."
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", CACHE / "geckodriver", "-c", "conda-forge", "geckodriver"],
            check=True,
        )


def _path():
    """Without npm's bin folder, whose `geckodriver` is only a downloader."""
    return os.pathsep.join([str(CACHE / "geckodriver/bin"), os.environ["PATH"]])


class Peer:
    def __init__(self, folder):
        self._folder = folder
        self._stack = ExitStack()

    def __enter__(self):
        command, *arguments = self.command()
        server = StdioServerParameters(
            command=str(CACHE / "peers/node_modules/.bin" / command),
            args=arguments,
            env=os.environ | QUIET | {"PATH": _path()},
            cwd=self._folder,
        )
        log = self._stack.enter_context((self._folder / f"{command}.log").open("w"))
        self._portal = self._stack.enter_context(start_blocking_portal())
        client = Client(stdio_client(server, errlog=log), read_timeout_seconds=120)
        self._session = self._stack.enter_context(self._portal.wrap_async_context_manager(client))
        return self

    def __exit__(self, *_):
        self._stack.close()

    def timed(self, tool, **arguments):
        return self._portal.call(timed_call, self._session, tool, arguments)


class Mozilla(Peer):
    def command(self):
        prefs = [
            f"--pref={name}={str(value).lower()}"
            for name, value in PREFS.items()
            if name.startswith("network.")
        ]
        return ["firefox-devtools-mcp", "--headless", "--firefox-path", find_firefox(), *prefs]

    def open(self, url):
        self.timed("navigate_page", url=url, wait="complete")


class Playwright(Peer):
    def command(self):
        config = self._folder / "playwright.json"
        config.write_text(json.dumps({"browser": {"launchOptions": {"args": CHROMIUM_FLAGS}}}))
        return [
            "playwright-mcp",
            "--headless",
            "--isolated",
            "--executable-path",
            find_chromium(),
            "--timeout-settle",
            "0",
            "--config",
            str(config),
        ]

    def open(self, url):
        self.timed("browser_navigate", url=url)


class DevTools(Peer):
    def command(self):
        own = ["--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux"]
        return [
            "chrome-devtools-mcp",
            *own,
            "--executablePath",
            find_chromium(),
            *(f"--chrome-arg={flag}" for flag in CHROMIUM_FLAGS),
        ]

    def open(self, url):
        self.timed("navigate_page", pageId=1, type="url", url=url)
