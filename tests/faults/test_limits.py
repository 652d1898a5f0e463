"""The limits on tabs and pages, at their edges. The call's own 50 seconds cap the time."""

import resource

import pytest
from marionette_driver.keys import Keys

from tests.harness.person import handle_of
from tests.harness.waiting import until


def test_50_tabs_are_shared_and_read_in_one_call_and_the_51st_is_refused(person, client, site):
    url = site.put("/small", "<title>Small</title><p>A small page</p>")
    for count in range(1, 51):
        person.browser.open(url)
        person.browser.press(Keys.ALT, Keys.SHIFT, "u")
        until(lambda count=count: len(client.tabs()) == count, f"{count} shared tabs")

    person.browser.open(url)
    with person.browser.popup() as popup:
        popup.click("Share this page")
        popup.wait_for("50 tabs")

    assert [page["text"] for page in client.call("read_page")["pages"]] == ["A small page"] * 50


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit another process's memory")
def test_a_page_at_both_limits_is_searched_to_its_end_in_bounded_memory(person, client, site):
    rows = 299_990
    body = "<style>i { display: block }</style>" + "<i>fifteen letters </i>" * rows + "<p>The last words</p>"
    person.share(site.put("/edge", body))
    process = person.companion.process.pid
    before = resource.prlimit(process, resource.RLIMIT_DATA)
    resource.prlimit(process, resource.RLIMIT_DATA, (768 * 2**20, before[1]))
    try:
        found = client.call("find_in_page", handle=handle_of(client), query="the last words")
    finally:
        resource.prlimit(process, resource.RLIMIT_DATA, before)

    assert (found["total"], found.get("omitted")) == (1, None)
