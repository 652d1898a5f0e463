"""`tabgrant serve --tunnel`, as a real process beside a stand-in program."""

import os
import signal
from contextlib import closing

import httpx

from companion.access.connections import Connections
from companion.access.policies import Policy
from companion.store.database import Database
from companion.store.tables import BrowserRow
from tests.harness.companion import Companion
from tests.harness.waiting import until
from tests.tunnel import outputs

FIRST, SECOND = "https://calm-red-fox.trycloudflare.com", "https://quick-blue-owl.trycloudflare.com"


def store_a_connection_at(origin, home):
    with closing(Database(home)) as database:
        with database.write() as session:
            session.add(BrowserRow(id="b", name="Firefox", public_key="key", trusted=True, paired_at=0))
        client = {"client_id": "c", "name": "ChatGPT", "callback": "https://chatgpt.com", "origin": origin}
        Connections(database, lambda: 0).approve(
            browser_id="b", start=Policy.ALLOW, replaces_earlier=True, **client
        )


def test_the_tunnel_is_served_remembered_and_never_outlives_the_companion(stand_ins, tmp_path):
    stand_ins.install("cloudflared", outputs.cloudflared(FIRST))
    with Companion(tmp_path, "--tunnel", "cloudflared") as companion:
        until(lambda: f"{FIRST}/mcp" in companion.log, "the connector URL")
        assert stand_ins.last["arguments"][-1] == companion.origin
        as_forwarded = {"Host": FIRST.removeprefix("https://")}
        metadata = httpx.get(f"{companion.origin}/.well-known/oauth-protected-resource", headers=as_forwarded)
        assert metadata.json()["resource"] == f"{FIRST}/mcp"
        companion.stop(signal.SIGINT)
        assert (companion.process.returncode, stand_ins.is_running()) == (0, False)

        store_a_connection_at(FIRST, companion.home)
        stand_ins.install("cloudflared", outputs.cloudflared(SECOND))
        companion.options = ()
        companion.start()
        until(lambda: "stays the same" in companion.log, "the advice on a stable URL")
        assert f"{SECOND}/mcp" in companion.log
        assert f'changed since "ChatGPT" linked at {FIRST}' in companion.log

        companion.stop(signal.SIGKILL)
        until(lambda: not stand_ins.is_running(), "the tunnel to end with the killed companion")


def test_a_crashed_tunnel_stops_the_companion_with_the_reason(stand_ins, tmp_path):
    stand_ins.install("tailscale", outputs.tailscale("https://desk.tail1234.ts.net") + "\nerror: daemon left")
    with Companion(tmp_path, "--tunnel", "tailscale") as companion:
        os.kill(stand_ins.last["pid"], signal.SIGKILL)
        assert companion.process.wait(20) == 1
        assert "tailscale stopped with exit code 137. It said: error: daemon left" in companion.log
        assert "Traceback" not in companion.log
