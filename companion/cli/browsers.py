"""`tabgrant pair` and `tabgrant unpair`."""

import time

import typer

from companion.errors import SetupError
from companion.link.pairing import new_token
from companion.settings import Settings
from companion.store import browsers, running
from companion.store.database import Database


def run_pair(settings: Settings) -> None:
    database = Database(settings.home)
    companion = running.current(database)
    typer.echo(new_token(database, (companion or settings).link_port, time.time()))
    if companion is None:
        typer.echo("The companion is not running. Start it before you pair.", err=True)


def run_unpair(settings: Settings, wanted: str | None) -> None:
    """None stands for every browser."""
    database = Database(settings.home)
    chosen = list(browsers.by_id(database).values())
    if wanted is not None:
        words = set(wanted.lower().split())
        chosen = [row for row in chosen if words and words <= {row.id, row.name.lower()}]
        if len(chosen) != 1:
            problem = "Several browsers are" if chosen else "No browser is"
            raise SetupError(f"{problem} called {wanted!r}. `tabgrant status` lists their ids.")
    browsers.remove(database, [row.id for row in chosen])
    for row in chosen:
        typer.echo(f"Forgot {row.name} {row.id} and its connections.")
    if not chosen:
        typer.echo("No browser is paired.")
