import logging

import pytest

from tests.oauth.flow import code_on, query_of

REFUSALS = {
    "No access token": lambda flow: flow.http.post("/mcp"),
    "unknown or revoked": lambda flow: flow.call("wrong"),
    "evil.test is not this companion's": lambda flow: flow.call(headers={"Host": "evil.test"}),
    "other origins": lambda flow: flow.call(headers={"Origin": "https://evil.test"}),
    "larger than 64 KiB": lambda flow: flow.http.post("/mcp", content=b" " * 70_000),
    "connector URL is": lambda flow: flow.http.post("/sse"),
    "plain http redirect": lambda flow: flow.try_register(redirect_uris=["http://evil.test/"]),
    "not registered": lambda flow: flow.authorize(client_id="nobody"),
    "redirect_uri": lambda flow: flow.authorize(redirect_uri="https://evil.test/"),
    "code_challenge_method": lambda flow: flow.authorize(code_challenge_method="plain"),
    "TABGRANT_EXTRA_RESOURCES": lambda flow: flow.authorize(resource="https://evil.test/"),
    "code is unknown": lambda flow: flow.exchange("wrong"),
    "credentials are missing or wrong": lambda flow: flow.refresh(client_secret="wrong"),
    "Content-Type": lambda flow: flow.http.post("/token", json={}),
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_a_refusal_logs_one_line_with_its_reason(linked, caplog, reason):
    caplog.set_level(logging.INFO, "companion")
    REFUSALS[reason](linked)
    (line,) = caplog.messages
    assert reason in line


def test_a_callers_text_cannot_steer_the_terminal(linked, caplog):
    caplog.set_level(logging.INFO, "companion")
    linked.call(headers={"Host": b"\x1b[2J\x9b\r\nRefused" + b"a" * 5000})
    (line,) = caplog.messages
    assert line.isascii() and line.isprintable() and len(line) < 500


def test_no_secret_reaches_a_log_or_the_disk_even_at_debug(listener, caplog):
    caplog.set_level(logging.DEBUG)
    flow = listener.flow().register(token_endpoint_auth_method="client_secret_basic")
    page = flow.wait()
    listener.approve(code_on(page))
    code = query_of(flow.http.get(page.url).headers["location"])["code"]
    first = flow.exchange(code).json()
    second = flow.refresh().json()
    secrets = [flow.secret, flow.verifier, code, code_on(page), *flow.http.cookies.values()]
    secrets += [pair[kind] for pair in (first, second) for kind in ("access_token", "refresh_token")]
    secrets.append(first["refresh_token"][4:36])  # The family's name, from which tokens are derived.

    for secret in secrets:  # Each also in the places where a muddled client might put it.
        listener.now += 60
        flow.call(secret)
        flow.exchange(secret, grant_type=secret)
        flow.authorize(response_type=secret)
        flow.http.get(f"/{secret}", params={"access_token": secret})
        flow.http.post("/token", data={"grant_type": "refresh_token"}, auth=(secret, ""))
    files = b"".join(path.read_bytes() for path in listener.home.iterdir())
    flow.refresh(first["refresh_token"])

    # The test's own HTTP client logs the URLs that it asks for.
    logged = "\n".join(record.getMessage() for record in caplog.records if record.name != "httpx")
    assert "used again" in logged
    assert [secret for secret in secrets if secret in logged or secret.encode() in files] == []
