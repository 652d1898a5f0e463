"""`tabgrant doctor`: each hop from the public URL to the extension, with the fix for what fails."""

from collections.abc import Iterator
from contextlib import closing

from rich.console import Console
from rich.text import Text

from companion.addresses import Addresses
from companion.settings import Settings
from companion.store import browsers, connections, running
from companion.store.database import Database
from companion.tunnel.checks import Finding, Verdict, check_loopback, check_public

COLOURS = {Verdict.OK: "green", Verdict.NOTE: "yellow", Verdict.FAILED: "bold red"}


def run_doctor(settings: Settings) -> int:
    console = Console(soft_wrap=True, highlight=False)
    failed = False
    with closing(Database(settings.home)) as database:
        for finding in _findings(database):
            failed |= finding.verdict is Verdict.FAILED
            verdict = (f"{finding.verdict:<8}", COLOURS[finding.verdict])
            console.print(Text.assemble(verdict, (f"{finding.hop:<12}", "bold"), finding.text))
            if finding.fix:
                console.print(Text(f"{'':<8}{'Fix':<12}{finding.fix}"))
    return int(failed)


def _findings(database: Database) -> Iterator[Finding]:
    companion = running.current(database)
    if companion is None:
        text = f"None is running on {database.path.parent}."
        yield Finding(
            "Companion", Verdict.FAILED, text, "Run `tabgrant` in another terminal and leave it open."
        )
        return
    addresses = Addresses(companion.port, companion.public_url)
    yield check_loopback(addresses.loopback)
    if addresses.public_url:
        yield from check_public(addresses.public_url, addresses.port)
    else:
        fix = "For those, start with --tunnel tailscale, ngrok or cloudflared, or with --public-url."
        yield Finding("Public URL", Verdict.NOTE, "There is none, so ChatGPT and Claude cannot connect.", fix)
    yield _check_extension(database, companion)
    yield from _check_clients(database, addresses)


def _check_extension(database: Database, companion: running.Running) -> Finding:
    paired = browsers.by_id(database)
    if not paired:
        fix = "Run `tabgrant pair` and paste the token into the extension's options page."
        return Finding("Extension", Verdict.FAILED, "No browser is paired.", fix)
    if not companion.linked:
        fix = (
            'Open the browser and the Tabgrant popup, and press "Reconnect" if it is offered. '
            f"If it was paired on another link port than {companion.link_port}, pair it again."
        )
        return Finding("Extension", Verdict.FAILED, "No paired browser is connected.", fix)
    return Finding("Extension", Verdict.OK, f"Browsers connected: {len(companion.linked)} of {len(paired)}.")


def _check_clients(database: Database, addresses: Addresses) -> Iterator[Finding]:
    origins = [
        connection.origin
        for browser_id in browsers.by_id(database)
        for connection in connections.of_browser(database, browser_id)
    ]
    for origin in sorted(set(origins).difference(addresses.origins)):
        text = f"A client linked at {origin}, which is no longer this companion's address."
        fix = "Add the connector again with the new URL, and revoke the old one. A stable URL avoids this."
        yield Finding("Clients", Verdict.NOTE, text, fix)
    if working := sum(origin in addresses.origins for origin in origins):
        yield Finding("Clients", Verdict.OK, f"Linked: {working}.")
    elif not origins:
        yield Finding("Clients", Verdict.NOTE, "None is linked yet.", "Add the connector URL to your client.")
