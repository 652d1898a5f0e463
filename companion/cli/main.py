"""The `tabgrant` command. Each command imports what it needs, so that `--help` is quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from companion import __version__
from companion.errors import SetupError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, tokens among them.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Port = Annotated[
    str | None, typer.Option(metavar="PORT", help="For clients and the tunnel. [default: 43119]")
]
LinkPort = Annotated[str | None, typer.Option(metavar="PORT", help="For the extension. [default: 43120]")]
PublicUrl = Annotated[str | None, typer.Option(metavar="URL", help="Of a tunnel that you run yourself.")]
Tunnel = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Run cloudflared, ngrok or tailscale. Remembered until you choose none."
    ),
]


class BrowserKind(StrEnum):
    FIREFOX = "firefox"
    CHROMIUM = "chromium"


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        typer.echo(f"tabgrant: {error}", err=True)
        raise typer.Exit(1) from None


@app.callback(invoke_without_command=True)
def main(
    context: typer.Context,
    port: Port = None,
    link_port: LinkPort = None,
    public_url: PublicUrl = None,
    tunnel: Tunnel = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Let an MCP client read the browser tabs you share, and nothing else. With no command, serve."""
    if version:
        typer.echo(f"tabgrant {__version__}")
        raise typer.Exit
    context.with_resource(_one_line_errors())
    context.obj = {"port": port, "link_port": link_port, "public_url": public_url, "tunnel": tunnel}
    if context.invoked_subcommand is None:
        serve(context)


@app.command()
def serve(
    context: typer.Context,
    port: Port = None,
    link_port: LinkPort = None,
    public_url: PublicUrl = None,
    tunnel: Tunnel = None,
) -> None:
    """Run the companion and print the next step."""
    from companion import interpreter

    interpreter.prepare_imports()
    from companion.settings import load_settings

    given = {"port": port, "link_port": link_port, "public_url": public_url, "tunnel": tunnel}
    settings = load_settings(**context.obj | {name: value for name, value in given.items() if value})

    from companion.cli.serve import run_serve  # Slow, so a bad setting is reported first.

    run_serve(settings)


@app.command()
def pair(context: typer.Context) -> None:
    """Print a new pairing token, and void the previous one."""
    from companion.cli.browsers import run_pair
    from companion.settings import load_settings

    run_pair(load_settings(**context.obj))


@app.command()
def unpair(
    context: typer.Context,
    browser: Annotated[str | None, typer.Argument(help="An id or name that `tabgrant status` shows.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every browser.")] = False,
) -> None:
    """Forget a browser and its connections."""
    from companion.cli.browsers import run_unpair
    from companion.settings import load_settings

    if everything == (browser is not None):
        raise SetupError("Name one browser, or give --all. `tabgrant status` lists them.")
    run_unpair(load_settings(**context.obj), browser)


@app.command()
def status(
    context: typer.Context, as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False
) -> None:
    """Show addresses, browsers, clients and policies."""
    from companion.cli.status import run_status
    from companion.settings import load_settings

    run_status(load_settings(**context.obj), as_json=as_json)


@app.command()
def doctor(context: typer.Context) -> None:
    """Check each hop from the public URL to the extension."""
    from companion.cli.doctor import run_doctor
    from companion.settings import load_settings

    raise typer.Exit(run_doctor(load_settings(**context.obj)))


@app.command()
def extension(
    zip_file: Annotated[
        Path | None, typer.Option("--zip", metavar="FILE", help="Write a zip instead.")
    ] = None,
    browser: Annotated[BrowserKind, typer.Option(case_sensitive=False)] = BrowserKind.FIREFOX,
) -> None:
    """Print the folder of the extension."""
    from companion.cli.extension import run_extension

    typer.echo(run_extension(chromium=browser is BrowserKind.CHROMIUM, zip_file=zip_file))
