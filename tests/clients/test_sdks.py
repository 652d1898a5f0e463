"""The official clients, unmodified, with their own OAuth flows."""

import json
import subprocess
from pathlib import Path

import pytest

NEWEST, OLDER = "2026-07-28", "2025-11-25"
PAGE = "<title>Job</title><h1>Data Analyst</h1><p>Remote, four days a week.</p>"


@pytest.mark.parametrize(("mode", "revision"), [("auto", NEWEST), ("legacy", OLDER)])
def test_the_python_sdk_links_and_reads(person, site, mode, revision):
    client = person.link("Python SDK", mode=mode)
    person.share(site.put("/sdk", PAGE))
    assert client.session.protocol_version == revision
    assert "four days a week" in client.call("read_page")["pages"][0]["text"]


@pytest.mark.parametrize(
    ("sdk", "mode", "revision"), [("2", "auto", NEWEST), ("2", "legacy", OLDER), ("1", "legacy", OLDER)]
)
def test_the_typescript_sdk_links_and_reads(person, site, sdk, mode, revision):
    person.share(site.put("/sdk", PAGE))
    command = ["node", Path(__file__).with_name("sdk_client.js"), sdk, mode, person.companion.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as node:
        try:
            person.browser.open(json.loads(node.stdout.readline()))
            with person.browser.popup() as popup:
                popup.click_on("input[name=include_shared]")
                popup.click("Approve")
                result = json.loads(node.stdout.readline())
        finally:
            node.kill()
    assert (result["revision"], result["tools"]) == (revision, 4)
    assert "four days a week" in result["read"]
