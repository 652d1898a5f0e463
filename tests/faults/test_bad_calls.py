"""Whatever an approved client sends to the MCP endpoint, it gets an answer and the companion no fault."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.tools.catalogue import CATALOGUE
from tests.harness.companion import Companion
from tests.harness.stand_ins import StandInBrowser, grant
from tests.link.test_messages import JSON, damaged

ARGUMENTS = {
    "list_tabs": {},
    "bridge_status": {},
    "read_page": {
        "handle": "a",
        "view": "full",
        "section": "",
        "cursor": "",
        "max_chars": 500,
        "links": True,
    },
    "find_in_page": {"query": "text", "handle": "a", "max_results": 3},
}
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    with Companion(tmp_path_factory.mktemp("calls"), TABGRANT_CALLS_PER_MINUTE="100000") as companion:
        browser = StandInBrowser(companion).pair()
        flow = browser.flow().link()
        browser.push(grant("a", flow.connection))
        yield flow, companion


def send(linked, message, tool, is_newest):
    flow, companion = linked
    headers = {
        "Authorization": f"Bearer {flow.tokens['access_token']}",
        "Content-Type": "application/json",
        "Accept": "application/json",
    }
    if is_newest:
        headers |= {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": tool}
    response = flow.http.post("/mcp", content=json.dumps(message), headers=headers)
    assert response.status_code < 500, response.text
    assert "-32603" not in response.text and 'File "' not in companion.log, companion.log
    return response


def call(tool, arguments, is_newest):
    params = {"name": tool, "arguments": arguments} | ({"_meta": META} if is_newest else {})
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


@pytest.mark.parametrize("is_newest", [True, False])
@pytest.mark.parametrize("tool", CATALOGUE)
def test_the_calls_that_are_damaged_below_work_when_whole(linked, tool, is_newest):
    assert not send(linked, call(tool, ARGUMENTS[tool], is_newest), tool, is_newest).json()["result"][
        "isError"
    ]


@given(st.data(), st.sampled_from(["read_page", "find_in_page"]), st.booleans())
def test_any_argument_gets_a_result_or_a_refusal(linked, data, tool, is_newest):
    changes = data.draw(st.dictionaries(st.sampled_from(list(ARGUMENTS[tool])), st.text() | JSON, max_size=2))

    send(linked, call(tool, ARGUMENTS[tool] | changes, is_newest), tool, is_newest)


@given(st.data(), st.sampled_from(list(CATALOGUE)), st.booleans())
def test_any_damaged_message_gets_an_answer(linked, data, tool, is_newest):
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    message = data.draw(st.sampled_from([call(tool, ARGUMENTS[tool], is_newest), cancel]).flatmap(damaged))

    send(linked, message, tool, is_newest)
