import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.access.policies import Policy, Tool
from companion.access.reads import Cursor
from companion.access.refusals import Refusal

pytestmark = pytest.mark.anyio


def refused(code):
    return pytest.raises(Refusal, match=f"^{code}: ")


async def test_the_first_refusal_that_applies_wins(make_desk):
    desk = make_desk(calls_per_minute=4)
    connection = desk.approve()

    async def expect(code):
        with refused(code):
            await desk.call(connection, "read_page", handle="unknown", cursor="bad")

    desk.push()
    await expect("not_shared")
    desk.state.drop(desk.link, desk.now - 3600)
    await expect("browser_offline")
    desk.connections.set_policy(desk.browser_id, connection, Tool.READ_PAGE, Policy.BLOCK)
    await expect("blocked")
    desk.push(paused=True)
    await expect("paused")
    await expect("rate_limited")


async def test_each_connection_has_600_calls_a_minute(desk):
    first, second = desk.approve(), desk.approve()
    for _ in range(600):
        await desk.call(first, "bridge_status")

    with refused("rate_limited"):
        await desk.call(first, "bridge_status")
    assert not (await desk.call(second, "bridge_status"))["connected"]
    desk.now += 60
    assert not (await desk.call(first, "bridge_status"))["connected"]


async def test_each_connection_has_8_calls_held_at_once(desk):
    connection = desk.approve(start=Policy.ASK)
    desk.push()
    held = [asyncio.create_task(desk.call(connection, "list_tabs")) for _ in range(8)]
    await desk.settle()

    with refused("rate_limited"):
        await desk.call(connection, "list_tabs")

    assert len(desk.state.held) == 8
    desk.push(paused=True)
    desk.push(paused=False)
    assert {outcome.code for outcome in await asyncio.gather(*held, return_exceptions=True)} == {"paused"}


async def test_a_cursor_works_for_its_own_connection_and_document_only(desk):
    own, other = desk.approve(), desk.approve()
    desk.push(desk.grant("a", own, other), desk.grant("b", own))
    (first,) = (await desk.call(own, "read_page", handle="a", max_chars=500))["pages"]
    cursor = first["next_cursor"]
    await desk.call(other, "read_page", handle="a", max_chars=500)

    for connection, arguments in [(other, {}), (other, {"handle": "a"}), (own, {"handle": "b"})]:
        with refused("bad_cursor"):
            await desk.call(connection, "read_page", cursor=cursor, **arguments)
    (rest,) = (await desk.call(own, "read_page", cursor=cursor))["pages"]
    assert first["text"] + rest["text"] == (await desk.call(own, "read_page", handle="a"))["pages"][0]["text"]


@given(st.text() | st.binary().map(lambda raw: raw.decode("latin-1") + ".AAAA"))
def test_any_other_text_is_no_cursor(text):
    assert Cursor.unsealed(text, "connection") is None


async def test_an_approval_covers_only_the_pages_on_its_card(desk):
    connection = desk.approve(start=Policy.ASK)
    desk.push(first := desk.grant("a", connection))
    call = asyncio.create_task(desk.call(connection, "read_page"))
    await desk.settle()

    desk.push(first, desk.grant("b", connection))
    desk.broker.answer(desk.browser_id, *desk.state.held, allow=True)

    assert [page["handle"] for page in (await call)["pages"]] == ["a"]


async def test_a_call_that_meets_a_reconnect_waits_for_it(desk):
    connection = desk.approve()
    call = asyncio.create_task(desk.call(connection, "list_tabs"))
    await desk.settle()

    desk.push(desk.grant("a", connection))

    assert len((await call)["tabs"]) == 1


async def test_a_clock_that_jumps_ends_grants_and_never_stretches_them(desk):
    connection = desk.approve()
    desk.push(desk.grant("a", connection))
    start = desk.now

    for jump in (61, 86_400, -3_600, -86_400):
        desk.now = start + jump
        with refused("not_shared"):
            await desk.call(connection, "read_page", handle="a")


async def test_signing_in_again_keeps_the_strictest_policies(desk):
    first = desk.approve("shared id")
    desk.connections.set_policy(desk.browser_id, first, Tool.READ_PAGE, Policy.BLOCK)

    again = desk.connections.get(desk.approve("shared id", Policy.ASK, replaces_earlier=True))

    assert list(again.policies.values()) == ["ask", "block", "block", "ask"]
    assert desk.connections.get(first) is None


async def test_activity_is_bounded_keeps_reads_and_forgets_titles_and_queries_with_the_grant(desk):
    connection = desk.approve()
    desk.push(desk.grant("a", connection))
    await desk.call(connection, "find_in_page", query="more")
    for _ in range(2):
        for _ in range(280):
            await desk.call(connection, "bridge_status")
        desk.activity.save()

    *newer, read = desk.activity.entries(desk.browser_id)
    assert (read.titles, read.query, read.outcome, len(newer)) == (["Title of a"], "more", "ok", 250)

    desk.push()
    read = desk.activity.entries(desk.browser_id)[-1]
    assert (read.titles, read.query, read.pages) == ([], None, 1)
    desk.activity.clear(desk.browser_id)
    assert desk.activity.entries(desk.browser_id) == []


async def test_a_burst_of_reads_queues_and_raises_at_most_8_cards(make_desk):
    desk = make_desk(is_slow=True)
    connection = desk.approve()
    desk.push(desk.grant("a", connection))
    calls = [asyncio.create_task(desk.call(connection, "find_in_page", query="more")) for _ in range(30)]
    await desk.settle()
    assert len(desk.link.waiting) == 8

    desk.connections.set_policy(desk.browser_id, connection, Tool.FIND_IN_PAGE, Policy.ASK)
    await desk.settle()

    assert len(desk.state.held) == 8
    desk.push(paused=True)
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert [each.code for each in outcomes].count("rate_limited") == 22
