"""Opens a disposable Firefox on a sample job page, and shows a real MCP client linking and reading it."""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.conftest import unpaired_person
from tests.harness.client import Refused
from tests.harness.person import handle_of
from tests.harness.site import Site

parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
has_screen = sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
parser.add_argument(
    "--headless", action="store_true", default=not has_screen, help="The default without a screen."
)
headless = parser.parse_args().headless


def step(text):
    time.sleep(0 if headless else 2)
    print(f"\n== {text}", flush=True)


step("Starting a companion and Firefox in a temporary folder")
with (
    tempfile.TemporaryDirectory() as folder,
    Site() as site,
    unpaired_person(Path(folder), headless=headless) as person,
):
    step("Pairing the extension with a one-time token")
    person.pair()
    step("The official MCP client signs in, and is approved in the popup")
    client = person.link("Demo client")
    step("list_tabs, before anything is shared")
    print(json.dumps(client.call("list_tabs")))
    step('Pressing "Share this page" on a job page')
    person.share(site.url("/job.html"))
    handle = handle_of(client)
    step("read_page")
    page = client.read(handle)
    print(page["text"], "\n\nOmitted:", json.dumps(page.get("omitted"), ensure_ascii=False))
    step('find_in_page, for "salary"')
    print(client.call("find_in_page", query="salary")["matches"][0]["text"])
    if not headless and sys.stdin.isatty():
        input("\nTry the Tabgrant button in Firefox's toolbar, and close its popup. Then press Enter here. ")
    step("Closing the tab, and reading again")
    person.browser.close_tabs()
    try:
        print(client.read(handle))
    except Refused as refusal:
        print(refusal)
