"""One companion behind an HTTPS proxy, and one Firefox that trusts the proxy's authority."""

import json
import sys
from functools import partial
from pathlib import Path

import httpx
import pytest
from joserfc.jwk import RSAKey

from tests.clients.habits import CHATGPT_KEYS, HABITS
from tests.clients.popup import approve_typed_code
from tests.harness.companion import Companion
from tests.harness.firefox import Firefox
from tests.harness.person import Person
from tests.oauth.flow import Flow
from tests.oauth.signing import key_set
from tests.tunnel.proxy import Proxy, resolve_only_test_names

# The real command, with the clients' own sites replaced by the mock resolver and transport.
LAUNCHER = """#!{python}
import json, sys
sys.path.append({root!r})
from companion.cli.main import app
from tests.oauth.web import Web
Web().install(setattr).pages = json.loads({pages!r})
app()
"""
TRUST = """Cc["@mozilla.org/security/x509certdb;1"].getService(Ci.nsIX509CertDB)
  .addCertFromBase64(arguments[0], "C,,");"""


@pytest.fixture(scope="session")
def chatgpt_key():
    return RSAKey.generate_key(2048, {"kid": "chatgpt"})


@pytest.fixture(scope="session")
def proxy(tmp_path_factory):
    return Proxy(tmp_path_factory.mktemp("proxy"))


@pytest.fixture(scope="session")
def _behind_proxy(proxy, chatgpt_key):
    pages = {habit.document: habit.metadata for habit in HABITS.values() if habit.document}
    pages[CHATGPT_KEYS] = key_set(chatgpt_key)
    command = proxy.folder / "tabgrant"
    root = str(Path(__file__).parents[2])
    command.write_text(LAUNCHER.format(python=sys.executable, root=root, pages=json.dumps(pages)))
    command.chmod(0o755)
    with (
        Companion(
            proxy.folder, "--public-url", proxy.origin, command=command, TABGRANT_LOG_LEVEL="debug"
        ) as companion,
        proxy.serving(f"reverse_proxy 127.0.0.1:{companion.port}"),
        Firefox(proxy.folder / "profile") as firefox,
    ):
        firefox.chrome(TRUST, "".join(proxy.authority.read_text().splitlines()[1:-1]))
        yield Person(firefox, companion).pair()


@pytest.fixture
def person(_behind_proxy, monkeypatch):
    resolve_only_test_names(monkeypatch)
    with _behind_proxy as person:
        yield person
    person.browser.close_tabs()


@pytest.fixture
def flow_at(person, proxy):
    """Makes step-by-step clients, whose codes the person types into the popup."""
    opened = []

    def flow_at(origin, redirect_uri):
        opened.append(httpx.Client(base_url=origin, verify=proxy.trust, trust_env=False))
        return Flow(opened[-1], partial(approve_typed_code, person.browser), redirect_uri)

    yield flow_at
    for http in opened:
        http.close()
