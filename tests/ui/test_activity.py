"""Activity says who called what, and forgets titles and search words with their share."""

import re

from tests.harness.client import refused
from tests.harness.person import handle_of

ENTRY = "#activity li:nth-child({})"


def test_activity_shows_client_tool_page_time_result_and_size_until_the_share_ends(person, client, job):
    person.share(job)
    handle = handle_of(client)
    text = client.read(handle)["text"]
    client.call("find_in_page", query="depot")
    with refused("not_shared"):
        client.read("nothing")

    with person.browser.popup() as popup:
        popup.click("Activity")
        popup.wait_for("Not shared", ENTRY.format(1))
        found, read = popup.text(ENTRY.format(2)), popup.text(ENTRY.format(3))
        assert "Search pages" in found and "Searched for depot" in found
        assert "Read pages" in read and "Test client" in read and "Senior Data Analyst" in read
        assert re.search(r"\d:\d\d:\d\d", read)
        assert int(re.search(r"([\d,]+) characters", read)[1].replace(",", "")) >= len(text)

        popup.click("Stop sharing")
        popup.wait_for("1 page that is no longer shared", ENTRY.format(2))
        assert "Senior Data Analyst" not in popup.text("#activity")
        assert "depot" not in popup.text("#activity")


def test_settings_shows_earlier_calls_and_clears_them(person, client):
    client.tabs()
    options = person.browser.options()
    options.click("Clear activity")
    options.wait_for("No client has called a tool yet")

    for _ in range(25):
        client.call("bridge_status")
    options.click("Refresh")
    options.click("Show more")
    options.wait_for("Check status", ENTRY.format(25))
    assert options.text(ENTRY.format(26)) == ""
