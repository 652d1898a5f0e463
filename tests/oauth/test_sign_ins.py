import asyncio

import pytest

from companion.access.policies import Policy
from companion.access.refusals import CommandError
from companion.oauth import authorize
from tests.oauth.flow import CALLBACK, code_on, query_of
from tests.oauth.listener import BROWSER, LOOPBACK, OTHER_BROWSER, PUBLIC

BAD_REQUESTS = [
    ({"code_challenge": None, "code_challenge_method": None}, "invalid_request"),
    ({"code_challenge_method": "plain"}, "invalid_request"),
    ({"code_challenge_method": None}, "invalid_request"),
    ({"code_challenge": "short"}, "invalid_request"),
    ({"response_type": "token"}, "unsupported_response_type"),
    ({"response_type": None}, "invalid_request"),
    ({"resource": "https://other.example.test/mcp"}, "invalid_target"),
]


@pytest.mark.parametrize("own_first", [True, False])
def test_of_two_look_alike_sign_ins_only_the_persons_own_is_approved(listener, own_first):
    own, stranger = listener.flow().register(), listener.flow().register()
    stranger.client_id = own.client_id
    pages = {flow: flow.wait() for flow in ([own, stranger] if own_first else [stranger, own])}
    listener.approve(code_on(pages[own]))

    assert stranger.http.get(pages[stranger].url).status_code == 200
    assert stranger.http.get(pages[own].url).status_code == 404
    code = query_of(own.http.get(pages[own].url).headers["location"])["code"]
    assert stranger.exchange(code).status_code == 400
    assert own.exchange(code).status_code == 200


@pytest.mark.parametrize("origin", [PUBLIC, LOOPBACK])
def test_only_the_holder_of_the_cookie_sees_the_code(listener, origin):
    flow = listener.flow(origin).register()
    started = flow.authorize()
    url, cookie = started.headers["location"], started.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert (cookie.startswith("__Host-") and "Secure" in cookie) == (origin == PUBLIC)

    code = code_on(flow.http.get(url))
    for forged in ("", f"{cookie.partition('=')[0]}=guess"):
        for address in (url, f"{url}/state"):
            response = listener.http(origin).get(address, headers={"Cookie": forged})
            assert response.status_code == 404
            assert code not in response.text


@pytest.mark.parametrize("origin", [PUBLIC, LOOPBACK])
def test_one_browser_can_wait_on_two_sign_ins(listener, origin):
    flow = listener.flow(origin).register()
    pages = [flow.wait(), flow.wait()]
    assert [code_on(flow.http.get(page.url)) for page in pages] == [code_on(page) for page in pages]


def test_no_page_can_be_framed_cached_or_made_to_load_anything(flow):
    for page in (flow.wait(), flow.authorize(client_id="nobody"), flow.http.get("/authorize/gone")):
        policy = page.headers["content-security-policy"]
        assert "frame-ancestors 'none'" in policy and "default-src 'none'" in policy
        assert (page.headers["x-frame-options"], page.headers["cache-control"]) == ("DENY", "no-store")
        assert page.headers["referrer-policy"] == "no-referrer"


def test_the_code_is_found_as_people_type_it(listener, flow):
    code = code_on(flow.wait())
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
    for typed in (code, code.lower(), f" {code}\n", code.replace("-", ""), code.replace("-", " – "), wide):
        assert listener.sign_ins.look_up(typed, BROWSER).code == code


def test_after_ten_wrong_guesses_even_the_right_code_waits_a_minute(listener, flow):
    code = code_on(flow.wait())
    for _ in range(10):
        with pytest.raises(CommandError, match="unknown_code"):
            listener.sign_ins.look_up("AAAA-AAAA", BROWSER)
    with pytest.raises(CommandError, match="too_many_guesses"):
        listener.sign_ins.look_up(code, BROWSER)
    assert listener.sign_ins.look_up(code, OTHER_BROWSER).code == code
    listener.now += 60
    assert listener.sign_ins.look_up(code, BROWSER).code == code


def test_a_sign_in_is_decided_once_and_only_by_a_browser_that_gave_its_code(listener, flow):
    card = listener.sign_ins.look_up(code_on(flow.wait()), BROWSER)
    with pytest.raises(CommandError, match="gone"):
        listener.sign_ins.approve(card.id, OTHER_BROWSER, Policy.ALLOW)
    with pytest.raises(CommandError, match="gone"):
        listener.sign_ins.deny(card.id, OTHER_BROWSER)
    connection = listener.connections.get(listener.sign_ins.approve(card.id, BROWSER, Policy.ASK))
    assert (connection.browser_id, set(connection.policies.values())) == (BROWSER, {Policy.ASK})
    with pytest.raises(CommandError, match="gone"):
        listener.sign_ins.approve(card.id, BROWSER, Policy.ALLOW)


def test_a_denial_tells_the_client_and_stores_nothing(listener, flow):
    before = listener.stored()
    page = flow.wait()
    listener.sign_ins.deny(listener.sign_ins.look_up(code_on(page), BROWSER).id, BROWSER)
    answer = query_of(flow.http.get(page.url).headers["location"])
    assert (answer["error"], answer["state"], answer["iss"]) == ("access_denied", "the state", PUBLIC)
    assert "code" not in answer
    assert listener.stored() == before


def test_a_sign_in_lasts_ten_minutes(listener, flow):
    page = flow.wait()
    listener.now += 599
    card = listener.sign_ins.look_up(code_on(page), BROWSER)
    listener.now += 2
    assert flow.http.get(page.url).status_code == 404
    with pytest.raises(CommandError, match="gone"):
        listener.sign_ins.approve(card.id, BROWSER, Policy.ALLOW)


def test_an_approved_client_needs_approval_again_even_with_prompt_none(linked):
    assert linked.wait(prompt="none").status_code == 200


def test_the_page_hears_of_the_decision_without_waiting_out_its_poll(listener, flow, monkeypatch):
    monkeypatch.setattr(authorize, "POLL_SECONDS", 3600)
    page = flow.wait()

    async def poll_then_approve():
        poll = asyncio.ensure_future(listener.async_http(cookies=flow.http.cookies).get(f"{page.url}/state"))
        assert not (await asyncio.wait([poll], timeout=0.05))[0]
        listener.approve(code_on(page))
        return await poll

    assert listener.run(poll_then_approve()).json() == {"state": "approved"}


@pytest.mark.parametrize(("change", "error"), BAD_REQUESTS)
def test_a_bad_request_returns_to_a_known_callback_but_never_to_a_strangers(listener, change, error):
    known = listener.flow().register(token_endpoint_auth_method="client_secret_post")
    location = known.authorize(**change).headers["location"]
    answer = query_of(location)
    assert location.startswith(f"{CALLBACK}?")
    assert (answer["error"], answer["state"], answer["iss"]) == (error, "the state", PUBLIC)

    response = listener.flow(redirect_uri="https://evil.test/").register().authorize(**change)
    assert (response.status_code, response.headers.get("location")) == (400, None)
    assert error in response.text


def test_a_repeated_parameter_starts_nothing(flow):
    for name, value in flow.parameters(scope="browser.read", resource=None).items():
        for second in (value, ""):
            response = flow.authorize(**{name: [value, second]})
            assert (response.status_code, response.headers.get("set-cookie")) == (400, None), name


def test_the_state_comes_back_exactly_and_a_sole_redirect_may_be_left_out(flow):
    state = "a+b c&code=x#\r\né%41"
    answer = query_of(flow.sign_in(state=state, redirect_uri=None))
    assert answer["state"] == state
    assert flow.exchange(answer["code"], redirect_uri=None).status_code == 200


def test_an_overlong_link_is_refused(flow):
    assert flow.authorize(state="s" * 7000).status_code == 303
    assert "longer than 8 KiB" in flow.authorize(state="s" * 8200).text
