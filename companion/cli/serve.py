"""`tabgrant serve`: takes the folder and the ports, starts the tunnel, and runs until a signal."""

import asyncio
import logging
import signal
import socket
import sys
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any

from uvicorn.loops.auto import auto_loop_factory

from companion import app
from companion.addresses import Addresses
from companion.cli.terminal import log_events
from companion.cli.welcome import welcome
from companion.settings import Settings
from companion.store import running, values
from companion.store.database import Database
from companion.tunnel.runner import run_tunnel

log = logging.getLogger(__name__)

OPEN_FILES = 10_240  # The most that macOS allows.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def run_serve(settings: Settings) -> None:
    log_events(settings.log_level)
    _allow_many_sockets()
    database = Database(settings.home)
    with (
        running.claim(database),
        app.listen(settings.port, "--port") as public,
        app.listen(settings.link_port, "--link-port") as link,
        asyncio.Runner(loop_factory=auto_loop_factory()) as runner,
        suppress(asyncio.CancelledError),
    ):
        runner.run(_run(settings, database, [public, link]))
    database.close()


async def _run(settings: Settings, database: Database, sockets: list[socket.socket]) -> None:
    _cancel_on_signal()
    asyncio.get_running_loop().set_exception_handler(_report)
    name = None if settings.public_url else settings.tunnel or values.get(database, "tunnel")
    async with AsyncExitStack() as stack:
        # Held until the tunnel has stopped: whoever took the port meanwhile would receive clients' tokens.
        stack.enter_context(sockets[0].dup())
        tunnel = (
            await stack.enter_async_context(run_tunnel(name, settings.port))
            if name and name != "none"
            else None
        )
        if name:
            values.put(database, "tunnel", name)  # Only a choice that worked is remembered.
        addresses = Addresses(settings.port, tunnel.url if tunnel else settings.public_url)
        on_ready = partial(welcome, settings, addresses, database)
        tasks = [asyncio.create_task(app.serve(settings, addresses, database, sockets, on_ready))]
        if tunnel:
            tasks.append(asyncio.create_task(tunnel.wait()))
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        done.pop().result()


def _cancel_on_signal() -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    for each in STOP_SIGNALS:
        if each.name != "SIGHUP" or signal.getsignal(each) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(each, lambda *_: loop.call_soon_threadsafe(task.cancel))


def _allow_many_sockets() -> None:
    """macOS starts at 256 open files, which a stranger's idle sockets could use up."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))


def _report(_loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio's own report would print objects, which may hold page text."""
    log.error(
        "%s", context["message"].partition(" <")[0].partition("(")[0], exc_info=context.get("exception")
    )
