"""What `serve` prints once it listens: the addresses, and the next step."""

import sys
import time

from companion import __version__
from companion.addresses import Addresses
from companion.cli.extension import FOLDER
from companion.cli.terminal import inert, out
from companion.link.pairing import new_token
from companion.settings import Settings
from companion.store import browsers, connections
from companion.store.database import Database


def welcome(settings: Settings, addresses: Addresses, database: Database) -> None:
    paired = browsers.by_id(database)
    linked = [row for browser_id in paired for row in connections.of_browser(database, browser_id)]

    out.print(f"Tabgrant {__version__} is running. Press Ctrl+C to stop it.", style="bold")
    no_tunnel = "none; ChatGPT and Claude need one: add --tunnel cloudflared, ngrok or tailscale"
    out.print(f"  Connector URL   {addresses.public_connector or no_tunnel}")
    out.print(f"  Local clients   {addresses.local_connector}\n")

    for origin in sorted({row.origin for row in linked} - set(addresses.origins)):
        names = ", ".join(sorted({f'"{row.name}"' for row in linked if row.origin == origin}))
        out.print(inert(f"The address has changed since {names} linked at {origin}."), style="yellow")
        out.print(
            "Add the connector again with the URL above. For a URL that stays the same, "
            "use --tunnel tailscale or --tunnel ngrok.\n"
        )

    if not any(row.trusted for row in paired.values()):  # A one-off pairing may well have ended.
        _pairing_steps(settings, database)
    elif not linked:
        out.print("Next: add a URL above to your client, and approve its sign-in in the Tabgrant popup.\n")
    else:
        out.print('Next: open a page, press "Share this page" in the Tabgrant popup, and ask your client.\n')


def _pairing_steps(settings: Settings, database: Database) -> None:
    out.print("Next: pair Firefox.", style="bold")
    out.print('  1. Open about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" and choose')
    out.print(f"     {FOLDER / 'manifest.json'}")
    # Only a terminal gets the token: redirected output ends up in a log.
    if browsers.offered_key(database, time.time()):
        out.print(
            "  2. Paste the pairing token that you were given into the page that opens. For a new one, run"
        )
        out.print("     `tabgrant pair`.\n")
    elif sys.stdout.isatty():
        out.print("  2. Paste this pairing token into the page that opens. It works once, for 10 minutes.")
        out.print(f"     {new_token(database, settings.link_port, time.time())}\n", style="bold")
    else:
        out.print("  2. Run `tabgrant pair`, and paste its token into the page that opens.\n")
