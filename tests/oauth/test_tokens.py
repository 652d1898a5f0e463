import asyncio
import sqlite3
from contextlib import closing

import pytest

from companion.access.policies import Policy, Tool
from companion.store.database import StoreError
from tests.oauth.flow import CALLBACK, query_of
from tests.oauth.listener import BROWSER, EXTRA_RESOURCE, LOOPBACK, PUBLIC


def all_at_once(listener, times, fields):
    async def burst():
        async with listener.async_http() as http:
            return await asyncio.gather(*(http.post("/token", data=fields) for _ in range(times)))

    return listener.run(burst())


def test_an_approved_sign_in_gives_tokens_for_its_connection(flow):
    callback = flow.sign_in()
    answer = query_of(callback)
    assert callback.startswith(f"{CALLBACK}?")
    assert (answer["state"], answer["iss"]) == ("the state", PUBLIC)

    response = flow.exchange(answer["code"])
    assert response.headers["cache-control"] == "no-store"
    assert flow.tokens.keys() == {"token_type", "access_token", "expires_in", "refresh_token", "scope"}
    assert (flow.tokens["expires_in"], flow.tokens["scope"]) == (3600, "browser.read")
    assert flow.call().json()["connection"] == flow.connection


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"code_verifier": "w" * 43}, "invalid_grant"),
        ({"code_verifier": None}, "invalid_request"),
        ({"code_verifier": "short"}, "invalid_request"),
        ({"redirect_uri": f"{CALLBACK}/"}, "invalid_grant"),
        ({"redirect_uri": None}, "invalid_grant"),
        ({"resource": "https://other.example.test/mcp"}, "invalid_target"),
        ({"resource": f"{LOOPBACK}/mcp"}, "invalid_target"),
        ({"client_id": "nobody"}, "invalid_client"),
        ({"client_id": None}, "invalid_client"),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
        ({"grant_type": None}, "unsupported_grant_type"),
        ({"code_verifier": ["a" * 43, "b" * 43]}, "invalid_request"),
    ],
)
def test_a_wrong_exchange_is_refused_and_changes_nothing(listener, flow, change, error):
    code = flow.code()
    before = listener.stored()
    refusal = flow.exchange(code, **change)
    assert refusal.status_code == (401 if error == "invalid_client" else 400)
    assert refusal.json()["error"] == error
    assert refusal.json()["error_description"]
    assert listener.stored() == before
    assert flow.exchange(code).status_code == 200


def test_a_used_code_is_refused_and_changes_nothing(listener, flow):
    code = flow.code()
    flow.exchange(code)
    before = listener.stored()
    assert flow.exchange(code).json()["error"] == "invalid_grant"
    assert listener.stored() == before
    assert flow.call().status_code == 200


def test_of_simultaneous_exchanges_of_one_code_exactly_one_succeeds(listener, flow):
    fields = flow.parameters(grant_type="authorization_code", code=flow.code(), code_verifier=flow.verifier)
    responses = all_at_once(listener, 20, fields)
    assert sorted(response.status_code for response in responses) == [200] + [400] * 19


def test_a_code_lasts_five_minutes_and_survives_a_restart(listener):
    prompt, late = listener.flow().register(), listener.flow().register()
    codes = prompt.code(), late.code()
    listener.restart()
    listener.now += 299
    assert prompt.exchange(codes[0]).status_code == 200
    listener.now += 2
    assert late.exchange(codes[1]).json()["error"] == "invalid_grant"


def test_another_client_can_use_neither_a_code_nor_a_refresh_token(listener, flow):
    other = listener.flow().link()
    code = flow.code()
    assert other.exchange(code, code_verifier=flow.verifier).json()["error"] == "invalid_grant"
    flow.exchange(code)
    before = listener.stored()
    assert other.refresh(flow.tokens["refresh_token"]).json()["error"] == "invalid_grant"
    assert other.post("/revoke", token=flow.tokens["refresh_token"]).status_code == 200
    assert other.post("/revoke", token=flow.tokens["access_token"]).status_code == 200
    assert listener.stored() == before


def test_an_access_token_lasts_an_hour_and_a_refresh_token_for_good(listener, linked):
    listener.now += 3599
    assert linked.call().status_code == 200
    listener.now += 2
    assert 'error="invalid_token"' in linked.call().headers["www-authenticate"]
    listener.now += 10 * 365 * 86400
    listener.restart()
    assert linked.refresh().status_code == 200
    assert linked.call().json()["connection"] == linked.connection


def test_setting_the_clock_back_does_not_stretch_an_access_token(listener, linked):
    listener.now -= 86400
    assert linked.call().status_code == 401
    linked.refresh()
    assert linked.call().status_code == 200


def test_parallel_refreshes_all_get_the_same_successor_also_across_a_restart(listener, linked):
    first = linked.tokens
    fields = {"grant_type": "refresh_token", "refresh_token": first["refresh_token"]}
    answers = [each.json() for each in all_at_once(listener, 20, fields | {"client_id": linked.client_id})]
    assert all(answer == answers[0] for answer in answers)
    assert answers[0]["refresh_token"] != first["refresh_token"]

    listener.restart()
    listener.now += 119
    assert linked.refresh(first["refresh_token"]).json() == answers[0] | {"expires_in": 3481}
    assert linked.call().status_code == linked.call(first["access_token"]).status_code == 200
    listener.now += 4000
    assert linked.refresh().status_code == 200


@pytest.mark.parametrize(("rotations", "seconds_apart"), [(1, 121), (3, 4000), (80, 0)])
def test_reusing_a_refresh_token_after_the_grace_revokes_its_connection_only(
    listener, linked, rotations, seconds_apart
):
    bystander = listener.flow().link()
    stolen = linked.tokens["refresh_token"]
    for _ in range(rotations):
        linked.refresh()
        listener.now += seconds_apart
    assert linked.refresh(stolen).json()["error"] == "invalid_grant"
    assert (linked.call().status_code, linked.refresh().status_code) == (401, 400)
    assert [each.id for each in listener.connections.of_browser(BROWSER)] == [bystander.connection]
    assert bystander.refresh().status_code == 200


def test_a_damaged_refresh_token_revokes_nothing(listener, linked):
    old = linked.tokens["refresh_token"]
    linked.refresh()
    listener.now += 121
    before = listener.stored()
    for at in range(len(old)):
        damaged = old[:at] + ("1" if old[at] == "0" else "0") + old[at + 1 :]
        assert linked.refresh(damaged).json()["error"] == "invalid_grant"
    assert listener.stored() == before


def test_one_kind_of_credential_never_works_as_another(listener):
    flow = listener.flow().register(token_endpoint_auth_method="client_secret_post").link()
    assert flow.refresh(flow.tokens["access_token"]).status_code == 400
    assert flow.exchange(flow.tokens["refresh_token"]).status_code == 400
    for credential in (flow.tokens["refresh_token"], flow.secret, flow.client_id, flow.connection):
        assert flow.call(credential).status_code == 401
    assert flow.call(flow.code()).status_code == 401


def test_endless_refreshing_keeps_the_database_small(listener, linked):
    for _ in range(100):
        linked.refresh()
    with closing(sqlite3.connect(listener.database.path)) as connection:
        assert connection.execute("SELECT count(*) FROM token").fetchone() == (64,)


@pytest.mark.parametrize(
    "resource",
    [None, PUBLIC, f"{PUBLIC}/", f"{PUBLIC}/mcp/", f"{PUBLIC}:443/mcp", PUBLIC.upper(), EXTRA_RESOURCE],
)
def test_the_resource_is_accepted_as_clients_spell_it(flow, resource):
    assert flow.exchange(flow.code(resource=resource), resource=resource).status_code == 200
    assert flow.refresh(resource=resource).status_code == 200
    assert flow.call().status_code == 200


def test_a_refresh_for_another_audience_is_refused_and_changes_nothing(listener, linked):
    before = listener.stored()
    assert linked.refresh(resource=[f"{PUBLIC}/mcp", f"{PUBLIC}/other"]).json()["error"] == "invalid_target"
    assert listener.stored() == before


def test_revoking_an_access_token_leaves_the_connection(linked):
    assert linked.post("/revoke", token=linked.tokens["access_token"]).status_code == 200
    assert linked.call().status_code == 401
    linked.refresh()
    assert linked.call().status_code == 200


def test_revoking_a_refresh_token_ends_the_connection_whatever_the_hint(listener, linked):
    told = []
    listener.connections.listeners.append(told.append)
    response = linked.post("/revoke", token=linked.tokens["refresh_token"], token_type_hint="access_token")
    assert response.status_code == 200
    assert (linked.call().status_code, linked.refresh().status_code) == (401, 400)
    assert (told, listener.connections.of_browser(BROWSER)) == ([BROWSER], [])


def test_the_persons_revoke_ends_tokens_and_unused_codes_at_once(listener, linked):
    waiting = listener.flow().register()
    code = waiting.code()
    assert linked.call().status_code == 200
    listener.connections.revoke(BROWSER)
    assert (linked.call().status_code, linked.refresh().status_code) == (401, 400)
    assert waiting.exchange(code).status_code == 400


def test_a_client_cannot_shed_its_policies_by_signing_out_and_in(listener, linked):
    listener.connections.set_policy(BROWSER, linked.connection, Tool.READ_PAGE, Policy.BLOCK)
    listener.connections.set_policy(BROWSER, linked.connection, Tool.FIND_IN_PAGE, Policy.ASK)
    policies = listener.connections.get(linked.connection).policies
    linked.post("/revoke", token=linked.tokens["refresh_token"])
    listener.restart()
    assert listener.connections.get(linked.link().connection).policies == policies

    for tool in Tool:
        listener.connections.set_policy(BROWSER, linked.connection, tool, Policy.ALLOW)
    assert set(listener.connections.get(linked.link().connection).policies.values()) == {Policy.ALLOW}


def test_signing_in_again_replaces_a_registered_clients_connection(listener, linked):
    earlier = linked.tokens
    linked.link()
    assert linked.call(earlier["access_token"]).status_code == 401
    assert [each.id for each in listener.connections.of_browser(BROWSER)] == [linked.connection]


def test_a_refresh_that_cannot_be_saved_asks_for_a_retry_and_loses_nothing(listener, linked, monkeypatch):
    def full():
        raise StoreError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(listener.database, "write", full)
        assert linked.refresh().status_code == 503
    listener.now += 4000
    assert linked.refresh().status_code == 200
