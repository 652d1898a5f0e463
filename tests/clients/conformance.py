"""Runs the official MCP conformance suite against a real companion, approving in real Firefox.

docs/clients.md says which scenarios do not apply.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import httpx

from tests.clients.popup import approve_typed_code
from tests.conftest import unpaired_person
from tests.harness.person import Person
from tests.harness.waiting import free_ports
from tests.oauth.flow import Flow
from tests.tunnel.proxy import Proxy

ROOT = Path(__file__).parents[2]
SUITE = "@modelcontextprotocol/conformance@0.2.0-alpha.12"
CACHE = ROOT / ".cache" / "conformance"
SCENARIOS = {
    "2025-06-18": ["server-initialize", "ping", "tools-list"],
    "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
    "2026-07-28": [
        "server-stateless",
        "tools-list",
        "server-sse-multiple-streams",
        "dns-rebinding-protection",
        "caching",
        "http-header-validation",
    ],
}
CHECKS_THAT_DO_NOT_APPLY = {
    # These call the suite's own diagnostic tools.
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    # These list prompts and resources, which Tabgrant does not declare.
    "sep-2549-prompts-list-caching-hints",
    "sep-2549-resources-list-caching-hints",
    "sep-2549-resources-templates-list-caching-hints",
}

# The suite cannot send a token, so a proxy adds one. It renames only its own address, so that a
# foreign Host or Origin reaches the companion as it was sent.
ADD_TOKEN = """reverse_proxy 127.0.0.1:{port} {{
    header_up Authorization "Bearer {token}"
    header_up Host ":{own_port}$" ":{port}"
    header_up Origin ":{own_port}$" ":{port}"
    header_up -X-Forwarded-For
    header_up -X-Forwarded-Host
    header_up -X-Forwarded-Proto
}}"""


def node_22() -> Path:
    installed = shutil.which("node")
    if installed and int(subprocess.check_output([installed, "-p", "parseInt(process.versions.node)"])) >= 22:
        return Path(installed)
    node = CACHE / "node" / "bin" / "node"
    if not node.exists():
        if not shutil.which("micromamba"):
            sys.exit(
                "The suite needs Node 22 or later. Install it, or micromamba to fetch it from conda-forge."
            )
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", CACHE / "node", "-c", "conda-forge", "nodejs=22"],
            check=True,
        )
    return node


def install_suite() -> list[Path]:
    subprocess.run(["npm", "install", "--silent", "--prefix", CACHE / "suite", SUITE], check=True)
    return [node_22(), CACHE / "suite" / "node_modules" / ".bin" / "conformance"]


def report(title: str, results: Path) -> bool:
    checks = [check for path in results.rglob("checks.json") for check in json.loads(path.read_text())]
    excused = [check for check in checks if check["id"] in CHECKS_THAT_DO_NOT_APPLY]
    failed = [check for check in checks if check["status"] in ("FAILURE", "WARNING") and check not in excused]
    passed = sum(check["status"] == "SUCCESS" for check in checks)
    print(f"{title:<52} {passed:>2} passed, {len(failed)} failed, {len(excused)} do not apply")
    for check in failed:
        print(f"    {check['id']}: {check.get('errorMessage', check['description'])}")
    return passed > 0 and not failed


def run_server_scenarios(suite: list[Path], flow: Flow, port: int, folder: Path) -> list[bool]:
    proxy = Proxy(folder)
    directives = ADD_TOKEN.format(port=port, own_port=proxy.port, token=flow.link().tokens["access_token"])
    outcomes = []
    with proxy.serving(directives, tls=False, host=""):
        for revision, scenarios in SCENARIOS.items():
            for scenario in scenarios:
                results = folder / revision / scenario
                options = [
                    "--url",
                    f"http://127.0.0.1:{proxy.port}/mcp",
                    "--spec-version",
                    revision,
                    "-o",
                    results,
                ]
                subprocess.run([*suite, "server", "--scenario", scenario, *options], capture_output=True)
                outcomes.append(report(f"{revision} {scenario}", results))
    return outcomes


def run_authorization_scenarios(suite: list[Path], flow: Flow, person: Person, results: Path) -> bool:
    options = ["--url", flow.origin, "--resource", f"{flow.origin}/mcp", "--client-id", flow.client_id]
    options += ["-p", str(httpx.URL(flow.redirect_uri).port), "-o", results]
    with subprocess.Popen([*suite, "authorization", *options], stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout:
            if line.startswith(f"{flow.origin}/authorize?"):
                person.browser.open(line.strip())
                person.press("Approve")
    return report("authorization server metadata and code grant", results)


def main() -> int:
    suite = install_suite()
    with (
        tempfile.TemporaryDirectory() as temporary,
        unpaired_person(folder := Path(temporary)) as person,
        httpx.Client(base_url=person.companion.origin, trust_env=False) as http,
    ):
        person.pair()
        flow = Flow(
            http, partial(approve_typed_code, person.browser), f"http://127.0.0.1:{free_ports(1)[0]}/callback"
        )
        outcomes = run_server_scenarios(suite, flow, person.companion.port, folder)
        outcomes.append(run_authorization_scenarios(suite, flow, person, folder / "authorization"))
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
