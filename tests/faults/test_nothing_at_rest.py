"""After a full run at the most verbose level, no file of ours holds a secret or anything of a page."""

import httpx
import pytest

from tests.clients.popup import approve_typed_code
from tests.harness.client import Refused
from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person, handle_of
from tests.oauth.flow import Flow

PAGE = '<title>MARKtitle</title><h1>MARKheading</h1><p>MARKtext <a href="/MARKlink">MARKlabel</a></p>'


def test_no_token_title_url_query_or_text_is_in_any_file_or_log(tmp_path, site):
    with (
        Companion(tmp_path / "companion", TABGRANT_LOG_LEVEL="debug") as companion,
        Firefox(tmp_path / "profile") as firefox,
        Person(firefox, companion) as person,
    ):
        token = companion.pairing_token()
        person.submit_token(token).wait_for("Connected", "#status")
        client = person.link()
        flow = Flow(httpx.Client(base_url=companion.origin), lambda code: approve_typed_code(firefox, code))
        code = flow.register(token_endpoint_auth_method="client_secret_post").code()
        secrets = [token.rpartition("-")[2], code, flow.secret, flow.verifier]
        for answer in (flow.exchange(code), flow.refresh()):
            secrets += [answer.json()["access_token"], answer.json()["refresh_token"]]
        assert flow.call().status_code == 200

        person.share(site.put("/MARKpath", PAGE))
        handle = handle_of(client)
        for view in ("changes", "main", "full", "outline", "controls"):
            assert "MARK" in client.read(handle, view=view, links=True)["text"]
        assert client.call("find_in_page", query="MARKtext")["total"] == 1
        with pytest.raises(Refused):
            client.call("find_in_page", query="MARKquery", max_results="MARKbad")
        with firefox.popup() as popup:
            popup.click("Activity")
            popup.wait_for("Searched for")
            popup.click("Preview")
            popup.wait_for("MARKlabel")
        # Killed, so that journals and the like are left as they were in the middle of the work.
        companion.process.kill()
        firefox.quit()

    stored = [
        *(tmp_path / "companion").rglob("*"),
        *(tmp_path / "profile/storage").glob("*/moz-extension*/**/*"),
    ]
    files = {path: path.read_bytes() for path in stored if path.is_file()}
    assert {"companion.log", "tabgrant.sqlite3"} <= {path.name for path in files}
    assert any("moz-extension" in str(path) for path in files)
    for path, content in files.items():
        for text in ("MARK", "jobs.test", *secrets):
            assert text.encode() not in content and text.encode("utf-16-le") not in content, (
                f"{text} is in {path}"
            )
