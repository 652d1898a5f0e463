"""Pair, link, share and read, with everything real."""

import json
import time
from datetime import datetime

import pytest

from tests.harness.client import Refused, refused
from tests.harness.person import handle_of
from tests.harness.waiting import until

pytestmark = pytest.mark.every_browser

JOB = """<title>Data analyst</title><main><h1>Data analyst</h1><p>The salary is 60,000.</p>
<p hidden>SECRET hidden</p><input value="SECRET value"><div contenteditable>SECRET draft</div></main>"""


def test_all_four_tools_answer_for_a_shared_page(person, client, site):
    url = site.put("/job", JOB)
    person.share(url + "?id=42&utm_source=mail#apply")
    handle = handle_of(client)

    (tab,) = client.tabs()
    assert (tab["title"], tab["url"]) == ("Data analyst", url + "?id=42")
    assert datetime.fromisoformat(tab["expires_at"]).timestamp() - time.time() == pytest.approx(1800, abs=60)

    read = client.call("read_page", handle=handle)
    assert "untrusted" in read["notice"]
    assert read["pages"][0]["text"] == "# Data analyst\n\nThe salary is 60,000."

    found = client.call("find_in_page", query="SALARY")
    assert found["total"] == 1
    assert "60,000" in found["matches"][0]["text"]
    assert "SECRET" not in json.dumps([read, found, client.read(handle, view="full")])

    status = client.call("bridge_status")
    assert (status["connected"], status["paused"], status["shared_tabs"]) == (True, False, 1)
    assert set(status["policies"].values()) == {"allow"}
    assert person.browser.badge() == "30m"


def test_with_nothing_shared_each_tool_says_what_to_ask_for(person, client, site):
    person.browser.open(site.put("/private", "<title>Private</title>Not for you"))

    for tool, arguments, empty in [
        ("list_tabs", {}, "tabs"),
        ("read_page", {}, "pages"),
        ("find_in_page", {"query": "you"}, "matches"),
    ]:
        result = client.call(tool, **arguments)
        assert result[empty] == []
        assert "Share this page" in result["hint"]
    with refused("not_shared"):
        client.read("0123456789")


def test_arguments_work_as_models_send_them_and_bad_ones_are_named(person, client, site):
    person.share(site.put("/job", JOB))
    handle = handle_of(client)

    assert (
        "60,000"
        in client.read(f" {handle.upper()} ", view=" Full", cursor="", section=None, max_chars="900")["text"]
    )
    for arguments, named in [
        ({"max_chars": 10}, "max_chars"),
        ({"view": "raw"}, "view"),
        ({"url": "x"}, "url"),
    ]:
        with pytest.raises(Refused, match=f"^bad_arguments: {named}"):
            client.call("read_page", **arguments)
    with pytest.raises(Refused, match=r"^bad_arguments: query"):
        client.call("find_in_page", query="  ")


def test_the_listed_title_follows_the_page(person, client, site):
    tab = person.share(site.put("/job", JOB))
    handle_of(client)
    tab.run("document.title = '(1) Data analyst'")

    assert until(lambda: client.tabs()[0]["title"] == "(1) Data analyst", "the new title")


@pytest.mark.parametrize(
    "policy", ["default-src 'none'", "sandbox allow-scripts", "require-trusted-types-for 'script'"]
)
def test_a_page_is_read_under_any_security_policy_and_never_learns_the_extensions_address(
    person, client, site, policy
):
    if "sandbox" in policy and person.browser.name == "Firefox" and person.browser.version == 140:
        pytest.skip("Firefox 140 keeps extensions out of sandboxed pages")
    tab = person.browser.open(
        site.put("/strict", "<p>Guarded</p>", headers={"Content-Security-Policy": policy})
    )
    tab.run(
        "window.seen = []; document.addEventListener('securitypolicyviolation', (each) => window.seen.push(each.blockedURI))"
    )

    person.share()

    assert client.read(handle_of(client))["text"] == "Guarded"
    seen = tab.run(
        "return JSON.stringify([window.seen, performance.getEntries(), document.documentElement.outerHTML])"
    )
    assert "extension" not in seen
