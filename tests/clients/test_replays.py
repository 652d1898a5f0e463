import re

import pytest

from tests.clients.habits import HABITS
from tests.oauth.flow import query_of
from tests.oauth.signing import signed


def discover(flow):
    """From the first 401 to the authorization server's metadata, as every client begins."""
    challenge = flow.http.post("/mcp", json={"jsonrpc": "2.0", "id": 0, "method": "initialize"})
    assert challenge.status_code == 401
    resource = flow.http.get(
        re.search('resource_metadata="(.+?)"', challenge.headers["www-authenticate"])[1]
    ).json()
    assert resource["resource"] == f"{flow.origin}/mcp"
    (issuer,) = resource["authorization_servers"]
    server = flow.http.get(f"{issuer}/.well-known/oauth-authorization-server").json()
    assert server["issuer"] == issuer
    return server


@pytest.mark.parametrize("label", HABITS)
def test_each_client_registers_signs_in_reads_and_refreshes(person, proxy, site, flow_at, chatgpt_key, label):
    habit = HABITS[label]
    person.share(site.put("/replay", f"<title>Job</title><p>Shared with {label}</p>"))
    flow = flow_at(
        proxy.origin if habit.hosted else f"http://{habit.host}:{person.companion.port}", habit.redirect_uri
    )
    server = discover(flow)
    if habit.document:
        assert server["client_id_metadata_document_supported"]
        flow.client_id = habit.document
    else:
        flow.register(**habit.metadata)

    def credentials():
        return signed(flow, chatgpt_key, aud=server["token_endpoint"]) if habit.signs else {}

    callback = flow.sign_in(**{"scope": "browser.read"} | habit.asks)
    assert callback.startswith(f"{habit.redirect_uri}?")
    assert query_of(callback)["iss"] == server["issuer"]
    first = flow.exchange(query_of(callback)["code"], **credentials()).json()
    assert f"Shared with {label}" in flow.call(tool="read_page").text

    second = flow.refresh(**credentials()).json()
    assert second["access_token"] != first["access_token"]
    assert f"Shared with {label}" in flow.call(tool="read_page").text

    assert flow.post("/revoke", token=second["refresh_token"], **credentials()).status_code == 200
    assert flow.call().status_code == 401
    secrets = [query_of(callback)["code"], flow.verifier, first["access_token"], second["refresh_token"]]
    assert not any(secret in person.companion.log for secret in secrets)
