import json
import os
import pty
import re
import signal
import socket
import subprocess
import sys

import pytest

from companion import __version__
from companion.errors import SetupError
from companion.settings import load_settings
from tests.harness.companion import COMMAND, Companion
from tests.harness.firefox import EXTENSION
from tests.harness.stand_ins import StandInBrowser, grant
from tests.harness.waiting import until


@pytest.mark.parametrize("taken", ["port", "link_port"])
def test_a_taken_port_stops_start_up_with_one_line(tmp_path, taken):
    companion = Companion(tmp_path)
    with socket.create_server(("127.0.0.1", getattr(companion, taken))):
        done = companion.run(check=False)

    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"port {getattr(companion, taken)}: Address already in use" in line
    assert f"--{taken.replace('_', '-')}." in line


def test_a_bad_setting_stops_start_up_with_one_line(tmp_path):
    done = Companion(tmp_path, PUBLIC_URL="http://name.example").run("serve", check=False)

    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "public-url" in line and "plain http" in line


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"port": "eighty"}, "port: .*integer"),
        ({"link_port": "70000"}, "link-port: .*65535"),
        ({"port": "43120"}, "must differ"),
        ({"tunnel": "ssh"}, "tunnel: .*cloudflared"),
        ({"tunnel": "ngrok", "public_url": "name.example"}, "not both"),
    ],
)
def test_a_bad_setting_names_its_cause(options, cause):
    with pytest.raises(SetupError, match=cause):
        load_settings(**options)


def test_settings_are_taken_as_typed_and_options_beat_the_environment(monkeypatch):
    monkeypatch.setenv("PUBLIC_URL", " Name.Example/MCP/ ")
    monkeypatch.setenv("TABGRANT_PORT", " 5000 ")
    monkeypatch.setenv("TABGRANT_EXTRA_RESOURCES", "https://a.example/x, https://b.example")

    settings = load_settings()

    assert (settings.public_url, settings.port) == ("https://name.example", 5000)
    assert settings.extra_resources == ("https://a.example/x", "https://b.example")
    assert load_settings(public_url="other.example").public_url == "https://other.example"
    assert load_settings(tunnel=" NGROK").tunnel == "ngrok", "The option also beats PUBLIC_URL"
    assert load_settings(tunnel="none").public_url == "https://name.example"
    monkeypatch.setenv("TABGRANT_TUNNEL", "ngrok")
    assert load_settings(public_url="other.example").tunnel == "none"


def test_a_terminal_is_shown_a_pairing_token_that_works_and_a_log_is_not(companion):
    companion.stop(signal.SIGINT)
    assert companion.process.returncode == 0
    assert "tabgrant pair" in companion.log and "tg1-" not in companion.log

    terminal, device = pty.openpty()
    companion.process = subprocess.Popen([COMMAND], env=companion.environment, stdout=device, stderr=device)
    shown = ""
    while not (token := re.search(r"tg1-\d+-[0-9a-f]{48}", shown)):
        shown += os.read(terminal, 4096).decode()

    assert str(EXTENSION / "manifest.json") in shown and companion.url in shown
    assert StandInBrowser(companion).pair(token[0]).overview["local_url"] == companion.url


def test_status_and_the_log_show_a_clients_name_as_text(companion):
    browser = StandInBrowser(companion).pair()
    flow = browser.flow().register(client_name="[red]Evil[/red] %s \x1b[2J\nforged line").link()
    browser.push(grant("a", flow.connection))
    flow.call()
    until(lambda: "bridge_status" in companion.log, "the call's line")

    shown = companion.run("status").stdout

    assert ": connected, trusted" in shown and "read_page: allow" in shown
    for text in (shown, companion.log):
        assert "[red]Evil[/red] %s" in text
        assert "\x1b" not in text and "\nforged" not in text
    companion.stop()
    assert not companion.status()["running"]


def test_help_and_version_import_no_heavy_library():
    script = "import sys, companion.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    assert not loaded & {"pydantic", "sqlalchemy", "fastapi", "mcp", "rich"}
    assert subprocess.check_output([COMMAND, "--version"], text=True) == f"tabgrant {__version__}\n"
    assert json.loads((EXTENSION / "manifest.json").read_text())["version"] == __version__
