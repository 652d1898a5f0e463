"""A site grant follows one tab across the approved origins, and nowhere else."""

import json
import threading
import time
from contextlib import suppress

import pytest

from tests.conftest import unpaired_person
from tests.harness.client import Refused, refused
from tests.harness.person import handle_of
from tests.harness.site import Site
from tests.harness.waiting import until

every_browser = pytest.mark.every_browser
SHOW_JOB = """history.pushState(null, "", `/jobs/${arguments[0]}`);
document.title = `Job ${arguments[0]}`; document.querySelector("h1").textContent = `Job number ${arguments[0]}`"""


@pytest.fixture(autouse=True)
def jobs(site):
    for number in range(11):
        body = f'<title>Job {number}</title><h1>Job number {number}</h1><a href="/jobs/{number + 1}">Next</a>'
        site.put(f"/jobs/{number}", body + "<p>A long description.</p>" * 100)


@pytest.fixture
def shared(person, client, site):
    """Whether or not an earlier test has left the permission, this ends with a site grant."""
    tab = person.browser.open(site.url("/jobs/0"))
    if person.browser.name == "Chromium":
        person.browser.permit_host("http://jobs.test/*")
        tab.focus()
    is_kept = person.browser.name == "Chromium" or "jobs.test" in person.browser.kept_permissions()
    person.share_site(prompt=None if is_kept else True)
    return tab, handle_of(client)


def assert_ended(client, handle):
    until(lambda: client.tabs() == [], "the grant to end")
    with refused("not_shared"):
        client.read(handle)


@every_browser
@pytest.mark.parametrize("by", ["loads", "history"])
def test_one_handle_follows_ten_jobs(client, shared, site, by):
    tab, handle = shared
    for number in range(1, 11):
        if by == "loads":
            tab.click("Next")
            tab.wait_for(f"Job number {number}")
        else:
            tab.run(SHOW_JOB, number)
        page = client.read(handle)
        assert (page["url"], page["title"]) == (site.url(f"/jobs/{number}"), f"Job {number}")
        assert f"# Job number {number}\n" in page["text"]
    tab.back()
    assert client.read(handle)["url"] == site.url("/jobs/9")
    tab.reload()
    assert "Job number 9" in client.read(handle)["text"]


def test_it_survives_loads_that_the_browser_is_slow_to_report(client, shared, site):
    tab, handle = shared
    for number in range(25):
        tab.go(
            site.put(
                f"/heavy/{number}",
                f"<h1>Page {number}</h1>" + "<p>Some <b>bold</b> prose, at length.</p>" * 2000,
            )
        )
        assert client.read(handle, max_chars=500)["text"].startswith(f"# Page {number}\n")


@every_browser
def test_a_page_that_cannot_be_read_is_passed_through(client, shared, site):
    tab, handle = shared
    tab.go(site.put("/cv.pdf", b"%PDF-1.4", content_type="application/pdf"))
    with suppress(Refused):
        assert client.read(handle)["text"] == ""

    tab.go(site.url("/jobs/3"))

    assert "Job number 3" in client.read(handle)["text"]


@every_browser
@pytest.mark.parametrize("where", ["host", "port", "scheme", "browser page"])
def test_leaving_the_origin_ends_it_for_good(client, shared, site, where):
    tab, handle = shared
    with Site() as other_port:
        target = {
            "host": site.url("/jobs/1", "other.test"),
            "port": other_port.put("/", "<p>Another port"),
            "scheme": site.url("/jobs/1").replace("http:", "https:"),
            "browser page": "about:blank",
        }[where]
        tab.run("location.href = arguments[0]", target)
        assert_ended(client, handle)
        tab.back()
    assert_ended(client, handle)


@every_browser
def test_a_brief_visit_to_another_origin_ends_it(client, shared, site):
    tab, handle = shared
    bounce = site.put(
        "/bounce", "<script>location.replace(document.referrer + 'jobs/2')</script>", host="other.test"
    )
    tab.run("location.href = arguments[0]", bounce)
    assert_ended(client, handle)


@every_browser
def test_another_tab_on_the_same_site_stays_unseen(person, client, shared, site):
    person.browser.open(site.put("/inbox", "<title>UNSEEN</title><p>UNSEEN</p>"))

    results = [
        client.call("list_tabs"),
        client.call("read_page"),
        client.call("find_in_page", query="unseen"),
    ]

    assert "UNSEEN" not in json.dumps(results)
    assert len(client.tabs()) == 1


@every_browser
def test_navigation_voids_cursors_and_sections(client, shared):
    tab, handle = shared
    cursor = client.read(handle, max_chars=500)["next_cursor"]
    section = client.call("find_in_page", query="description")["matches"][0]["section"]

    tab.run(SHOW_JOB, 1)

    with refused("bad_cursor"):
        client.read(handle, cursor=cursor)
    with refused("bad_cursor"):
        client.read(handle, section=section)


def test_a_read_during_a_load_waits_for_it(client, shared, site):
    tab, handle = shared
    requested, release = threading.Event(), threading.Event()
    site.put("/slow.js", lambda: requested.set() or (release.wait(30) and ""), content_type="text/javascript")
    slow = site.put("/slow", '<p>Top</p><script src="/slow.js"></script><p>Bottom</p>')
    tab.run("location.href = arguments[0]", slow)
    assert requested.wait(20)

    read = client.start("read_page", handle=handle)
    time.sleep(2.5)  # Longer than a tab may go without a visible address.
    assert not read.done()
    release.set()

    assert read.result(30)["pages"][0]["text"] == "Top\n\nBottom"


def test_permissions_are_prompted_for_share_nothing_and_can_be_removed(tmp_path, site):
    with unpaired_person(tmp_path) as person:
        client = person.pair().link()
        tab = person.share_site(site.url("/jobs/0"), prompt=False)
        assert client.tabs() == []

        person.share_site(origins=f" HTTP://Apply.test:{site.port}/form/ ")
        handle = handle_of(client)
        tab.go(site.url("/jobs/1", "apply.test"))
        assert client.read(handle)["url"] == site.url("/jobs/1", "apply.test")

        person.set_policy(client, "read_page", "ask")
        held = client.start("read_page", handle=handle)
        until(lambda: person.browser.badge() == "1?", "the held call")
        tab.go(site.url("/jobs/2"))
        with refused("denied"):
            held.result(20)

        person.press("Stop sharing")
        tab.reload()
        assert client.tabs() == [], "A kept permission shares nothing"
        person.share_site(prompt=None)
        handle = handle_of(client)

        options = person.browser.options()
        options.wait_for("apply.test")
        while "jobs.test" in (kept := person.browser.kept_permissions()):
            options.click("Remove")
            until(lambda: person.browser.kept_permissions() != kept, "the permission to go")
        assert_ended(client, handle)
