"""`tabgrant status`."""

import json
from typing import Any

from companion import __version__
from companion.addresses import Addresses
from companion.cli.terminal import inert, out
from companion.settings import Settings
from companion.store import browsers, connections, running, values
from companion.store.database import Database


def run_status(settings: Settings, *, as_json: bool) -> None:
    status = _gather(settings)
    if as_json:
        print(json.dumps(status, indent=2))
        return
    out.print(f"Tabgrant {__version__} is {'running' if status['running'] else 'not running'}.", style="bold")
    out.print(f"  Connector URL   {status['public_url'] or 'none; see --tunnel'}")
    out.print(f"  Local clients   {status['local_url']}")
    out.print(f"  Link port       {status['link_port']}")
    out.print(f"  Data folder     {status['home']}")
    if not status["browsers"]:
        out.print("\nNo browser is paired. `tabgrant pair` prints a token.")
    for browser in status["browsers"]:
        state = "connected" if browser["connected"] else "not connected"
        pairing = "trusted" if browser["trusted"] else "one-off"
        out.print(f"\n{browser['name']} {browser['id']}: {state}, {pairing}", style="bold")
        for client in browser["connections"]:
            out.print(inert(f'  {client["callback"]}, which calls itself "{client["name"]}"'))
            out.print("    " + ", ".join(f"{tool}: {policy}" for tool, policy in client["policies"].items()))
        if not browser["connections"]:
            out.print("  No client is linked.")


def _gather(settings: Settings) -> dict[str, Any]:
    database = Database(settings.home)
    companion = running.current(database)
    source = companion or settings
    addresses = Addresses(source.port, source.public_url)
    return {
        "version": __version__,
        "running": companion is not None,
        "home": str(settings.home),
        "public_url": addresses.public_connector,
        "local_url": addresses.local_connector,
        "link_port": source.link_port,
        "tunnel": values.get(database, "tunnel"),
        "browsers": [
            browser.model_dump(exclude={"public_key"})
            | {
                "connected": companion is not None and browser.id in companion.linked,
                "connections": [
                    row.model_dump(exclude={"browser_id"})
                    for row in connections.of_browser(database, browser.id)
                ],
            }
            for browser in browsers.by_id(database).values()
        ],
    }
