import asyncio
import logging

import pytest
from sqlalchemy import event

from companion.access import sign_ins
from companion.oauth import clients, turnstile
from tests.oauth.flow import code_on, query_of
from tests.oauth.listener import BROWSER, LOOPBACK


@pytest.fixture(autouse=True)
def small_bounds(monkeypatch):
    monkeypatch.setattr(sign_ins, "MOST_WAITING", 10)
    monkeypatch.setattr(clients, "MOST_UNAPPROVED", 10)


def flood(listener, *, opening_pages=False):
    strangers = [listener.flow() for _ in range(20)]
    return [
        (each, each.register().wait() if opening_pages else each.register().authorize()) for each in strangers
    ]


def test_a_flood_is_bounded_and_touches_neither_the_database_nor_an_approved_client(listener, linked):
    linked.call()
    linked.authorize()
    queries = []
    event.listen(listener.database._engine, "before_cursor_execute", lambda *call: queries.append(call[2]))

    started = flood(listener)
    assert [each.http.get(answer.headers["location"]).status_code for each, answer in started] == (
        [404] * 11 + [200] * 9
    )
    assert [each.authorize().status_code for each, _ in started] == [400] * 10 + [303] * 10
    assert [linked.call(f"guess{number}").status_code for number in range(20)] == [401] * 20
    assert linked.call().status_code == 200
    assert queries == []
    assert linked.refresh().status_code == 200
    assert linked.link().call().status_code == 200


def test_a_flood_pushes_out_the_persons_own_sign_in_last(listener, flow):
    page = flow.wait()
    flood(listener)
    card = listener.sign_ins.look_up(code_on(page), BROWSER)
    flood(listener, opening_pages=True)
    listener.approve(card.code)
    flood(listener, opening_pages=True)
    assert flow.exchange(query_of(flow.http.get(page.url).headers["location"])["code"]).status_code == 200


def test_a_new_sign_in_is_not_the_first_to_go_when_a_flood_opens_its_pages(listener):
    flood(listener, opening_pages=True)
    flow = listener.flow().register()
    started = flow.authorize()
    listener.flow().register().wait()
    assert flow.http.get(started.headers["location"]).status_code == 200


def test_a_flood_through_the_tunnel_leaves_local_sign_ins_alone(listener):
    local = listener.flow(LOOPBACK).register()
    started = local.authorize()
    flood(listener, opening_pages=True)
    assert local.http.get(started.headers["location"]).status_code == 200
    assert local.link().call().status_code == 200


def test_past_the_pace_strangers_are_told_to_retry_while_refreshes_go_on(listener, linked, monkeypatch):
    monkeypatch.setattr(turnstile, "SIGN_INS_A_SECOND", 0.001)
    listener.restart()

    async def burst():
        async with listener.async_http() as http:
            metadata = {"redirect_uris": [linked.redirect_uri]}
            return await asyncio.gather(*(http.post("/register", json=metadata) for _ in range(50)))

    responses = listener.run(burst())
    assert sorted(each.status_code for each in responses) == [201] + [429] * 49
    assert all("retry-after" in each.headers for each in responses if each.status_code == 429)
    assert (linked.refresh().status_code, linked.call().status_code) == (200, 200)
    assert listener.flow(LOOPBACK).try_register().status_code == 201


def test_while_answers_to_strangers_are_held_back_an_approved_client_is_not(listener, linked, monkeypatch):
    monkeypatch.setattr(turnstile, "ANSWERS_A_SECOND", 0.001)
    monkeypatch.setattr(turnstile, "MOST_WAIT_SECONDS", 3600)
    listener.restart()
    linked.http.get("/")

    async def ask_as_strangers():
        http = listener.async_http()
        asks = [http.get("/.well-known/openid-configuration"), http.post("/mcp"), http.post("/token")]
        return [asyncio.ensure_future(ask) for ask in asks]

    strangers = listener.run(ask_as_strangers())
    listener.now += 4000
    assert [step().status_code for step in (linked.call, linked.refresh, linked.call)] == [401, 200, 200]
    assert not any(each.done() for each in strangers)


def test_a_flood_of_refusals_neither_floods_the_log_nor_hides_another_refusal(listener, linked, caplog):
    caplog.set_level(logging.INFO, "companion")
    for _ in range(50):
        linked.call("guess")
    linked.refresh("guess")
    assert len(caplog.messages) == 4
    assert "refresh token" in caplog.messages[-1]

    for number in range(100):
        linked.call(headers={"Host": f"host{number}.test"})
    assert len(caplog.messages) == 31
    listener.now += 60
    linked.call("guess")
    assert len(caplog.messages) == 32
