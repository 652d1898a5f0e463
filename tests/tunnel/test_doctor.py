"""`doctor` against a real companion, behind a proxy that is set up wrongly in one way at a time."""

import pytest

from companion.cli.doctor import run_doctor
from companion.settings import Settings
from companion.tunnel.checks import check_public
from tests.harness.companion import Companion
from tests.harness.waiting import free_ports
from tests.tunnel.proxy import Proxy, resolve_only_test_names

PASS_ON = "reverse_proxy 127.0.0.1:PORT"
UNMARKED = "\n".join(f"header_up -X-Forwarded-{name}" for name in ("For", "Host", "Proto"))


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    return Proxy(tmp_path_factory.mktemp("proxy"))


@pytest.fixture(scope="module")
def behind_proxy(proxy):
    with Companion(proxy.folder, PUBLIC_URL=f" {proxy.origin.upper()}/mcp/ ") as companion:
        yield companion


@pytest.fixture
def diagnose(proxy, behind_proxy, monkeypatch, capsys):
    """The first failure's two lines, and all that was printed."""
    resolve_only_test_names(monkeypatch)
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
    monkeypatch.setenv("no_proxy", "*")

    def diagnose():
        assert run_doctor(Settings(home=behind_proxy.home)) == 1
        printed = capsys.readouterr().out
        failure, fix = printed.partition("FAILED")[2].splitlines()[:2]
        return " ".join(failure.split()), fix, printed

    return diagnose


def with_ports(text, companion):
    ports = {"LINK": companion.link_port, "IDLE": free_ports(1)[0], "PORT": companion.port}
    for name, port in ports.items():
        text = text.replace(name, str(port))
    return text


@pytest.mark.parametrize(
    ("directives", "failure", "fix"),
    [
        ("reverse_proxy 127.0.0.1:LINK", "Tunnel It is aimed at the link port", "http://127.0.0.1:PORT"),
        ("reverse_proxy 127.0.0.1:IDLE", "Tunnel It answers 502", "http://127.0.0.1:PORT"),
        (PASS_ON + " {\nheader_up Host inside.test\n}", "Tunnel It changes the Host", "keep the Host"),
        ("redir * /login", "Tunnel It answers 302: a login page", "Turn that off"),
        ('respond "Another site"', "Discovery The OAuth metadata is missing", "http://127.0.0.1:PORT"),
        (
            PASS_ON + " {\nheader_up Host 127.0.0.1:PORT\n" + UNMARKED + "\n}",
            "Discovery The metadata names",
            "Host",
        ),
        (
            "respond /mcp 403\n" + PASS_ON,
            "Challenge POST /mcp without a valid token answers 403",
            "unchanged",
        ),
        (
            PASS_ON + " {\nheader_down -WWW-Authenticate\n}",
            "Challenge The 401 arrives without",
            "that header",
        ),
        (PASS_ON + " {\nheader_up -Authorization\n}", "Challenge The Authorization header", "that header"),
    ],
)
def test_a_proxy_that_is_set_up_wrongly_is_named_with_its_fix(
    proxy, behind_proxy, diagnose, directives, failure, fix
):
    with proxy.serving(with_ports(directives, behind_proxy)):
        found = diagnose()
    assert found[0].startswith(failure)
    assert with_ports(fix, behind_proxy) in found[1]


@pytest.mark.parametrize("host", ["", " {\nheader_up Host 127.0.0.1:PORT\n}"], ids=["kept", "rewritten"])
def test_behind_a_sound_proxy_only_the_unpaired_extension_fails(proxy, behind_proxy, diagnose, host):
    with proxy.serving(with_ports(PASS_ON + host, behind_proxy)):
        failure, fix, printed = diagnose()
    assert failure == "Extension No browser is paired."
    assert "tabgrant pair" in fix
    assert f"{proxy.origin}/mcp" in printed and "port 443" in printed


def test_a_stopped_tunnel_and_an_unknown_name_are_told_apart(diagnose):
    assert diagnose()[0] == "Public URL tunnel.test cannot be reached."
    (finding,) = check_public("https://misspelt.test", 1)
    assert finding.text == "The name misspelt.test does not resolve."


def test_plain_http_and_an_untrusted_certificate_are_tls_failures(proxy, diagnose, monkeypatch):
    with proxy.serving("respond 200", tls=False):
        assert diagnose()[0] == "TLS tunnel.test does not complete a TLS handshake."
    monkeypatch.delenv("SSL_CERT_FILE")
    with proxy.serving("respond 200"):
        assert diagnose()[0].startswith("TLS The certificate is not trusted")


def test_with_no_companion_the_command_says_to_start_one(tmp_path):
    result = Companion(tmp_path).run("doctor", check=False)
    assert result.returncode == 1
    assert "None is running" in result.stdout and "Run `tabgrant`" in result.stdout
