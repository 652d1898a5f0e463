import asyncio
import os
import signal
import sys

import psutil
import pytest

from companion.errors import SetupError
from companion.tunnel.runner import run_tunnel
from tests.harness.waiting import until
from tests.tunnel import outputs

QUICK = "https://calm-red-fox.trycloudflare.com"
ACCOUNT_TOKEN = "2abcDEFghiJKLmnoPQRstuVWXyz_4abcDEFghiJKLmnoPQRst"


def url_from(name, **options):
    async def run():
        async with run_tunnel(name, 43119, **options) as tunnel:
            return tunnel.url

    return asyncio.run(run())


@pytest.mark.parametrize(
    ("name", "url", "arguments"),
    [
        ("cloudflared", QUICK, f"tunnel --config {os.devnull} --no-autoupdate --url http://127.0.0.1:43119"),
        (
            "ngrok",
            "https://fox.ngrok-free.dev",
            "http 127.0.0.1:43119 --inspect=false --log=stdout --log-format=json",
        ),
        ("tailscale", "https://desk.tail1234.ts.net", "funnel 43119"),
    ],
)
def test_each_program_is_aimed_at_the_port_gives_its_url_and_is_stopped(stand_ins, name, url, arguments):
    stand_ins.install(name, getattr(outputs, name)(url))
    assert url_from(name) == url
    assert stand_ins.last["arguments"] == arguments.split()
    assert not stand_ins.is_running()


def test_a_missing_program_says_where_to_get_it(stand_ins):
    with pytest.raises(SetupError, match=r"ngrok is not installed.*https://ngrok\.com/download"):
        url_from("ngrok")


def test_a_program_that_cannot_run_says_so(stand_ins):
    stand_ins.install("ngrok", "")
    (stand_ins.folder / "ngrok").write_bytes(b"\x00built for another processor")
    with pytest.raises(SetupError, match="could not be started"):
        url_from("ngrok")


@pytest.mark.parametrize(
    ("name", "output", "fix"),
    [
        ("ngrok", outputs.ngrok_line(lvl="eror", err="failed\r\n\r\nERR_NGROK_4018\r\n"), "add-authtoken"),
        ("ngrok", "ERROR:  ERR_NGROK_334", "Another ngrok"),
        ("tailscale", "Logged out.", "tailscale up"),
        (
            "tailscale",
            "failed to connect to local tailscaled; it doesn't appear to be running",
            "not running",
        ),
        ("tailscale", "sending serve config: Access denied: serve config denied", "--operator=$USER"),
        (
            "tailscale",
            "Funnel is not enabled on your tailnet.\n\n   https://login.tailscale.com/f/funnel?node=n1",
            "Enable it at https://login.tailscale.com/f/funnel?node=n1 and",
        ),
        (
            "cloudflared",
            'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host',
            "cannot reach Cloudflare",
        ),
    ],
)
@pytest.mark.parametrize("exit_code", [1, None], ids=["exits", "waits"])
def test_a_known_trouble_names_its_fix(stand_ins, name, output, fix, exit_code):
    stand_ins.install(name, output, exit_code=exit_code)
    with pytest.raises(SetupError) as raised:
        url_from(name)
    assert fix in str(raised.value)
    assert not stand_ins.is_running()


def test_an_unknown_failure_is_quoted_on_one_line_without_secrets_or_control_codes(stand_ins):
    stand_ins.install("ngrok", f"ERROR: \x1b[2Jrejected {ACCOUNT_TOKEN}\nshutting down", exit_code=3)
    with pytest.raises(SetupError) as raised:
        url_from("ngrok")
    assert str(raised.value) == "ngrok stopped with exit code 3. It said: ERROR: [2Jrejected ..."


def test_a_program_that_gives_no_url_is_given_up_on(stand_ins):
    stand_ins.install("tailscale", "")
    with pytest.raises(SetupError, match="gave no public URL"):
        url_from("tailscale", start_seconds=0.2)


def test_a_torrent_of_output_stalls_nothing(stand_ins):
    stand_ins.install("cloudflared", "x" * 300_000 + "\n" + outputs.cloudflared(QUICK) + "\nINF" * 50_000)
    assert url_from("cloudflared") == QUICK


def test_a_crash_is_reported_to_whoever_waits(stand_ins):
    async def run():
        async with run_tunnel("cloudflared", 43119) as tunnel:
            os.kill(stand_ins.last["pid"], signal.SIGKILL)
            await tunnel.wait()

    stand_ins.install("cloudflared", outputs.cloudflared(QUICK))
    with pytest.raises(SetupError, match=r"^cloudflared stopped with exit code 137\.$"):
        asyncio.run(run())


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux signals a process when its parent dies")
def test_the_program_ends_even_when_its_keeper_is_killed(stand_ins):
    async def run():
        async with run_tunnel("cloudflared", 43119) as tunnel:
            psutil.Process(stand_ins.last["pid"]).parent().kill()
            await tunnel.wait()

    stand_ins.install("cloudflared", outputs.cloudflared(QUICK))
    with pytest.raises(SetupError, match="stopped"):
        asyncio.run(run())
    until(lambda: not stand_ins.is_running(), "the program to end")


def test_a_program_that_ignores_the_signal_behind_a_wrapper_script_is_stopped_too(stand_ins):
    stand_ins.install("wrapped", outputs.cloudflared(QUICK), stubborn=True)
    wrapper = stand_ins.folder / "cloudflared"
    wrapper.write_text("#!/bin/sh\nwrapped\nexit\n")
    wrapper.chmod(0o755)
    assert url_from("cloudflared") == QUICK
    until(lambda: not stand_ins.is_running(), "the program to end")
