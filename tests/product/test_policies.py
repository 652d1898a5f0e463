"""Allow, Ask every time and Block, answered in the real popup."""

import pytest

from tests.conftest import unpaired_person
from tests.harness.client import refused
from tests.harness.person import handle_of
from tests.harness.waiting import until

PAGE = "<title>Offer</title><p>The salary is 70,000</p>"


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    with unpaired_person(tmp_path_factory.mktemp("policies")) as person:
        yield person.pair()


@pytest.fixture
def asking(owner, site, request):
    """A client at Ask for reading and finding, and the handle of a page shared with it."""
    client = owner.link(mode=getattr(request, "param", "auto"))
    owner.set_policy(client, "read_page", "ask")
    owner.share(site.put("/offer", PAGE))
    yield client, handle_of(client)
    owner.browser.close_tabs()
    owner.press("Revoke", f'[data-connection="{client.connection}"]')


def test_each_approval_covers_one_call(owner, asking):
    client, handle = asking

    first = client.start("find_in_page", handle=handle, query="salary")
    until(lambda: owner.browser.badge() == "1?", "the badge")
    with owner.browser.popup() as popup:
        popup.wait_for("Allow once")
        assert "salary" in popup.text()
        assert not first.done()
        popup.click("Allow once")
        assert first.result(20)["total"] == 1

        popup.wait_until_gone("Allow once")
        second = client.start("find_in_page", handle=handle, query="salary")
        popup.click("Deny once")
        with refused("denied"):
            second.result(20)


def test_an_unanswered_call_times_out_and_takes_its_card_away(owner, asking):
    client, handle = asking
    with owner.browser.popup() as popup:
        call = client.start("read_page", handle=handle)
        popup.wait_for("Allow once")
        with refused("approval_timeout"):
            call.result(50)
        popup.wait_until_gone("Allow once")


@pytest.mark.parametrize("asking", ["auto", "legacy"], indirect=True)
def test_a_cancelled_call_takes_its_card_away(owner, asking):
    client, handle = asking
    with owner.browser.popup() as popup:
        call = client.start("read_page", handle=handle)
        popup.wait_for("Allow once")
        call.cancel()
        popup.wait_until_gone("Allow once")
    assert until(lambda: "read_page: cancelled" in owner.companion.log, "the call's line")


def test_a_pause_cancels_a_held_call(owner, asking):
    client, handle = asking
    with owner.browser.popup() as popup:
        call = client.start("read_page", handle=handle)
        popup.wait_for("Allow once")
        popup.click("Pause all actions")
        with refused("paused"):
            call.result(20)
        popup.wait_until_gone("Allow once")
        popup.click("Resume")


def test_block_refuses_and_tightens_find_with_read(owner, asking):
    client, handle = asking
    held = client.start("read_page", handle=handle)
    until(lambda: owner.browser.badge() == "1?", "the badge")

    owner.set_policy(client, "read_page", "block")

    with refused("blocked"):
        held.result(20)
    with refused("blocked"):
        client.call("find_in_page", handle=handle, query="salary")
    with owner.browser.popup() as popup:
        assert popup.value(f'[data-connection="{client.connection}"] [name=find_in_page]') == "block"

    owner.set_policy(client, "read_page", "allow")
    owner.set_policy(client, "list_tabs", "block")
    assert "70,000" in client.read(handle)["text"]
    with refused("blocked"):
        client.call("read_page")


def test_a_share_reaches_only_its_audience(owner, site):
    first, second = owner.link("First"), owner.link("Second")
    owner.share(site.put("/one", PAGE), audience=first)
    owner.share(site.put("/both", PAGE))
    only_first = handle_of(first, "/one")
    handle_of(second, "/both")

    assert len(second.tabs()) == 1
    with refused("not_shared"):
        second.read(only_first)
    assert owner.link("Later").tabs() == []
    invited = owner.link("Invited", include_shared=True)
    until(lambda: len(invited.tabs()) == 2, "the shared tabs")
    owner.browser.close_tabs()
